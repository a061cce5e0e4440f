// What part of the ground the maps show. Two battles share one camera.

import { clamp, distance } from "./geometry.js";

const SCALES = [0.0005, 3]; // Pixels a metre.
export const LEAST_METRES = 1500; // The camera frames no less ground than this.

/** A camera's view through one canvas. */
export class View {
  constructor({ x, y, scale }, width, height) {
    Object.assign(this, { x, y, scale, width, height });
  }

  toScreen = ([x, y]) => [
    this.width / 2 + (x - this.x) * this.scale,
    this.height / 2 - (y - this.y) * this.scale,
  ];

  toGround = ([across, down]) => [
    this.x + (across - this.width / 2) / this.scale,
    this.y - (down - this.height / 2) / this.scale,
  ];

  get bounds() {
    return [...this.toGround([0, this.height]), ...this.toGround([this.width, 0])];
  }

  get key() {
    return [this.x, this.y, this.scale, this.width, this.height, devicePixelRatio].join();
  }

  /** The camera after a zoom that keeps one pixel where it is. */
  zoomed(factor, pixel = [this.width / 2, this.height / 2]) {
    const scale = clamp(this.scale * factor, ...SCALES);
    const [x, y] = this.toGround(pixel);
    const kept = this.scale / scale;
    return { x: x + (this.x - x) * kept, y: y + (this.y - y) * kept, scale };
  }

  /** The camera after the map is dragged so many pixels. */
  dragged(across, down) {
    return { x: this.x - across / this.scale, y: this.y + down / this.scale, scale: this.scale };
  }
}

/** The camera that shows all of some bounds. */
export function fitted([west, south, east, north], width, height) {
  const fit = (pixels, metres) => Math.max(pixels - 70, 50) / Math.max(metres, LEAST_METRES);
  const scale = Math.min(fit(width, east - west), fit(height, north - south));
  return { x: (west + east) / 2, y: (south + north) / 2, scale: clamp(scale, ...SCALES) };
}

/** Drag, pinch and wheel move the camera. A press that goes nowhere is a click. */
export function steer(canvas, { view, move, click, hover }) {
  const pressed = new Map();
  let travelled = 0;
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!pressed.size) travelled = 0;
    pressed.set(event.pointerId, pixelOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [was, now] = [pressed.get(event.pointerId), pixelOf(event)];
    if (!was) return hover(now);
    const other = [...pressed.values()].find((pixel) => pixel !== was);
    pressed.set(event.pointerId, now);
    travelled += distance(was, now);
    if (other) move(view().zoomed(distance(now, other) / (distance(was, other) || 1), other));
    else if (travelled > 4) move(view().dragged(now[0] - was[0], now[1] - was[1]));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled <= 4) click(pixelOf(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      move(view().zoomed(Math.exp(-clamp(event.deltaY, -150, 150) / 400), pixelOf(event)));
    },
    { passive: false },
  );
}
