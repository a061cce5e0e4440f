// The message chart: time across, commanders down, and a slanted line for each ride.

import { Chart, pathOf } from "./chart.js";
import { svg } from "./dom.js";
import { clamp, mix } from "./view/geometry.js";
import { clock } from "./words.js";

const HEAD = 16;
const LEAST_ROW = 11;
const MOST_SCROLLED = 1.5; // Chart heights. With more rows than that, lower commands are folded.
const MOST_REPORTS = 400; // More would hide the orders, so they wait until asked for.

export class MessageChart extends Chart {
  #lines = new Map();
  #chosen;

  constructor(...parts) {
    super(...parts);
    [this.everyone, this.reports] = this.figure.querySelectorAll("input");
    this.everyone.onchange = () => this.discard();
    this.reports.checked = this.battle.all("report_sent").length <= MOST_REPORTS;
    this.reports.onchange = () => this.discard();
  }

  build(width, height) {
    this.left = Math.min(150, width / 3);
    const asked = [...this.battle.messages.values()].filter(
      ({ carrying }) => this.reports.checked || carrying === "order",
    );
    const room = (height - HEAD) / LEAST_ROW;
    const full = this.#rows(room);
    const foldable = full.rows.length > MOST_SCROLLED * room;
    this.everyone.parentElement.hidden = !foldable;
    const { rows, rowOf } =
      foldable && !this.everyone.checked ? this.#foldedRows(room, asked) : full;
    const pitch = clamp((height - HEAD - 4) / rows.length, LEAST_ROW, 30);
    const y = (name) => (rowOf.get(name) + 0.5) * pitch + 2;
    const bottom = Math.floor(rows.length * pitch + 3);
    const names = rows.map(({ force, units }, row) => {
      const down = (row + 0.5) * pitch + 2;
      const indent = (force.depth + (units ? 1 : 0)) * 8;
      const room = Math.floor((this.left - indent) / 6.2);
      const name = force.name.length > room ? `${force.name.slice(0, room - 1)}…` : force.name;
      const style = `fill: ${force.ink}; font-${units ? "style: italic" : `weight: ${force.hq ? 700 : 400}`}`;
      const onclick = () => this.change({ force: force.name, message: null });
      return [
        svg("path", { class: "grid", d: `M${this.left} ${down}H${this.right}` }),
        svg(
          "text",
          { x: indent, y: down + 4, style, onclick },
          svg("title", {}, force.name),
          units ? "its units" : name,
        ),
      ];
    });
    // Orders lie over reports, so that they are the easier to click.
    const messages = asked
      .filter(({ from, to }) => rowOf.get(from) !== rowOf.get(to))
      .sort((a, b) => (a.carrying === "order") - (b.carrying === "order"));
    this.#lines = new Map(messages.map((message) => [message, this.#line(message, y)]));
    this.#chosen = undefined;
    return [
      svg("svg", { class: "hours", width, height: HEAD, "aria-hidden": true }, this.hourNames(12)),
      this.plot(
        { width, height: bottom, bottom, label: "Orders and reports through the day" },
        names,
        [...this.#lines.values()],
      ),
    ];
  }

  /** Every correspondent has a row if they fit. If not, a commander's own units share one. */
  #rows(room) {
    const writing = new Set(
      [...this.battle.messages.values()].flatMap(({ from, to }) => [from, to]),
    );
    const forces = this.battle.forceList.filter((force) => force.hq || writing.has(force.name));
    const crowded = forces.length > room;
    const [rows, rowOf] = [[], new Map()];
    for (const force of forces) {
      if (force.hq || !crowded) rows.push({ force });
      else if (!rows.at(-1).units) rows.push({ force: rows.at(-1).force, units: true });
      rowOf.set(force.name, rows.length - 1);
    }
    return { rows, rowOf };
  }

  /** The highest commanders, as many ranks of them as fit, each with his command in his row. */
  #foldedRows(room, messages) {
    const { forceList } = this.battle;
    const downTo = (depth) => {
      const under = new Map();
      for (const force of forceList) {
        under.set(force.name, force.hq && force.depth <= depth ? force : under.get(force.parent));
      }
      const ends = messages.map(({ from, to }) => [under.get(from), under.get(to)]);
      const writing = new Set(ends.filter(([from, to]) => from !== to).flat());
      const heads = forceList.filter((force) => !force.parent || writing.has(force));
      const rowOf = new Map([...under].map(([name, head]) => [name, heads.indexOf(head)]));
      return { rows: heads.map((force) => ({ force })), rowOf };
    };
    const deepest = Math.max(...forceList.map(({ depth }) => depth));
    for (let depth = deepest; depth > 1; depth--) {
      const folded = downTo(depth);
      if (folded.rows.length <= room) return folded;
    }
    return downTo(1);
  }

  #line(message, y) {
    const { name, carrying, side, from, to, begun, arrived, riders } = message;
    const { start, end, colours } = this.battle;
    const [top, foot] = [y(from), y(to)];
    const left = riders.length
      ? Math.min(...riders.map((rider) => rider.left))
      : message.fate === "under way"
        ? end
        : begun;
    const desk = pathOf([
      [this.x(begun), top],
      [this.x(left), top],
    ]);
    const rides = riders.map(({ left: off, lost, stretches }) => {
      const came = !lost && arrived !== null;
      const stopped = lost?.t ?? (came ? Math.max(arrived, stretches.at(-1)?.t ?? arrived) : end);
      const last = [this.x(stopped), came ? foot : mix(top, foot, 0.55)];
      return { lost, last, d: pathOf([[this.x(off), top], last]) };
    });
    const onclick = (event) => {
      event.stopPropagation();
      this.change({ message: name });
    };
    const d = rides.map((ride) => ride.d).join("");
    return svg(
      "g",
      { class: `message ${carrying}`, color: colours.get(side), onclick },
      svg("title", {}, `${name}: from ${from} to ${to}, begun at ${clock(start, begun)}`),
      svg("path", { class: "reach", d: desk + d }),
      left > begun && svg("path", { class: "desk", d: desk }),
      svg("path", { d }),
      rides.map(
        ({ lost, last }) =>
          lost && svg("path", { class: "cross", d: `${pathOf([last])}m-3-3l6 6m0-6l-6 6` }),
      ),
    );
  }

  draw(moment) {
    super.draw(moment);
    if (moment.message === this.#chosen) return;
    this.#lines.get(this.#chosen)?.classList.remove("chosen");
    this.#lines.get(moment.message)?.classList.add("chosen");
    this.#chosen = moment.message;
    const line = this.#lines.get(moment.message)?.getBBox();
    if (line) this.#scrollTo(line);
  }

  /** Only the chart scrolls: the page stays with the map. */
  #scrollTo({ y, height }) {
    const { scrollTop, clientHeight } = this.element;
    const isShown = y >= scrollTop && y + height <= scrollTop + clientHeight - HEAD;
    if (!isShown) this.element.scrollTop = y - LEAST_ROW;
  }
}
