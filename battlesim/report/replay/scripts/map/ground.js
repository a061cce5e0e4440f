// The map under the troops: paper, relief, cover, water, roads and crossings.

import { INK, PAGE, PAPER, penFor } from "../dom.js";
import { boundsOf, clamp, nearestStretch, overlap, scatter } from "../view/geometry.js";
import { BANK, COVERS, paintCover, WATER } from "./cover.js";
import { box, cross, flow, ink, lines, placed, wash } from "./pen.js";
import { Relief } from "./relief.js";

const SETTLES_IN = 140; // Milliseconds that the camera must rest before the map is painted afresh.
// Corners are rounded over so many metres, which keeps a line within a few yards of the truth.
const BENDS = { stream: 70, river: 110, track: 50, road: 50, wall: 0, earthwork: 0 };
const CASING = "#6d5a3d";

/** For each kind of line, its strokes from the lowest: colour, width in pixels, and dashes. */
function strokesAt(scale) {
  const road = clamp(scale * 20, 1.1, 11);
  const river = clamp(scale * 42, 2.6, 26);
  return {
    stream: [[BANK, clamp(scale * 7, 0.8, 3)]],
    river: [
      [BANK, river + 1.6],
      [WATER, river],
      ["rgb(255 255 255 / 30%)", river / 3],
    ],
    track: [[CASING, clamp(scale * 7, 0.7, 1.8), [5, 3]]],
    road:
      road > 1.6
        ? [
            [CASING, road + 1.3],
            ["#f7ecc8", road - 0.2],
          ]
        : [["#9a835c", road]],
    wall: [
      [INK, 1.2],
      [INK, 3.2, [1.5, 5]],
    ],
    earthwork: [
      ["#5d4726", 6, [1, 2.2]],
      ["#5d4726", 2],
    ],
  };
}

export function paintLines(pen, view, features) {
  for (const [kind, strokes] of Object.entries(strokesAt(view.scale))) {
    pen.beginPath();
    for (const { feature, area, lines: parts } of features) {
      if (feature === kind && !area)
        for (const part of parts) flow(pen, part.map(view.toScreen), BENDS[kind] * view.scale);
    }
    for (const [colour, width, dashes] of strokes) ink(pen, colour, width, dashes);
  }
}

/** A `bridge`, a `pontoon`, a `ford`, or a `broken` one; `angle` is the way over it. */
export function paintCrossing(pen, pixel, angle, by, scale) {
  const [long, wide] = [clamp(scale * 38, 3, 22), clamp(scale * 14, 1.4, 7)];
  placed(pen, pixel, angle, () => {
    box(pen, -long, -wide, 2 * long, 2 * wide);
    wash(pen, by === "broken" ? WATER : by === "ford" ? "rgb(247 236 200 / 55%)" : PAGE);
    const parapet = (y) => [
      [-long * 1.3, y * 1.8],
      [-long, y],
      [long, y],
      [long * 1.3, y * 1.8],
    ];
    lines(pen, parapet(wide), parapet(-wide));
    ink(pen, INK, clamp(scale * 8, 0.7, 1.4), { ford: [1.2, 2.2], pontoon: [4, 1.5] }[by]);
    if (by === "broken") cross(pen, [0, 0], Math.max(wide * 1.4, 4), INK);
  });
}

/** Mottling at two sizes, for old paper. */
function paintPaper(pen, width, height) {
  box(pen, 0, 0, width, height);
  wash(pen, PAPER);
  const tile = new OffscreenCanvas(128, 128);
  const grain = new ImageData(128, 128);
  for (let n = 0; n < 128 * 128; n++) grain.data.set([140, 105, 50, scatter(n, 7) * 11], 4 * n);
  tile.getContext("2d").putImageData(grain, 0, 0);
  wash(pen, pen.createPattern(tile, "repeat"));
  pen.drawImage(tile, 0, 0, 14, 9, 0, 0, width, height);
}

export class Ground {
  #canvas = document.createElement("canvas");
  #painted;
  #wanted;
  #timer;

  constructor(battle, redraw) {
    this.redraw = redraw;
    this.relief = battle.all("relief").map((record) => new Relief(record))[0];
    this.features = battle.all("feature").map((f) => ({ ...f, bounds: boundsOf(f.lines.flat()) }));
    for (const village of this.features.filter(({ feature }) => feature === "village")) {
      const [west, south, east, north] = village.bounds;
      const middle = [(west + east) / 2, (south + north) / 2];
      village.angle = this.#nearest(["road", "track"], middle, (east - west) / 2).angle;
    }
    this.update(battle);
  }

  update(battle) {
    this.battle = battle;
    const pontoons = battle.all("event").filter(({ effect }) => effect === "pontoon");
    this.crossings = [
      ...battle.all("crossing"),
      ...pontoons.map(({ t, subject, x, y }) => ({ t, name: subject, by: "pontoon", x, y })),
    ].map((crossing) => ({ ...crossing, angle: this.#wayOver([crossing.x, crossing.y]) }));
  }

  #nearest(kinds, [x, y], metres) {
    const around = [x - metres, y - metres, x + metres, y + metres];
    const near = this.features.filter(
      (f) => kinds.includes(f.feature) && overlap(f.bounds, around),
    );
    return nearestStretch(
      near.flatMap((feature) => feature.lines),
      [x, y],
    );
  }

  #wayOver(point) {
    const road = this.#nearest(["road", "track"], point, 30);
    if (road.metres <= 30) return road.angle;
    return this.#nearest(["river", "stream", "lake"], point, 300).angle + Math.PI / 2;
  }

  /** Lay the map down. While the camera moves, the last painting is stretched to follow it. */
  draw(pen, view, t) {
    if (!this.#painted) this.#paint(view);
    const old = this.#painted;
    if (this.#wanted !== view.key && old.key !== view.key) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#paint(view);
        this.redraw();
      }, SETTLES_IN);
    } else if (old.key === view.key) clearTimeout(this.#timer);
    this.#wanted = view.key;
    const grown = view.scale / old.scale;
    const corner = view.toScreen(old.toGround([0, 0]));
    pen.drawImage(this.#canvas, ...corner, old.width * grown, old.height * grown);
    this.#drawCrossings(pen, view, t);
  }

  #drawCrossings(pen, view, t) {
    const broken = new Map();
    for (const event of this.battle.all("event")) {
      if (event.t <= t) broken.set(event.subject, event.effect === "destroy");
    }
    for (const { t: built, name, by, x, y, angle } of this.crossings) {
      const state = broken.get(name) ? "broken" : by;
      if (built <= t) paintCrossing(pen, view.toScreen([x, y]), angle, state, view.scale);
    }
  }

  #paint(view) {
    const pen = penFor(this.#canvas, view.width, view.height);
    const seen = this.features.filter(({ bounds }) => overlap(bounds, view.bounds));
    paintPaper(pen, view.width, view.height);
    this.relief?.paint(pen, view);
    for (const kind of Object.keys(COVERS)) {
      for (const one of seen) if (one.area && one.feature === kind) paintCover(pen, view, one);
    }
    paintLines(pen, view, seen);
    this.#painted = view;
  }
}
