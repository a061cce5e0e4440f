// Troops and headquarters, as a staff officer would draw them.

import { INK, PAGE } from "../dom.js";
import { boundsOf, clamp, scatter } from "../view/geometry.js";
import { box, cross, disc, ink, lines, placed, symbol, wash } from "./pen.js";

// Metres from front to rear. A battle knows only fronts, so depths are for the eye alone.
const DEPTHS = { line: 42, open_order: 40, column: 80, march_column: 190 };

/** A block's width and depth in pixels. Its front is true, down to the least that can be seen. */
export function sizeOf({ frontage, formation }, scale) {
  const least = clamp(scale * 90, 4, 7);
  const width = Math.max(frontage * scale, least);
  const depth = formation === "square" ? width : Math.max(DEPTHS[formation] * scale, least);
  return [width, formation === "march_column" ? Math.max(depth, 2 * least) : depth];
}

/** Draw a figure with the middle of its front at a pixel. */
export function drawFigure(pen, figure, pixel, scale, t = 0) {
  if (figure.force.hq) return drawFlag(pen, figure, pixel, scale);
  if (figure.status === "destroyed") return cross(pen, pixel, 3.5, figure.force.colour);
  const [width, depth] = sizeOf(figure, scale);
  placed(pen, pixel, (figure.facing * Math.PI) / 180, () => {
    if (figure.status === "routing") return drawMob(pen, figure.force, width, t);
    if (figure.force.arm.endsWith("artillery") && figure.formation !== "march_column") {
      drawGuns(pen, figure, width, Math.min(depth, 16));
    } else if (figure.formation === "open_order") drawSkirmishers(pen, figure, width, depth);
    else drawBody(pen, figure, width, depth);
    drawStrength(pen, figure, width, figure.formation === "open_order" ? depth * 1.25 + 1 : depth);
  });
}

function drawBody(pen, figure, width, depth) {
  const { force, status, formation } = figure;
  const [left, right] = [-width / 2, width / 2];
  const out = status === "spent" || status === "rallying";
  const [ground, mark] = out ? [PAGE, force.colour] : [force.colour, PAGE];
  const point = clamp(width / 4, 2, 4);
  lines(pen, [
    [-point, 0],
    [0, -point * 1.2],
    [point, 0],
  ]);
  wash(pen, out ? force.colour : INK);
  box(pen, left, 0, width, depth);
  wash(pen, ground);
  pen.save();
  pen.clip();
  drawArm(pen, force.arm, width, depth, mark);
  if (formation === "square") {
    box(pen, left * 0.45, depth * 0.275, width * 0.45, depth * 0.45);
    wash(pen, mark);
  }
  if (status === "shaken") {
    pen.beginPath();
    for (let x = left - depth; x < right; x += 4) {
      pen.moveTo(x, 0);
      pen.lineTo(x + depth, depth);
    }
    ink(pen, PAGE, 1.2);
  }
  pen.restore();
  box(pen, left, 0, width, depth);
  ink(pen, out ? force.colour : INK, out ? 1.3 : 0.8, status === "rallying" ? [3, 2] : []);
}

/** A chain of men along the whole front, and their support behind it. */
function drawSkirmishers(pen, figure, width, depth) {
  const count = Math.max(Math.round(width / clamp(depth * 0.8, 4.5, 9)), 2);
  for (let n = 0; n <= count; n++) {
    disc(pen, (n / count - 0.5) * width, n % 2 ? 1.5 : 0, clamp(depth / 4, 1.5, 2.6));
    wash(pen, figure.force.colour);
  }
  placed(pen, [0, depth * 0.55 + 1], 0, () =>
    drawBody(pen, figure, Math.max(width / 3, 8), depth * 0.7),
  );
}

