# An invented battle. Two equal corps, with no written orders, meet on ground that is the same for
# both. Whatever a variant changes is then the only difference between them.
format: 1
name: Meeting engagement
start: "08:00"
end: "15:00"
map: {files: [map.geojson], crs: local}

sides:
  blue: {doctrine: balanced}
  red: {doctrine: balanced}

forces: forces.csv

objectives:
  Market Cross: {points: 3}
  Windmill: {points: 1}
  Chapel: {points: 1}

variants:
  slow-blue: {sides.blue.order_delay: 1h}           # at each level of command
  late-news: {sides.blue.report_delay: 1h}
  perfect-blue: {sides.blue.instant_messages: true}
  cautious-blue: {sides.blue.doctrine: cautious}
  aggressive-blue: {sides.blue.doctrine: aggressive}
  late-reserve: {forces.Blue Reserve.arrives: "11:00"}
