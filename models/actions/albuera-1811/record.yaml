# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: defender
hours: 5  # estimate
losses:
  attacker: {men: 7000, source: see ../README.md}
  defender: {men: 5916, prisoners: 1000, source: see ../README.md}
