# Could Grouchy have saved Napoleon? And how much of the day was Blücher's?
scenario: waterloo-1815
replications: 100
variants: [early-recall, short-road, march-to-the-guns, no-prussians, instant-messages]
