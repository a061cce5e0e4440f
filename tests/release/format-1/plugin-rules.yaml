format: 1
command: {system: club.alternate}
movement: corsican-ogre
combat: {system: club.brawl, metres: 200}
