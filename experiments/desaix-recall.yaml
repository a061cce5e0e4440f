# Marengo: what is the hour of Desaix's recall worth, and what did the horse sent to Acqui cost Melas?
scenario: marengo-1800
replications: 200
variants: [recall-early, recall-late, recall-lost, melas-keeps-cavalry]
