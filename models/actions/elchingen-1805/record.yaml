# What happened. Model-compiled: ../README.md has the sources, and what was checked.
winner: attacker
hours: 6  # estimate
losses:
  attacker: {men: 854, source: see ../README.md}
  defender: {men: 6000, prisoners: 4000, source: see ../README.md}
