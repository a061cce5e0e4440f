// The whole field in a corner of the map, for as long as any troops are out of the picture.

import { FAINT, INK, penFor } from "../dom.js";
import { isOnField } from "../stance.js";
import { View } from "../view/camera.js";
import { boundsOf, overlap } from "../view/geometry.js";
import { BANK } from "./cover.js";
import { box, disc, ink, lines, wash } from "./pen.js";

const SHARE = [0.19, 0.28]; // The most that it takes of the map's width, and of its height.
const MARGIN = 7; // Pixels.
const [GAP, BUTTONS, BEARINGS] = [9, 34, 66]; // From the edge; for what else is in the corners.
const LEAST_SIDE = 50;
const STROKES = { road: [FAINT, 0.5], river: [BANK, 1.2] };

export class Overview {
  #seat = 0;

  /** `go` is given the point of the ground that is clicked. */
  constructor(canvas, battle, features, go) {
    this.canvas = canvas;
    this.features = features;
    this.update(battle);
    canvas.onclick = ({ offsetX, offsetY }) => go(this.view.toGround([offsetX, offsetY]));
  }

  update(battle) {
    const moves = battle.forceList.flatMap((force) => force.moves);
    this.bounds = boundsOf(moves.map(({ x, y }) => [x, y]));
  }

  /** `figures` are those of the map, so it gives away nothing that a commander does not know. */
  draw(map, figures) {
    const troops = figures.filter((figure) => isOnField(figure) && !figure.force.hq);
    this.canvas.hidden = troops.every(({ at }) => overlap([...at, ...at], map.bounds));
    if (this.canvas.hidden) return;
    this.view = this.#viewBeside(map);
    const { width, height, toScreen, scale } = this.view;
    const [left, top] = this.#seatClearOf(troops, map);
    for (const [side, pixels] of Object.entries({ left, top, width, height })) {
      this.canvas.style[side] = `${pixels}px`;
    }
    const pen = penFor(this.canvas, width, height);
    for (const [kind, stroke] of Object.entries(STROKES)) {
      const parts = this.features.flatMap((one) => (one.feature === kind ? one.lines : []));
      lines(pen, ...parts.map((part) => part.map(toScreen)));
      ink(pen, ...stroke);
    }
    const [west, south, east, north] = map.bounds;
    box(pen, ...toScreen([west, north]), (east - west) * scale, (north - south) * scale);
    wash(pen, "rgb(232 173 28 / 18%)");
    ink(pen, INK, 0.8);
    for (const { at, force } of troops) {
      disc(pen, ...toScreen(at), 1.7);
      wash(pen, force.colour);
    }
  }

  /** Its top left corner. It moves only to uncover troops, and so seldom. */
  #seatClearOf(troops, map) {
    const { width, height } = this.view;
    const [right, bottom] = [map.width - width - GAP, map.height - height - GAP];
    const seats = [
      [right, bottom],
      [right - BUTTONS, GAP],
      [GAP, bottom - BEARINGS],
    ];
    const hidden = seats.map(
      ([x, y]) => troops.filter(({ box }) => overlap(box, [x, y, x + width, y + height])).length,
    );
    const fewest = Math.min(...hidden);
    if (hidden[this.#seat] > fewest) this.#seat = hidden.indexOf(fewest);
    return seats[this.#seat];
  }

  #viewBeside(map) {
    const [west, south, east, north] = this.bounds;
    const metres = [east - west, north - south].map((side) => Math.max(side, 1000));
    const room = [map.width * SHARE[0], map.height * SHARE[1]];
    const scale = Math.min(...room.map((pixels, i) => pixels / metres[i]));
    const size = metres.map((side) => Math.max(Math.round(side * scale) + 2 * MARGIN, LEAST_SIDE));
    return new View({ x: (west + east) / 2, y: (south + north) / 2, scale }, ...size);
  }
}
