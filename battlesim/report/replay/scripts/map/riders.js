// Couriers, ADCs and supply trains on their ways.

import { GOLD, INK, PAGE } from "../dom.js";
import { clamp, partOf } from "../view/geometry.js";
import { box, cross, disc, ink, lines, symbol, wash } from "./pen.js";

const MOURNED = 900; // Seconds for which a cross marks where a rider was lost.
const HORSEMAN = new Path2D(
  "M-6-6.5Q-9-7-10.5-3.5Q-8-5-6.5-5L-6-3-9 0-8 .6-3.6-2.6 2-2.6 5-1.6 4.4 1 5.4 1.2 6.6-2.4 4.6-4 6-7.4 8.6-6.4 9.4-7.4 6.4-10.6 5.6-11.4 4.6-9.8 2-7.2.8-7.2 1.8-11.4 0-12-1.8-7.2Z" +
    "M1.4-15.2a1.6 1.6 0 1 0 .01 0Z",
);

/** A horseman with an order, a smaller and paler one with a report, or a wagon. */
export function drawRider(pen, pixel, { carrying, colour, westward, scale = 1 }) {
  symbol(pen, pixel, scale, () => {
    if (carrying === "ammunition") {
      box(pen, -4, -6, 8, 4.5);
      wash(pen, colour);
      for (const x of [-2.5, 2.5]) {
        disc(pen, x, -1, 1.7);
        wash(pen, PAGE);
        ink(pen, INK, 0.8);
      }
      return;
    }
    const size = carrying === "order" ? 1.1 : 0.75;
    pen.scale(westward ? -size : size, size);
    pen.setLineDash([]);
    Object.assign(pen, { strokeStyle: PAGE, lineWidth: 3, fillStyle: colour });
    pen.stroke(HORSEMAN);
    pen.fill(HORSEMAN);
  });
}

/** The ground that a rider has covered by `t`. */
function riddenBy({ stretches }, t) {
  const share = (stretch) => clamp((t - stretch.began) / (stretch.t - stretch.began || 1), 0, 1);
  return stretches.filter(({ began }) => began <= t).flatMap((s) => partOf(s.path, share(s)));
}

/** Draw who is on the road, and return where each one with a message is. */
export function drawRiders(pen, { battle, view, t, commander, chosen }) {
  const drawn = [];
  for (const rider of battle.riders) {
    const { message, stretches, lost } = rider;
    if (!stretches.length) continue;
    const { side, carrying } = stretches[0];
    if (message && message === chosen) {
      lines(pen, riddenBy(rider, Infinity).map(view.toScreen));
      ink(pen, GOLD, 4);
      ink(pen, INK, 0.8);
    }
    const until = lost ? lost.t + MOURNED : stretches.at(-1).t;
    if (t < stretches[0].began || t > until) continue;
    // A commander knows of no rider but those whom he sent, and not that they are lost.
    const gone = lost && t >= lost.t;
    if (commander && (message?.from !== commander.name || gone)) continue;
    const [trail, colour] = [riddenBy(rider, t).map(view.toScreen), battle.colours.get(side)];
    const pixel = trail.at(-1);
    pen.globalAlpha = carrying === "order" ? 1 : 0.7;
    lines(pen, trail);
    pen.lineCap = "round";
    ink(pen, colour, carrying === "order" ? 2 : 1.3, [0.1, 4]);
    pen.lineCap = "butt";
    const westward = stretches.at(-1).path.at(-1)[0] < stretches[0].path[0][0];
    if (gone) cross(pen, pixel, 4.5, INK);
    else drawRider(pen, pixel, { carrying, colour, westward, scale: view.scale });
    pen.globalAlpha = 1;
    if (message) drawn.push({ message, pixel: [pixel[0], pixel[1] - 6], gone });
  }
  return drawn;
}
