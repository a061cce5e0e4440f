# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: attacker
hours: 1.75  # estimate
losses:
  attacker: {men: 1238, source: see ../README.md}
  defender: {men: 2060, source: see ../README.md}
