// The account: sentences that jump to their moments, and keep pace with the clock.

import { countBy } from "./battle.js";
import { html } from "./dom.js";
import { clock, dayOf } from "./words.js";

const MOST_LINES = [Infinity, 100, 30]; // It opens at the fullest rank that has no more than this.

export class Account {
  #told;

  constructor(element, chooser, battle, change) {
    Object.assign(this, { element, battle, change });
    const upTo = (rank) => battle.account.filter((line) => line.rank <= rank);
    chooser.value = MOST_LINES.findLastIndex((most, rank) => upTo(rank).length <= most);
    chooser.onchange = () => {
      this.#fill(upTo(Number(chooser.value)));
      change({ force: null, message: null });
    };
    this.#fill(upTo(Number(chooser.value)));
    // The whole list is one stop for Tab, and the arrows go through it.
    element.onkeydown = (event) => {
      const item = event.target.closest("li");
      const next = { ArrowUp: item?.previousSibling, ArrowDown: item?.nextSibling }[event.key];
      if (!next) return;
      event.preventDefault();
      next.lastChild.focus();
    };
    element.addEventListener("focusin", ({ target }) => this.#stopAt(target.closest("li")));
  }

  /** When each sentence that is listed happens, on the page's clock. */
  get moments() {
    return this.lines.map(({ t }) => this.battle.start + t);
  }

  #stopAt(item) {
    for (const other of this.element.children) other.lastChild.tabIndex = other === item ? 0 : -1;
  }

  #fill(lines) {
    const { start } = this.battle;
    this.lines = lines;
    this.#told = undefined;
    const mixed = lines.some(({ rank }) => rank); // If all are major, none need stand out.
    const items = lines.map(({ t, text, rank }, i) => {
      const onclick = () => this.change({ at: start + t, playing: false });
      const time = clock(start, t);
      const stamp = html("time", {}, time.slice(-5));
      const day = dayOf(start, t);
      const dawns =
        dayOf(start, lines.at(-1).t) > 1 && (!i || day !== dayOf(start, lines[i - 1].t));
      const button = html(
        "button",
        { type: "button", title: `Go to ${time}`, onclick },
        stamp,
        html("span", {}, text),
      );
      return html(
        "li",
        { class: mixed && !rank ? "major" : "" },
        dawns && html("h3", {}, `Day ${day}`),
        button,
      );
    });
    this.element.replaceChildren(...items);
  }

  draw({ t }) {
    const { element, lines } = this;
    const told = countBy(lines, t);
    if (told === this.#told) return;
    this.#told = told;
    [...element.children].forEach((item, i) => {
      item.classList.toggle("later", i >= told);
      item.classList.toggle("fresh", i < told && lines[i].t === lines[told - 1].t);
    });
    if (!element.contains(document.activeElement)) {
      this.#stopAt(element.children[Math.max(told - 1, 0)]);
    }
    // Not under a pointer, where the next sentence to be clicked would slide away.
    if (element.matches(":hover")) return;
    element.scrollTop = (element.children[told - 1]?.offsetTop ?? 0) - element.clientHeight * 0.6;
  }
}
