// Hills: a wash of shade, and hachures that run downhill from each contour, heavier where steeper.

import { clamp, mix, overlap, scatter } from "../view/geometry.js";
import { ink } from "./pen.js";

const HACHURE = "rgb(84 60 30 / 78%)";
const SEARCH = 2; // Pixels between the points at which contours are looked for.
const APART = 3.1; // Pixels between hachures.
const LENGTH = 8; // Pixels, on a typical slope.
const WEIGHTS = [0.25, 0.4, 0.55, 0.75, 1, 1.3];

export class Relief {
  constructor({ west, south, cell, metres }) {
    Object.assign(this, { west, south, cell, metres });
    [this.columns, this.rows] = [metres[0].length, metres.length];
    this.bounds = [west, south, west + (this.columns - 1) * cell, south + (this.rows - 1) * cell];
    const falls = metres.flatMap((row, j) =>
      row.map((_, i) => this.fall(west + i * cell, south + j * cell)),
    );
    const slopes = Float32Array.from(falls, (fall) => Math.hypot(...fall))
      .filter((slope) => slope > 0.002)
      .sort();
    this.typical = Math.max(slopes[Math.floor(slopes.length * 0.6)] ?? 0, 0.01);
    this.shade = this.#shaded(falls);
  }

  height(x, y) {
    const across = clamp((x - this.west) / this.cell, 0, this.columns - 1.001);
    const up = clamp((y - this.south) / this.cell, 0, this.rows - 1.001);
    const [i, j] = [Math.floor(across), Math.floor(up)];
    const [below, above] = [this.metres[j], this.metres[j + 1]];
    const part = across - i;
    return mix(mix(below[i], below[i + 1], part), mix(above[i], above[i + 1], part), up - j);
  }

  /** The way downhill, as long as the slope is steep. */
  fall(x, y) {
    const step = this.cell;
    return [
      (this.height(x - step, y) - this.height(x + step, y)) / (2 * step),
      (this.height(x, y - step) - this.height(x, y + step)) / (2 * step),
    ];
  }

  /** How dark a slope is, where 1 is typical. The light is from the north-west. */
  #darkness([east, north]) {
    return (Math.hypot(east, north) + 0.4 * (east - north)) / this.typical;
  }

  #shaded(falls) {
    const image = new ImageData(this.columns, this.rows);
    falls.forEach((fall, n) => {
      const [i, j] = [n % this.columns, this.rows - 1 - Math.floor(n / this.columns)];
      const alpha = Math.min(this.#darkness(fall) * 34, 96);
      image.data.set([138, 102, 52, alpha], 4 * (j * this.columns + i));
    });
    const canvas = new OffscreenCanvas(this.columns, this.rows);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  paint(pen, view) {
    if (!overlap(this.bounds, view.bounds)) return;
    const [west, south, east, north] = this.bounds;
    const [left, top] = view.toScreen([west, north]);
    const [right, bottom] = view.toScreen([east, south]);
    const post = this.cell * view.scale;
    pen.drawImage(
      this.shade,
      left - post / 2,
      top - post / 2,
      this.columns * post,
      this.rows * post,
    );
    const interval = (this.typical * LENGTH) / view.scale;
    const strokes = WEIGHTS.map(() => []);
    const area = [left, top, right, bottom].map((pixel, i) =>
      Math.round(clamp(pixel, -20, (i % 2 ? view.height : view.width) + 20)),
    );
    for (const start of this.#contours(view, area, interval)) {
      const fall = this.fall(...view.toGround(start));
      const slope = Math.hypot(...fall);
      if (slope < this.typical / 8) continue;
      const length = Math.min((LENGTH * this.typical) / slope, 1.7 * LENGTH);
      const reach = (length * mix(0.85, 1.05, scatter(...start))) / slope;
      const weight = clamp(Math.floor(this.#darkness(fall) * 2.2), 0, WEIGHTS.length - 1);
      strokes[weight].push([...start, start[0] + fall[0] * reach, start[1] - fall[1] * reach]);
    }
    strokes.forEach((ofWeight, weight) => {
      pen.beginPath();
      for (const [x, y, toX, toY] of ofWeight) {
        pen.moveTo(x, y);
        pen.lineTo(toX, toY);
      }
      ink(pen, HACHURE, WEIGHTS[weight]);
    });
  }

  /** Pixels spaced along the contours. */
  *#contours(view, [left, top, right, bottom], interval) {
    const taken = new Map();
    const isClear = (level, x, y) => {
      const keyOf = (i, j) =>
        (level * 4096 + Math.floor(x / APART) + i) * 4096 + Math.floor(y / APART) + j;
      for (let n = 0; n < 9; n++) {
        const other = taken.get(keyOf((n % 3) - 1, Math.floor(n / 3) - 1));
        if (other && Math.hypot(other[0] - x, other[1] - y) < APART) return false;
      }
      taken.set(keyOf(0, 0), [x, y]);
      return true;
    };
    let above = [];
    for (let y = top; y <= bottom; y += SEARCH) {
      const row = [];
      for (let x = left; x <= right; x += SEARCH) {
        const here = this.height(...view.toGround([x, y])) / interval + 0.4;
        for (let upward = 0; upward < 2; upward++) {
          const there = (upward ? above[row.length] : row.at(-1)) ?? here;
          if (Math.floor(here) === Math.floor(there)) continue;
          const level = Math.floor(Math.max(here, there));
          const back = (SEARCH * (level - here)) / (there - here);
          const pixel = upward ? [x, y - back] : [x - back, y];
          if (isClear(level, ...pixel)) yield pixel;
        }
        row.push(here);
      }
      above = row;
    }
  }
}
