# 16 June 1815: what would d'Erlon's corps have done on either field? And Ney three hours sooner, or Bülow in time?
scenario: ligny-quatre-bras-1815
replications: 100
variants: [derlon-to-ligny, derlon-with-ney, ney-at-eleven, bulow-in-time]
