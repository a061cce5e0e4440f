// Small parts that the page's panels share.

import { Battle, html } from "./replay.js";

export const byId = (id) => document.getElementById(id);

export const button = (text, onclick, more = {}) =>
  html("button", { type: "button", onclick, ...more }, text);

export const option = (value, text) => html("option", { value }, text);

/** A list's group of options, or nothing if there are none. */
export const group = (label, options) =>
  options.length ? [html("optgroup", { label }, options)] : [];

/** Give a list new options and a value. One that is open is left alone if they are the same. */
export function fill(select, options, value) {
  const fresh = html("select", {}, options);
  if (fresh.innerHTML !== select.innerHTML) select.replaceChildren(...fresh.children);
  select.value = value;
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** The replay's kind of battle, from some tables of records. It goes on until it has an `end`. */
export function battleOf(colours, tables, end = Infinity) {
  const keys = Object.assign({}, ...tables.map((table) => table.keys));
  const rows = tables.flatMap((table) => table.rows);
  const { contingents } = tables.at(-1);
  return Object.assign(new Battle({ keys, rows, account: [], colours, contingents }), { end });
}

const PAN = 70; // Pixels a key.
const WAYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 0.667 };

/** While a map has the focus, the arrows move it, finely with Shift, and + and - zoom. */
export function steerByKeys(sheet, change) {
  sheet.canvas.addEventListener("keydown", (event) => {
    const [way, zoom] = [WAYS[event.key], ZOOMS[event.key]];
    if ((!way && !zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const pixels = event.shiftKey ? PAN / 7 : PAN;
    const { view } = sheet;
    change({ camera: zoom ? view.zoomed(zoom) : view.dragged(...way.map((n) => n * pixels)) });
  });
}

/** A function that has `draw` called once, in the next frame. */
export function eachFrame(draw) {
  let frame;
  return () => {
    if (frame) return;
    frame = requestAnimationFrame((now) => {
      frame = undefined;
      draw(now);
    });
  };
}
