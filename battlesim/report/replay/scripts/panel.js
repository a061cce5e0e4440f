// One battle's part of the page: its map, its charts and its words.

import { Account } from "./account.js";
import { html } from "./dom.js";
import { Dossier } from "./dossier.js";
import { figuresAt } from "./eyes.js";
import { legendOf } from "./map/legend.js";
import { Sheet } from "./map/sheet.js";
import { MessageChart } from "./messages.js";
import { stanceAt } from "./stance.js";
import { OddsChart, StrengthChart } from "./trends.js";
import { clamp } from "./view/geometry.js";

const CHARTS = { messages: MessageChart, strength: StrengthChart, odds: OddsChart };

/** Some forces as a list's options, by side, and indented as the order of battle is. */
export function optionsOf(sides, forces) {
  const option = ({ name, depth }) =>
    html("option", { value: name }, "\u2002".repeat(depth) + name);
  const ofSide = (side) => forces.filter((force) => force.side === side).map(option);
  return sides.map((side) => html("optgroup", { label: side }, ofSide(side)));
}

export class Panel {
  constructor(element, battle, { battles, day, framing, state, change }) {
    const part = (name) => element.querySelector(`.${name}`);
    this.battle = battle;
    this.sheet = new Sheet(part("sheet"), battle, framing, { state, change });
    // What is chosen anywhere but on the map is brought into view.
    const choose = (changes) => {
      change(changes);
      if (changes.force || changes.message) change(this.#revealing(state));
    };
    this.account = new Account(part("account"), part("detail"), battle, change);
    this.parts = [
      this.sheet,
      new Dossier(part("dossier"), battle, choose),
      this.account,
      ...Object.entries(CHARTS)
        .filter(([name]) => part(name))
        .map(([name, Kind]) => new Kind(part(name), battle, day, choose)),
    ];
    part("legend").append(...legendOf(battles));
    this.finder = part("find");
    this.finder.append(...optionsOf(battle.sides, battle.forceList));
    this.finder.onchange = () => choose({ force: this.finder.value || null, message: null });
  }

  /** The changes that put the chosen force, or the chosen message's ride, on the map. */
  #revealing(state) {
    const { battle, sheet } = this;
    const [t, message] = [state.at - battle.start, battle.messages.get(state.message)];
    sheet.element.scrollIntoView({ block: "nearest" });
    const covered =
      getComputedStyle(sheet.element).getPropertyValue("--covered") * sheet.view.width;
    if (!message) {
      const force = battle.forces.get(state.force);
      const commander = battle.forces.get(state.eyes);
      const believed = commander?.hq && figuresAt(battle, commander, t);
      const at = (believed ? believed.find((one) => one.force === force) : stanceAt(force, t))?.at;
      return { camera: sheet.showing(at ? [at] : [], covered) };
    }
    const stretches = message.riders.flatMap((rider) => rider.stretches);
    const left = Math.min(...message.riders.map((rider) => rider.left));
    const until = message.arrived ?? stretches.at(-1)?.t ?? battle.end;
    const then = t >= message.begun && t <= until ? t : left < Infinity ? left : message.begun;
    const ends = [message.from, message.to].map((name) =>
      stanceAt(battle.forces.get(name), Math.max(then, 0)),
    );
    const points = [...stretches.flatMap(({ path }) => path), ...ends.map(({ at }) => at)];
    return {
      at: battle.start + then,
      playing: false,
      camera: sheet.showing(points.filter(Boolean), covered, then === t),
    };
  }

  draw(state) {
    const { battle } = this;
    const clockT = state.at - battle.start;
    const commander = battle.forces.get(state.eyes);
    const moment = {
      clockT,
      t: clamp(clockT, 0, battle.end),
      commander: commander?.hq ? commander : undefined,
      force: battle.forces.get(state.force),
      message: battle.messages.get(state.message),
    };
    const found = moment.force?.name ?? "";
    if (this.finder.value !== found) this.finder.value = found;
    for (const part of this.parts) part.draw(moment);
  }
}
