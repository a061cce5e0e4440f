// Strokes that the map's painters share.

import { between, clamp, distance } from "../view/geometry.js";

function trace(pen, points) {
  points.forEach(([x, y], i) => {
    if (i) pen.lineTo(x, y);
    else pen.moveTo(x, y);
  });
}

/** Add a line to the path in hand, with each corner rounded over at most `bend`. */
export function flow(pen, points, bend) {
  const toward = (from, to) => between(from, to, Math.min(bend / (distance(from, to) || 1), 0.5));
  pen.moveTo(...points[0]);
  for (let i = 1; i < points.length - 1; i++) {
    pen.lineTo(...toward(points[i], points[i - 1]));
    pen.quadraticCurveTo(...points[i], ...toward(points[i], points[i + 1]));
  }
  pen.lineTo(...points.at(-1));
}

/** Stroke the path in hand. */
export function ink(pen, colour, width, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** Fill the path in hand. */
export function wash(pen, colour) {
  pen.fillStyle = colour;
  pen.fill("evenodd");
}

/** Take up a new path of some lines. */
export function lines(pen, ...all) {
  pen.beginPath();
  for (const points of all) trace(pen, points);
}

export function disc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function box(pen, x, y, width, height) {
  pen.beginPath();
  pen.rect(x, y, width, height);
}

/** Draw with the origin at a point, turned clockwise by `angle`. */
export function placed(pen, [x, y], angle, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

/** Draw a symbol at a point. Symbols keep their size, except on a map of a very wide field. */
export function symbol(pen, pixel, scale, draw) {
  placed(pen, pixel, 0, () => {
    const size = clamp(scale * 13, 0.6, 1);
    pen.scale(size, size);
    draw();
  });
}

export function cross(pen, [x, y], arm, colour) {
  pen.beginPath();
  for (const way of [arm, -arm]) {
    pen.moveTo(x - arm, y - way);
    pen.lineTo(x + arm, y + way);
  }
  ink(pen, colour, 1.6);
}

/** A line that ends in an arrowhead. */
export function arrow(pen, points, colour, width, dashes = []) {
  const [from, tip] = points.slice(-2);
  lines(pen, points);
  ink(pen, colour, width, dashes);
  placed(pen, tip, Math.atan2(tip[1] - from[1], tip[0] - from[0]), () => {
    const size = 3 + width * 1.2;
    pen.beginPath();
    pen.moveTo(size, 0);
    pen.lineTo(-size * 0.7, -size * 0.8);
    pen.lineTo(-size * 0.7, size * 0.8);
    wash(pen, colour);
  });
}
