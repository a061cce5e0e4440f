// One battle's part of the page: its map, its charts and its words.

import { Account } from "./account.js";
import { html } from "./dom.js";
import { Dossier } from "./dossier.js";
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
    this.parts = [
      this.sheet,
      new Dossier(part("dossier"), battle, change),
      new Account(part("account"), part("detail"), battle, change),
      ...Object.entries(CHARTS)
        .filter(([name]) => part(name))
        .map(([name, Kind]) => new Kind(part(name), battle, day, change)),
    ];
    part("legend").append(...legendOf(battles));
    this.finder = part("find");
    this.finder.append(...optionsOf(battle.sides, battle.forceList));
    this.finder.onchange = () => {
      const force = this.finder.value || null;
      const at = force && stanceAt(battle.forces.get(force), state.at - battle.start).at;
      const camera = state.camera && at ? { ...state.camera, x: at[0], y: at[1] } : state.camera;
      change({ force, message: null, camera });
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
