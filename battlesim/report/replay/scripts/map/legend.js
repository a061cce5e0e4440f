// The legend, drawn by the same pens as the map.

import { FAINT, html, penFor } from "../dom.js";
import { View } from "../view/camera.js";
import { spaced } from "../words.js";
import { drawFigure } from "./blocks.js";
import { paintCover } from "./cover.js";
import { drawClash, drawShot } from "./fighting.js";
import { drawOutline } from "./fog.js";
import { paintCrossing, paintLines } from "./ground.js";
import { arrow, box, placed, wash } from "./pen.js";
import { drawObjective } from "./places.js";
import { Relief } from "./relief.js";
import { drawRider } from "./riders.js";

const [WIDTH, HEIGHT] = [30, 17];
const MIDDLE = [WIDTH / 2, HEIGHT / 2];
const SWATCH = new View({ x: 0, y: 0, scale: 0.125 }, WIDTH, HEIGHT);
const PATCH = [
  [-110, -55],
  [110, -55],
  [110, 55],
  [-110, 55],
  [-110, -55],
];
const CROSSINGS = { destroy: "broken", pontoon: "pontoon" };

function troops(force, more = {}) {
  const figure = { status: "steady", formation: "line", facing: 0, frontage: 200, men: 1, ...more };
  figure.force = { arm: "infantry", colour: FAINT, men: 1, guns: 3, index: 0, ...force };
  return (pen) =>
    drawFigure(
      pen,
      figure,
      force.hq ? [10, 16] : [15, more.status === "destroyed" ? 8 : 4.5],
      SWATCH.scale,
    );
}

const faded = (draw) => (pen) => {
  pen.globalAlpha = 0.45;
  draw(pen);
};

function ground({ feature, area }) {
  const bounds = [...PATCH[0], ...PATCH[2]];
  if (feature === "hill") {
    const metres = [9, 6, 3, 0].map((height) => Array(6).fill(height)).reverse();
    return (pen) => new Relief({ west: -110, south: -66, cell: 44, metres }).paint(pen, SWATCH);
  }
  if (area) return (pen) => paintCover(pen, SWATCH, { feature, lines: [PATCH], bounds });
  return (pen) =>
    paintLines(pen, SWATCH, [
      {
        feature,
        lines: [
          [
            [-110, 0],
            [110, 0],
          ],
        ],
      },
    ]);
}

/** The entries for what the page's battles have, and no others. */
export function legendOf(battles) {
  const all = (kind) => battles.flatMap((battle) => battle.all(kind));
  const [{ sides, colours, contingents }] = battles;
  const some = (kind, key) => [...new Set(all(kind).map((record) => record[key]))].sort();
  const arms = some("force", "arm").map((arm) => (arm.endsWith("artillery") ? "artillery" : arm));
  const statuses = some("status", "status").filter((one) => !["steady", "fled"].includes(one));
  const formations = some("move", "formation").filter((one) =>
    ["square", "open_order"].includes(one),
  );
  const features = new Map(all("feature").map((record) => [record.feature, record]));
  if (all("relief").length) features.set("hill", { feature: "hill" });
  const built = some("event", "effect").flatMap((effect) => CROSSINGS[effect] ?? []);
  const rider = (carrying) => (pen) => drawRider(pen, [15, 16], { carrying, colour: FAINT });
  const swatch = (colour) => (pen) => {
    box(pen, 2, 3, 26, 11);
    wash(pen, colour);
  };
  const entries = [
    ...sides.map((side) => [side, swatch(colours.get(side))]),
    ...contingents.map(({ name, colour }) => [name, swatch(colour)]),
    ["headquarters", troops({ hq: true, parent: true })],
    ...[...new Set(arms)]
      .filter((arm) => arm !== "hq")
      .map((arm) => [spaced(arm), troops({ arm })]),
    ...formations.map((formation) => [
      spaced(formation),
      troops({}, { formation, frontage: formation === "square" ? 90 : 200 }),
    ]),
    ["men left", troops({}, { men: 0.6 })],
    ...statuses.map((status) => [status, troops({}, { status })]),
    ["where last heard of", faded(troops({})), "of-beliefs"],
    [
      "outline: where it truly is",
      (pen) => placed(pen, [15, 4], 0, () => drawOutline(pen, 24, 8, FAINT)),
      "of-the-truth",
    ],
    ["order", rider("order")],
    ["report", rider("report")],
    ...(some("ride", "carrying").includes("ammunition")
      ? [["supply train", rider("ammunition")]]
      : []),
    ["fire", (pen) => drawShot(pen, [0, 8], [30, 8], { colour: FAINT, guns: true, t: 0 })],
    [
      "assault",
      (pen) =>
        arrow(
          pen,
          [
            [2, 8],
            [21, 8],
          ],
          FAINT,
          3.5,
        ),
    ],
    ["melee", (pen) => drawClash(pen, MIDDLE)],
    [
      "forced move",
      (pen) =>
        arrow(
          pen,
          [
            [2, 8],
            [23, 8],
          ],
          FAINT,
          1.4,
          [3, 3],
        ),
    ],
    ["objective", (pen) => drawObjective(pen, [15, 9])],
    ...[...features].map(([kind, record]) => [kind, ground(record)]),
    ...[...some("crossing", "by"), ...built].map((by) => [
      by,
      (pen) => paintCrossing(pen, MIDDLE, 0, by, 0.22),
    ]),
  ];
  return entries.map(([name, draw, when = ""]) => {
    const canvas = html("canvas", { "aria-hidden": true });
    draw(penFor(canvas, WIDTH, HEIGHT));
    return html("li", { class: when }, canvas, name);
  });
}
