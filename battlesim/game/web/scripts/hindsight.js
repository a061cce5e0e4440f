// The truth beside what a commander believed: for an umpire all day, and for a player at the end.

import { lineCard } from "./papers.js";
import { battleOf, byId, capital, eachFrame, fill, option, steerByKeys } from "./parts.js";
import { Refight, row } from "./refight.js";
import { Framing, html, number, Sheet, say } from "./replay.js";
import { ask } from "./server.js";

export class Hindsight {
  state = { camera: null, wide: false };
  framing = {};
  #fetched;

  constructor(page) {
    this.page = page;
    this.redraw = eachFrame((now) => this.#draw(now));
    this.refight = new Refight();
    byId("scrub").oninput = byId("eyes").onchange = this.redraw;
    new ResizeObserver(this.redraw).observe(byId("true"));
  }

  async show(view, before) {
    byId("outcome").hidden = !view.ending;
    if (view.ending && !before?.ending) this.#showEnding(view);
    this.#showPlayers(view.players ?? []);
    const moment = Symbol();
    if (before?.now === view.now && this.#fetched) return;
    this.#fetched = moment;
    const truth = await ask("truth").catch(() => null);
    if (this.#fetched !== moment) return;
    if (truth)
      this.#lay(
        battleOf(this.page.sheet.colours, [truth], view.ending ? view.now : Infinity),
        view,
      );
    else this.#fetched = undefined;
  }

  #lay(battle, view) {
    const change = (changes) => {
      Object.assign(this.state, changes);
      this.redraw();
    };
    this.takes = new Framing([battle], [battle.start, battle.start + view.now]);
    this.sheets ??= ["believed", "true"].map((id) => {
      const sheet = new Sheet(byId(id), battle, this.framing, { state: this.state, change });
      steerByKeys(sheet, change);
      return sheet;
    });
    for (const sheet of this.sheets) sheet.update(battle);
    const names = battle.forceList.filter(({ hq }) => hq).map(({ name }) => name);
    const first = byId("eyes").value || view.commander || view.players[0].name;
    fill(
      byId("eyes"),
      names.map((name) => option(name, name)),
      first,
    );
    byId("scrub").step = view.ending ? 600 : 60;
    byId("scrub").max = view.now;
    byId("scrub").value = view.now;
    this.redraw();
  }

  #showEnding({ ending: { winner, verdict, sides }, side, commander }) {
    const own = !side || winner === "draw" ? null : winner === side ? "Victory" : "Defeat";
    say(byId("verdict"), own ?? "The battle is over");
    say(byId("how"), verdict);
    const costs = ([name, { men, casualties, prisoners, points }]) =>
      row(capital(name), [men, casualties, prisoners].map(number).concat(`${+points.toFixed(1)}`));
    byId("costs").replaceChildren(
      row("", ["Men", "Lost", "Of them taken", "Points"], "th"),
      ...Object.entries(sides).map(costs),
    );
    const eyes = commander ? `#${new URLSearchParams({ eyes: commander, truth: 1 })}` : "";
    byId("replay").href = `replay${eyes}`;
    byId("verdict").focus();
    this.refight.resume();
  }

  #showPlayers(players) {
    const { time, view } = this.page;
    const column = ({ name, side, ready, book }) =>
      html(
        "section",
        {},
        html(
          "h2",
          {},
          `${name}, ${side}`,
          !view.ending && html("small", {}, ready ? " is ready" : " is thinking"),
        ),
        html("ol", { class: "cards" }, book.map((line) => lineCard(line, time)).reverse()),
      );
    byId("players").replaceChildren(...players.map(column));
  }

  #draw(now) {
    if (!this.sheets || byId("hindsight").hidden) return;
    const [believed, truly] = this.sheets;
    const { battle } = truly;
    const t = Number(byId("scrub").value);
    const isFramed = this.takes.follow({ at: battle.start + t, wide: this.state.wide }, now);
    this.framing.bounds = this.takes.bounds;
    const force = battle.forces.get(this.state.force);
    believed.draw({ t, force, commander: battle.forces.get(byId("eyes").value) });
    truly.draw({ t, force });
    say(byId("moment"), this.page.time(t));
    if (isFramed) document.body.dataset.shown = t;
    else this.redraw();
  }
}
