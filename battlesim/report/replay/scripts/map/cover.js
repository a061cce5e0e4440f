// Woods, villages, marshes and lakes: a wash, and marks scattered over it.

import { scatter, within } from "../view/geometry.js";
import { box, disc, ink, lines, placed, wash } from "./pen.js";

export const WATER = "#a9c6cc";
export const BANK = "#4d7683";

function tree(pen, [x, y], luck) {
  const radius = 2.3 + luck * 1.3;
  pen.beginPath();
  pen.ellipse(x + 1.6, y + radius * 0.8, radius, 1.2, 0, 0, 2 * Math.PI);
  wash(pen, "rgb(60 70 35 / 28%)");
  disc(pen, x, y, radius);
  wash(pen, luck > 0.5 ? "#aab787" : "#bac496");
  pen.beginPath();
  pen.arc(x, y, radius, -1.5, 2.7);
  ink(pen, "#5a6a3f", 0.7);
}

function house(pen, pixel, luck, { apart, angle }) {
  if (luck < 0.14) return;
  placed(pen, pixel, angle + (luck > 0.62 ? Math.PI / 2 : 0), () => {
    const [long, wide] = [apart * (0.55 + ((luck * 7) % 1) * 0.3), apart * 0.4];
    box(pen, -long / 2, -wide / 2, long, wide);
    if (luck > 0.8) pen.rect(-long / 2, wide / 2, long * 0.4, wide * 0.5);
    wash(pen, "#7d5548");
  });
}

function reeds(pen, [x, y]) {
  pen.beginPath();
  pen.moveTo(x - 4.5, y);
  pen.lineTo(x + 4.5, y);
  for (const lean of [-1, 0, 1]) {
    pen.moveTo(x + lean * 1.5, y - 1);
    pen.lineTo(x + lean * 2.8, y - 4.6 + Math.abs(lean));
  }
  ink(pen, BANK, 0.7);
}

// Marks are at least `pixels` apart and `metres` apart, and stray from their rows by `stray`.
export const COVERS = {
  marsh: { fill: "rgb(160 190 180 / 38%)", mark: reeds, pixels: 12, metres: 0, stray: 0.6 },
  woods: {
    fill: "rgb(170 186 125 / 45%)",
    edge: "rgb(90 106 63 / 45%)",
    mark: tree,
    pixels: 8,
    metres: 14,
    stray: 0.8,
  },
  village: {
    fill: "rgb(214 186 160 / 55%)",
    edge: "rgb(125 85 72 / 55%)",
    mark: house,
    pixels: 5,
    metres: 30,
    stray: 0.22,
  },
  lake: { fill: WATER, edge: BANK },
  river: { fill: WATER, edge: BANK },
  stream: { fill: WATER },
  earthwork: { fill: "rgb(120 95 60 / 25%)", edge: "#5d4726" },
};

/** Paint one area. Its houses stand in rows at `angle`, along its street. */
export function paintCover(pen, view, { feature, lines: rings, bounds, angle = 0 }) {
  const { fill, edge, mark, pixels, metres, stray } = COVERS[feature];
  lines(pen, ...rings.map((ring) => ring.map(view.toScreen)));
  wash(pen, fill);
  if (edge) ink(pen, edge, 0.8);
  if (!mark) return;
  // The spacing goes by steps, so that the marks keep their places through a small zoom.
  const apart = 2 ** (Math.ceil(3 * Math.log2(Math.max(pixels / view.scale, metres))) / 3);
  const [cos, sin] = [Math.cos(angle) * apart, -Math.sin(angle) * apart];
  const seen = view.bounds;
  const [west, south, east, north] = bounds.map((side, i) =>
    (i < 2 ? Math.max : Math.min)(side, seen[i]),
  );
  const [x0, y0] = [(west + east) / 2, (south + north) / 2];
  const [i0, j0] = [x0 * cos + y0 * sin, y0 * cos - x0 * sin].map((n) =>
    Math.round(n / apart ** 2),
  );
  const reach = Math.ceil(Math.hypot(east - west, north - south) / 2 / apart) + 1;
  for (let j = j0 + reach; j >= j0 - reach; j--) {
    for (let i = i0 - reach; i <= i0 + reach; i++) {
      const [u, v] = [i + (scatter(i, j, 1) - 0.5) * stray, j + (scatter(i, j, 2) - 0.5) * stray];
      const [x, y] = [u * cos - v * sin, u * sin + v * cos];
      if (x < west || x > east || y < south || y > north || !within(rings, x, y)) continue;
      mark(pen, view.toScreen([x, y]), scatter(i, j), { apart: apart * view.scale, angle });
    }
  }
}
