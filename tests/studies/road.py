"""A march whose every time can be worked out by hand.

The order `go` takes no time to write, and is carried 1 km across country at 9.6 km/h: 375 s. The
Van then marches a metre a second, so it is within 500 m of the Inn 3,175 s after the order is sent.
That shows at the end of the turn: at 07:00, if the order is sent at 06:00.
"""

ROAD = """\
name: The road
start: "06:00"
end: "09:00"
rules: corsican-ogre
places: {Inn: [0, 3300], Mill: [0, 6000], Camp: [9000, 9000]}
sides:
  french: {doctrine: scripted, courier_spread: 0, courier_loss: 0, staff_time: 0}
  prussian: {doctrine: scripted}
forces:
  French HQ: {side: french, arm: hq, at: [1000, 0], stays_until: "23:00"}
  Van: {parent: French HQ, arm: infantry, men: 4000, at: [0, 0], formation: march_column, facing: 0}
  Prussian HQ: {side: prussian, arm: hq, at: [9000, 9500]}
  Guard: {parent: Prussian HQ, arm: infantry, men: 2000, at: Camp}
orders:
  go: {to: Van, do: march, target: Mill, sent: "06:00"}
objectives:
  Mill: {held_by: prussian}
outcomes:
  read: {received: go}
  at the inn: {arrives: Van, at: Inn}
  in time: {arrives: Van, at: Inn, by: "08:00"}
"""
SENT = "orders.go.sent"


def write_road(folder, more=""):
    path = folder / "scenario.yaml"
    path.write_text(ROAD + more)
    return path
