# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: defender
hours: 4.5  # estimate
losses:
  attacker: {men: 500, source: see ../README.md}
  defender: {men: 1500, source: see ../README.md}
