# An invented battle to edit: a French division forces a bridge, and calls up its reserve.
#
#   battlesim check .                   is it sound?
#   battlesim run .                     fight it once
#   battlesim study . --variant late    what does a late order cost?
format: 1
name: The bridge at Aldorf
start: "06:00"                  # also 0600, 6am, or day 2 06:00
end: "10:00"
# date: 1806-10-14              # sets sunrise and sunset; with none it is always day
# weather: rain                 # clear, rain, mud, fog or snow
rules: cohesion                 # `battlesim list` shows the others

# Features have a `kind` (road, river, bridge, woods, village, hill...), and any with a `name` is a
# place. This map is in metres, x east and y north. For longitude and latitude, leave out `crs`.
map: {files: [map.geojson], crs: local}

places:                         # more named points, in the map's coordinates
  Camp: [-2600, 0]

sides:                          # exactly two
  french:
    doctrine: balanced          # or cautious, aggressive, or scripted: the written orders only
    order_delay: 0 min          # added to every order that a courier carries
  prussian:
    doctrine: balanced
    break_point: 50%            # it quits when this share of its men is lost or routing

# A row for each headquarters and unit; a CSV or xlsx file from any spreadsheet will do. A top
# headquarters has a `side`, and all others a `parent`. With no position, a unit is by its parent.
forces: forces.csv

# `do` is advance, support, hold, reserve, march, withdraw, screen, bombard or bridge.
orders:
  # With no `sent` or `when`, the unit has its order from the start.
  attack: {to: 1st Brigade, do: advance, target: Aldorf, then: {do: hold}}
  follow: {to: 2nd Brigade, do: support, target: 1st Brigade}
  prepare: {to: French Battery, do: bombard, target: Aldorf}
  defend: {to: Fusiliers, do: hold, target: Aldorf}
  # These go by courier. `binding` keeps the commander from acting before his own order does.
  commit: {to: Reserve, do: advance, target: Aldorf, sent: "06:10", binding: true}
  relieve: {to: Grenadiers, do: advance, target: Aldorf, when: {shaken: Fusiliers}}

objectives:                     # places; if neither side breaks, more points win
  Aldorf: {points: 1, held_by: prussian}

variants:                       # what-ifs, each a set of changes
  late: {orders.commit.delay: +1h}
  no-reserve: {forces.Reserve: null}
