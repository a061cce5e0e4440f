// What the charts share: time runs across, a line marks the moment, and a click goes to one.

import { svg } from "./dom.js";
import { clamp } from "./view/geometry.js";
import { clock, HOUR, MINUTE } from "./words.js";

const TICKS = [10 * MINUTE, 30 * MINUTE, ...[1, 2, 3, 6, 12, 24, 72].map((hours) => hours * HOUR)];

export const pathOf = (points) => `M${points.map((p) => p.map((n) => n.toFixed(1))).join("L")}`;

export class Chart {
  #size;
  #now;

  /** `day` is the first and the last moment of the page, in seconds after midnight. */
  constructor(figure, battle, day, change) {
    Object.assign(this, { figure, battle, change });
    this.element = figure.querySelector(".chart");
    [this.first, this.last] = day.map((at) => at - battle.start);
  }

  x(t) {
    return (
      this.left +
      (this.right - this.left) * clamp((t - this.first) / (this.last - this.first), 0, 1)
    );
  }

  /** The round hours that there is room to name. */
  get hours() {
    const { start } = this.battle;
    const room = (this.right - this.left) / (start + this.last >= 24 * HOUR ? 85 : 55);
    const step = TICKS.find((tick) => (this.last - this.first) / tick <= room) ?? TICKS.at(-1);
    const hours = [];
    for (let t = Math.ceil((start + this.first) / step) * step - start; t <= this.last; t += step)
      hours.push(t);
    return hours;
  }

  hourNames(y) {
    const name = (t) =>
      svg("text", { x: this.x(t), y, "text-anchor": "middle" }, clock(this.battle.start, t));
    return this.hours.map(name);
  }

  /** A drawing with the hours ruled down it as far as `bottom`. */
  plot({ width, height, bottom, label }, ...parts) {
    const rule = (t) => svg("path", { class: "grid", d: `M${this.x(t)} 0V${bottom}` });
    const onclick = (event) => {
      const across = event.clientX - event.currentTarget.getBoundingClientRect().left;
      const t =
        this.first + ((across - this.left) / (this.right - this.left)) * (this.last - this.first);
      if (across >= this.left)
        this.change({ at: this.battle.start + Math.round(t / MINUTE) * MINUTE });
    };
    this.#now = svg("path", { class: "now", d: `M0 0V${bottom}` });
    return svg(
      "svg",
      { width, height, onclick, role: "img", "aria-label": label },
      this.hours.map(rule),
      parts,
      this.#now,
    );
  }

  /** Have it built again at the next drawing. */
  discard() {
    this.#size = undefined;
    this.change({});
  }

  draw({ clockT }) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    if (this.#size !== `${width} ${height}`) {
      this.#size = `${width} ${height}`;
      this.right = width - 18;
      this.element.replaceChildren(...this.build(width, height));
    }
    this.#now.setAttribute("transform", `translate(${this.x(clockT)})`);
  }
}
