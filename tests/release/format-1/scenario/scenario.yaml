# An invented battle that uses most of format 1.
format: 1
name: The bridge at Auen
date: 1809-04-20
start: 6:00am
end: 1809-04-20 08:30
rules: ../whole-rulebook.yaml
weather: clear
sunrise: "05:10"
sunset: "19:00"
map:
  files: [map.geojson, {file: lanes.geojson, kind: track}]
  crs: local
  elevation: heights.asc
places: {Depot: [-3500, 0], Rear: [2500, 0]}
features:
  Old Bridge: {capacity: 12000, opens: "06:00"}

sides:
  french:
    doctrine: balanced
    aides: 4
    staff_time: 5 min
    order_delay: 0
    report_delay: 2
    reaction_time: 60 s
    courier_speed: 12 km/h
    courier_spread: 0.2
    courier_loss: 2%
    instant_messages: false
    break_point: 0.5
    supply: [Depot]
  austrian: {doctrine: scripted, supply: Rear, form: 0}

forces: forces.csv

orders:
  attack: {to: Morand/1st Brigade, do: advance, target: Auen, then: {do: hold}}
  follow: {to: Morand/2nd Brigade, do: support, target: Morand/1st Brigade, start: "06:10"}
  prepare: {to: Battery, do: bombard, target: Auen, until: "07:30", then: {do: reserve}}
  commit:
    {from: Davout, to: St. Hilaire, do: advance, target: Auen, via: [[-700, -300]], sent: "06:00",
     delay: 0, copies: 2, courier_via: [[-1500, -200]], binding: true}
  span: {to: Sappers, do: bridge, target: [-2000, 500], sent: "05:50"}
  close up: {to: Chasseurs, do: march, target: Mill, after: Battery, when: {arrived: Chasseurs}}
  cover: {to: Chasseurs, do: screen, when: {received: commit}, sent: "07:30"}
  keep it: {to: Battery, do: hold, when: {holds: Auen}}
  defend: {to: Grenzers, do: hold, target: Auen}
  watch: {to: Hussars, do: screen, when: {enemy_near: Auen, within: 0.8 km}}
  relieve: {to: Avant-garde, do: advance, target: Auen, when: {shaken: Grenzers}}
  retire: {to: Grenzers, do: withdraw, target: Rear, when: {lost: Auen}, lost: true}
  to the guns: {to: Landwehr, do: march, target: Knoll, when: {hears_guns: true}}

objectives:
  Auen: {points: 2, held_by: austrian}
  Mill: {points: 1}

events:
  shower: {at: "07:40", chance: 0.5, weather: rain}
  fire: {at: "08:00", destroy: Old Bridge}
  mended: {at: "08:20", repair: Old Bridge}

victory: {needs: points, loss_points: 0.1}

variants:
  order-lost: {orders.commit.lost: true}
  club: {rules: ../house-rules.yaml, rules.command.under_fire: 2}
  weaker:
    forces.Chasseurs: null
    forces.Grenzers.men: 900
    orders.commit.sent: +30 min
    orders.halt: {to: Battery, do: hold, sent: "08:00"}
