# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: attacker
hours: 6  # estimate
losses:
  attacker: {men: 1200, source: see ../README.md}
  defender: {men: 3000, prisoners: 1448, source: see ../README.md}
