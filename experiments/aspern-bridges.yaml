# Did the Danube beat Napoleon, or did Charles?
scenario: aspern-essling-1809
replications: 100
variants: [bridge-lost, davout-crosses, bridges-hold]
