# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: defender
hours: 2  # estimate
losses:
  attacker: {men: 2456, source: see ../README.md}
  defender: {men: 420, source: see ../README.md}
