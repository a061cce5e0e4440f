# One afternoon of the Novara campaign: Bes stops Radetzky's flank guard short of Vigevano.
# README.md says what is sourced and what is estimated.
format: 1
name: Sforzesca, 21 March 1849
date: 1849-03-21
start: "10:30"
end: "19:00"
rules: cohesion
map: map.geojson

places:
  Before Gambolò: [8.858, 45.274]
  Behind Sforzesca: [8.879, 45.294]

features:
  Bereguardo crossing: {capacity: 1500}     # a ferry

sides:
  piedmontese: {supply: [Vigevano]}
  austrian: {supply: [Zerbolò, Garlasco]}

forces: forces.csv

orders:
  # The outpost delays the Austrians at Borgo San Siro, and falls back on Bes.
  outpost:
    to: Montevecchio
    do: screen
    target: Borgo San Siro
    until: "13:00"
    then: {do: withdraw, target: Behind Sforzesca, then: {do: reserve}}
  hold-the-estate: {to: 17th Regiment, do: hold}
  hold-the-right: {to: 23rd Regiment, do: hold}
  cover-gambolò: {to: Savoia Regiment, do: march, target: Before Gambolò, sent: "13:00", then: {do: hold}}

  # Wratislaw clears the village, then sends Schanz on Vigevano and Strassoldo on Gambolò.
  advance-guard: {to: Schanz, do: advance, target: Borgo San Siro}
  horse-follow: {to: Hussars, do: support, target: Schanz}
  main-body: {to: Strassoldo, do: advance, target: Borgo San Siro}
  cross: {to: Görger, do: march, target: Borgo San Siro, via: [Bereguardo crossing], sent: "09:00", then: {do: advance, target: Sforzesca}}
  # As in the whole campaign, the attacks are given up at dusk.
  on-sforzesca:
    to: Schanz
    do: advance
    target: Sforzesca
    sent: "12:45"
    until: "18:00"
    then: {do: withdraw, target: [8.900, 45.255], then: {do: hold}}
  on-gambolò:
    to: Strassoldo
    do: advance
    target: Gambolò
    sent: "13:00"
    then:
      do: advance
      target: Before Gambolò
      start: "17:00"
      until: "18:30"
      then: {do: withdraw, target: Gambolò, then: {do: hold}}

objectives:
  Sforzesca: {held_by: piedmontese}

variants:
  all-on-sforzesca:             # Strassoldo follows Schanz, and leaves Gambolò alone
    orders.on-gambolò.target: Sforzesca
    orders.on-gambolò.then: null
  ferry-fails:                  # Görger stays on the east bank
    events.ferry-sunk: {at: "10:30", destroy: Bereguardo crossing}
  pontoons:                     # he has a bridge in the ferry's place
    features.Bereguardo crossing.capacity: 6500
  no-savoia:                    # the call for Perrone's leading regiment goes astray
    orders.cover-gambolò.lost: true
