// What the game takes from the replay.

export { Battle } from "../../../report/replay/scripts/battle.js";
export { GOLD, html, INK, PAGE, penFor, say } from "../../../report/replay/scripts/dom.js";
export { legendOf } from "../../../report/replay/scripts/map/legend.js";
export { arrow, disc, ink, lines, placed, wash } from "../../../report/replay/scripts/map/pen.js";
export { drawRider } from "../../../report/replay/scripts/map/riders.js";
export { Sheet } from "../../../report/replay/scripts/map/sheet.js";
export { Framing } from "../../../report/replay/scripts/view/framing.js";
export {
  boundsOf,
  clamp,
  distance,
  overlap,
  partOf,
  scatter,
} from "../../../report/replay/scripts/view/geometry.js";
export {
  clock,
  HOUR,
  MINUTE,
  number,
  percent,
  span,
  TURN,
} from "../../../report/replay/scripts/words.js";
