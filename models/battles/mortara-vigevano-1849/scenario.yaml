# After "21 Marzo. La Risposta Piemontese", a scenario of Sergio Schiavi's Radetzky's March. README.md says what is his.
format: 1
name: Mortara and Vigevano, 21 March 1849
date: 1849-03-21
start: "13:00"
end: "19:00"
rules: chit-pull
map: map.geojson
forces: forces.csv

sides:
  piedmontese: {doctrine: scripted, supply: [Vigevano, Albonese]}
  austrian: {doctrine: scripted, supply: [Garlasco]}

orders:
  on-vigevano: {to: Wratislaw, do: advance, target: Sforzesca, then: {do: advance, target: Vigevano}}
  on-mortara: {to: d'Aspre, do: advance, target: Mortara, via: [Remondò]}
  bes-stands: {to: Bes, do: hold}
  durando-stands: {to: Durando, do: hold}
  perrone-comes: {to: Perrone, do: hold, target: [8.866, 45.296]}
  savoy-comes: {to: Duke of Savoy, do: hold, target: [8.722, 45.250]}

objectives:
  Mortara: {points: 2, held_by: piedmontese}
  Vigevano: {points: 1, held_by: piedmontese}

victory: {loss_points: 0.25}

outcomes:
  Mortara holds: {holds: Mortara, side: piedmontese}
  Sforzesca falls: {takes: Sforzesca, side: austrian}

variants:
  better-staff: {forces.Chrzanowski.leader: good}
