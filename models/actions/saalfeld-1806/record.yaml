# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: attacker
hours: 5  # estimate
losses:
  attacker: {men: 172, source: see ../README.md}
  defender: {men: 2700, prisoners: 1800, source: see ../README.md}
