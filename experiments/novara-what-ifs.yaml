# Could Piedmont have been saved at La Cava, at Mortara, or by going on to Milan?
scenario: novara-1849
replications: 100
variants: [ramorino-holds, mortara-holds, thrust-on-milan]