/** Foot is plain and horse is halved. A pip marks the light foot and the heavy horse. */
function drawArm(pen, arm, width, depth, mark) {
  const [left, right] = [-width / 2, width / 2];
  const pip = Math.min(width, depth) / 4.5;
  if (arm.endsWith("cavalry") || arm === "mixed") {
    lines(pen, [
      [arm === "mixed" ? 0 : left, depth],
      [right, 0],
      [right, depth],
    ]);
    wash(pen, mark);
  }
  if (arm === "heavy_cavalry" || arm === "light_infantry") {
    disc(pen, arm === "heavy_cavalry" ? left * 0.6 : 0, depth * 0.42, pip);
    wash(pen, mark);
  } else if (arm === "engineers") {
    lines(
      pen,
      [
        [left, depth / 2],
        [right, depth / 2],
      ],
      [
        [0, 0],
        [0, depth],
      ],
    );
    ink(pen, mark, pip);
  } else if (arm.endsWith("artillery")) {
    for (const along of [0.25, 0.5, 0.75]) {
      disc(pen, 0, depth * along, pip);
      wash(pen, mark);
    }
  }
}

/** Guns seen from above: a barrel between two wheels. */
function drawGuns(pen, { force, status }, width, depth) {
  const size = Math.max(depth, 7);
  const count = clamp(Math.round(width / (size * 1.15)), 1, force.guns || 1);
  pen.beginPath();
  for (let n = 0; n < count; n++) {
    const [x, half] = [((n + 0.5) / count - 0.5) * width, size * 0.3];
    for (const [x0, y0, x1, y1] of [
      [0, -0.4, 0, 0.9],
      [-1, 0.2, -1, 0.8],
      [1, 0.2, 1, 0.8],
      [-1, 0.5, 1, 0.5],
    ]) {
      pen.moveTo(x + x0 * half, y0 * size);
      pen.lineTo(x + x1 * half, y1 * size);
    }
  }
  ink(pen, PAGE, 3.5);
  const weight = status === "steady" ? 1 : status === "shaken" ? 0.6 : 0.35;
  ink(pen, force.colour, (size / 5.5 + 0.3) * weight);
}

/** A bar behind a unit that has lost men: the share of them that is left. */
function drawStrength(pen, { force, men }, width, depth) {
  if (men > force.men * 0.97) return;
  const long = clamp(width, 9, 30);
  box(pen, -long / 2, depth + 2, long, 2.4);
  wash(pen, PAGE);
  ink(pen, INK, 0.5);
  box(pen, -long / 2, depth + 2, (long * men) / force.men, 2.4);
  wash(pen, INK);
}

function drawMob(pen, force, width, t) {
  const spread = clamp(width, 13, 46);
  for (let n = 0; n < spread * 0.9; n++) {
    const angle = scatter(force.index, n) * 2 * Math.PI + Math.sin(t / 70 + n) * 0.3;
    const out = (Math.sqrt(scatter(force.index, n, 1)) * spread) / 2;
    disc(pen, Math.cos(angle) * out, 3 + Math.sin(angle) * out * 0.65, 1.35);
    wash(pen, force.colour);
  }
}

/** A flag on a staff: square for a commander-in-chief, a swallowtail for those under him. */
function drawFlag(pen, { force }, pixel, scale) {
  symbol(pen, pixel, scale, () => {
    const [high, long, deep] = force.parent ? [14, 10, 6.5] : [19, 13, 9];
    const notch = force.parent ? long * 0.6 : long;
    lines(pen, [
      [0, 0],
      [0, -high],
      [long, -high],
      [notch, deep / 2 - high],
      [long, deep - high],
      [0, deep - high],
    ]);
    ink(pen, PAGE, 3);
    wash(pen, force.colour);
    ink(pen, INK, 0.9);
    disc(pen, 0, 0, 1.8);
    wash(pen, INK);
  });
}

/** A figure with the pixel of its front's middle, and the box that it fills. */
export function onScreen(figure, view) {
  const [x, y] = view.toScreen(figure.at);
  if (figure.force.hq) return { ...figure, pixel: [x, y], box: [x - 2, y - 17, x + 11, y + 2] };
  const [width, depth] = sizeOf(figure, view.scale);
  const angle = (figure.facing * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corners = [-width / 2, width / 2].flatMap((along) =>
    [-2, depth + 3].map((back) => [x + along * cos - back * sin, y + along * sin + back * cos]),
  );
  return { ...figure, pixel: [x, y], box: boundsOf(corners) };
}
