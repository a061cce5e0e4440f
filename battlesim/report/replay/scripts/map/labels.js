// Names on the map. The most important are set first, and one that finds no room is left out.

import { SERIF } from "../dom.js";
import { between, clamp, distance, overlap } from "../view/geometry.js";
import { ink, lines, placed } from "./pen.js";

const CELL = 3;
const HALO = "rgb(245 237 214 / 80%)";
// Where a name may go, as steps across and down from what it names.
const SEATS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];
const standingOff = (...pixels) => pixels.flatMap((off) => SEATS.map((seat) => [...seat, off]));
const FAR_SEATS = standingOff(14, 30);
const FARTHEST_SEATS = standingOff(46, 64, 84, 108, 136, 170);

export class Lettering {
  #widths = new Map();
  /** Each name tries its last seat first, so that names do not hop about during play. */
  #seats = new Map();
  #taken;
  #columns;

  /** Start a frame. */
  clear(view) {
    this.view = view;
    this.#columns = Math.ceil(view.width / CELL) + 1;
    this.#taken = new Uint8Array(this.#columns * (Math.ceil(view.height / CELL) + 1));
    /** The names of this frame, each with its box. */
    this.set = [];
  }

  #rows([left, top, right, bottom]) {
    const first = Math.max(Math.floor(left / CELL), 0);
    const last = Math.min(Math.floor(right / CELL), this.#columns - 1);
    const rows = [];
    for (
      let row = Math.max(Math.floor(top / CELL), 0);
      row <= bottom / CELL && first <= last;
      row++
    ) {
      if (row * CELL > this.view.height) break;
      rows.push(this.#taken.subarray(row * this.#columns + first, row * this.#columns + last + 1));
    }
    return rows;
  }

  /** Keep names off a box of the screen. */
  reserve(box) {
    for (const row of this.#rows(box)) row.fill(1);
  }

  #isFree(box) {
    const { width, height } = this.view;
    const inside = box[0] >= 0 && box[1] >= 0 && box[2] <= width && box[3] <= height;
    return inside && !this.#rows(box).some((row) => row.includes(1));
  }

  /**
   * Set a name beside the box `around`, or `over` it if there is room, turned by `angle`.
   * A `note` goes on a second line. A name that `must` show is set even on top of another.
   * One that is `led` may stand off on a line, and a `great` one well out of a crowd.
   * It keeps off the boxes in `shun`.
   */
  write(pen, { text, note, around, size, colour, style = "", angle = 0, shun = [], ...manner }) {
    const { over, must, led, great } = manner;
    const [left, top, right, bottom] = around;
    if (right < 0 || bottom < 0 || left > this.view.width || top > this.view.height) return;
    const font = `${style} ${size}px ${SERIF}`;
    const noteFont = `italic ${size - 1}px ${SERIF}`;
    const long = Math.max(
      this.#width(pen, font, text),
      note ? this.#width(pen, noteFont, note) : 0,
    );
    const tall = size * (note ? 2 : 1);
    const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
    const half = [(long * cos + tall * sin) / 2 + 1, (long * sin + tall * cos) / 2];
    const boxAt = ([across, down, off = 0]) => {
      const gap = (across && down ? 1 : CELL + 1) + off;
      const x = (left + right) / 2 + across * ((right - left) / 2 + half[0] + gap);
      const y = (top + bottom) / 2 + down * ((bottom - top) / 2 + half[1] + gap);
      return [x - half[0], y - half[1], x + half[0], y + half[1]];
    };
    const seats = [
      this.#seats.get(font + text),
      over && [0, 0],
      ...SEATS,
      ...(led || great ? FAR_SEATS : []),
      ...(great ? FARTHEST_SEATS : []),
    ].filter(Boolean);
    const fits = (box) => this.#isFree(box) && !shun.some((other) => overlap(box, other));
    const seat = seats.find((one) => fits(boxAt(one))) ?? (must && seats[0]);
    if (!seat) return;
    const box = boxAt(seat);
    if (seat[2]) {
      const middle = [(left + right) / 2, (top + bottom) / 2];
      const end = middle.map((pixel, i) => clamp(pixel, box[i], box[i + 2]));
      lines(pen, [between(middle, end, Math.min(0.25, 7 / distance(middle, end))), end]);
      ink(pen, HALO, great ? 3 : 2);
      ink(pen, colour, great ? 1 : 0.8);
    } else if (!over) this.#seats.set(font + text, seat);
    this.reserve(box);
    this.set.push({ text, note, box });
    placed(pen, [box[0] + half[0], box[1] + half[1]], angle, () => {
      letter(pen, text, note ? -size / 2 : 0, font, colour);
      if (note) letter(pen, note, size / 2, noteFont, colour);
    });
  }

  #width(pen, font, text) {
    if (!this.#widths.has(font + text)) {
      pen.font = font;
      this.#widths.set(font + text, pen.measureText(text).width);
    }
    return this.#widths.get(font + text);
  }
}

/** Text with a halo of paper, centred `down` from the origin. */
export function letter(pen, text, down, font, colour) {
  Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineWidth: 3 });
  Object.assign(pen, { strokeStyle: HALO, fillStyle: colour });
  pen.setLineDash([]);
  pen.strokeText(text, 0, down);
  pen.fillText(text, 0, down);
}
