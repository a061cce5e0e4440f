# How much of Bes's success is owed to the slow ferry at Bereguardo, and to Wratislaw's divided attack?
scenario: sforzesca-1849
replications: 200
variants: [ferry-fails, pontoons, all-on-sforzesca, pontoons+all-on-sforzesca]
