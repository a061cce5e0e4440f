# Eckmühl: what did the French owe to Davout's generals, and could more men have saved Charles?
scenario: eckmuhl-1809
replications: 100
variants: [equal-commanders, austrians-reinforced, relief-late]
