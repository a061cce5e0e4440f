// The panel for a chosen force or message.

import { during, lastBy } from "./battle.js";
import { html } from "./dom.js";
import { pictureAt } from "./eyes.js";
import { orderInForce, taskOf } from "./orders.js";
import { isFighting, isOnField, stanceAt } from "./stance.js";
import { clock, number, spaced, span } from "./words.js";

const STAGES = {
  writing: "Being written",
  delayed: "Held back",
  waiting: "Waiting for an ADC",
  riding: "On the road",
  searching: "Seeking its man",
  reacting: "Until acted on",
};
const ORIGINS = {
  standing: "It stood from the start.",
  written: "It is one of the scenario's own orders.",
  passed: "It passes down an order from above.",
  initiative: "It was its sender's own decision.",
};
const FATES = {
  obeyed: "It was obeyed.",
  read: "It was read.",
  superseded: "A later order overtook it.",
  unheeded: "It was not heeded.",
  "under way": "The battle ended first.",
};
const GIVING_WAY = {
  losses: "its losses were more than it would bear",
  "nothing fresh": "it had no fresh troops left",
  outflanked: "its flank was turned",
  "road cut": "its road home was cut",
  collapse: "its line was broken, with no reserve left",
  "decisive command": "a decisive command had given way",
  dissolved: "it had dissolved",
  ordered: "it was ordered to",
};
const ENDS = { surrender: "surrendered", "guns taken": "overrun" };
const MILLION = 1_000_000;

const menOf = (losses) => losses.reduce((sum, { men }) => sum + men, 0);
const p = (...children) => html("p", {}, ...children);
const list = (items) =>
  html(
    "ul",
    {},
    items.map((item) => html("li", {}, item)),
  );
const section = (title, parts) => parts.length > 0 && [html("h3", {}, title), parts];

export class Dossier {
  #shown;

  constructor(element, battle, change) {
    Object.assign(this, { element, battle, change });
  }

  draw({ t, commander, force, message }) {
    const order = this.battle.orders.get(message?.name);
    const subject = message ?? force;
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    const isOpening = subject && element.hidden;
    element.hidden = !subject;
    element.parentElement.classList.toggle("with-dossier", Boolean(subject));
    const parts = !subject
      ? []
      : message
        ? this.#ofMessage(message, order)
        : this.#ofForce(force, commander, t);
    const close = () => this.change({ force: null, message: null });
    const panel = html("div", {}, parts);
    // Left alone while it says the same, so that what the reader has opened stays open.
    if (panel.textContent === this.#shown) return;
    this.#shown = panel.textContent;
    element.replaceChildren(
      html("button", { type: "button", class: "close", onclick: close }, "Close"),
      panel,
    );
    // A list keeps the focus, so that its arrows go on to the next force.
    const takesFocus = isOpening && !document.activeElement.matches("select, .dossier");
    const next = subject ? element : element.parentElement.querySelector(".find");
    if (hadFocus || takesFocus) next.focus({ preventScroll: true });
  }

  #link(text, changes) {
    return html(
      "button",
      { type: "button", class: "link", onclick: () => this.change(changes) },
      text,
    );
  }

  #force = (name) => this.#link(name, { force: name, message: null });
  #time = (t) =>
    this.#link(clock(this.battle.start, t), { at: this.battle.start + t, playing: false });

  #ofForce(force, commander, t) {
    const { men, status, formation, frontage } = stanceAt(force, t);
    const kind = force.hq ? "headquarters" : `${force.quality} ${spaced(force.arm)}`;
    const supply = lastBy(force.supplies, t);
    const command = lastBy(force.leaders, t);
    const leader =
      command?.kind === "leader_fell" ? "has fallen" : `is ${command?.leader ?? force.leader}`;
    const condition = (!isOnField({ status }) && ENDS[lastBy(force.statuses, t)?.cause]) || status;
    const taken = menOf(during(force.strengths, -Infinity, t).filter((loss) => loss.taken));
    const retreats = this.#retreats(force, t);
    const isBeaten = retreats.length > 0 || status === "fled" || status === "destroyed";
    const covered = during(force.dice, -Infinity, t).findLast(({ rule }) => rule === "rearguard");
    const guns = force.guns ? ` and ${force.guns} guns` : "";
    const standing =
      formation && men ? `, in ${spaced(formation)} on a front of ${number(frontage)} m` : "";
    return [
      html("h2", { style: `color: ${force.ink}` }, force.name),
      html(
        "p",
        { class: "faint" },
        `${force.contingent ? `${force.contingent} (${force.side})` : force.side}, ${kind}`,
        force.parent && [", under ", this.#force(force.parent)],
      ),
      commander &&
        commander !== force &&
        html("p", { class: "belief" }, this.#belief(force, commander, t)),
      force.hq
        ? p(status === "absent" ? "Not yet on the field." : `Its commander ${leader}.`)
        : p(`${number(men)} of ${number(force.men)} men${guns}; ${condition}${standing}.`),
      status === "absent" &&
        force.moves.length > 0 &&
        p("It comes on at ", this.#time(force.moves[0].t), "."),
      taken > 0 && p(`Taken prisoner: ${number(taken)}.`),
      retreats,
      covered && p("It was left to cover the retreat at ", this.#time(covered.t), "."),
      supply && p(`Since ${clock(this.battle.start, supply.t)}: ${supply.state}.`),
      force.hq && p(this.#link("See through his eyes", { eyes: force.name })),
      this.#notes("force", force.name),
      section(isBeaten ? "Last order" : "Order", [...this.#order(force, t), this.#halt(force, t)]),
      section("Decisions", this.#decisions(force, t)),
      section("Losses", this.#losses(force, t)),
      section("Messages", this.#post(force, t)),
      section("Latest dice and rulings", this.#latestDice(force, t)),
    ];
  }

  #belief(force, commander, t) {
    const seen = pictureAt(this.battle, commander, t).get(force.name);
    if (seen === undefined) return `${commander.name} knows nothing of it. The truth follows.`;
    const { men, status } = stanceAt(force, seen);
    const then = force.hq ? "" : `: ${number(men)} men, ${status}`;
    return `${commander.name} knows it as it was at ${clock(this.battle.start, seen)}${then}. The truth follows.`;
  }

  /** Whether it, a command above it or its army has given way, and not yet stood again. */
  #retreats(force, t) {
    const { battle } = this;
    const chain = [];
    for (let one = force; one; one = battle.forces.get(one.parent)) chain.push(one.name);
    return [...new Set([...chain, force.side])].flatMap((name) => {
      const retreat = battle.retreats(name).findLast(({ since }) => since <= t);
      if (!retreat || (t >= retreat.t && !retreat.forGood)) return [];
      const command = name === force.name ? "It" : ["Its command, ", this.#force(name), ","];
      const why = GIVING_WAY[retreat.cause] ?? retreat.cause;
      const who = name === force.side ? "Its army" : command;
      return p(who, " gave way at ", this.#time(retreat.since), `: ${why}.`);
    });
  }

  /** Why it stands short of its goal, unless it has since marched on or taken up another order. */
  #halt(force, t) {
    const halt = lastBy(force.halts, t);
    if (!halt || !isFighting(stanceAt(force, t))) return false;
    const marched = during(force.moves, halt.t, t).some(({ path }) => path?.length);
    if (marched || orderInForce(this.battle, force, t)?.since > halt.t) return false;
    return p(
      "At ",
      this.#time(halt.t),
      ` it stood ${number(halt.metres)} m short of its goal: ${halt.reason}`,
      halt.by && [" (", this.#force(halt.by), ")"],
      ".",
    );
  }

  #order(force, t) {
    const order = orderInForce(this.battle, force, t);
    if (!order) return [p("None.")];
    const carried = this.battle.messages.has(order.order);
    const task = carried ? this.#link(taskOf(order), { message: order.order }) : taskOf(order);
    const when =
      order.origin === "standing"
        ? ["; it stood from the start"]
        : [" at ", this.#time(order.t), "; taken up at ", this.#time(order.since)];
    return [
      p(html("b", {}, task)),
      p("From ", this.#force(order.from), when, ".", this.#reason(order)),
      ...this.#notes("order", order.order),
    ];
  }

  /** What the scenario's author wrote of a force or an order. */
  #notes(about, name) {
    const found = this.battle
      .all("annotation")
      .find((one) => one.about === about && one.name === name);
    const line = (text) => html("p", { class: "annotation" }, text);
    return [found?.note && line(found.note), found?.source && line(`Source: ${found.source}`)];
  }

  /** A general's own orders so far, the latest first, each with his reason. */
  #decisions(force, t) {
    const { battle } = this;
    const own = during(battle.all("decision"), -Infinity, t).filter(
      ({ headquarters, order }) => headquarters === force.name && battle.orders.has(order),
    );
    const line = (decision) => {
      const order = battle.orders.get(decision.order);
      const whom = this.#force(decision.to);
      return [this.#time(decision.t), ", to ", whom, `: ${taskOf(order)}.`, this.#reason(order)];
    };
    return own.length ? [list(own.reverse().map(line))] : [];
  }

  #reason(order) {
    const decision = this.battle.all("decision").find((one) => one.order === order.order);
    if (!decision?.reason) return "";
    const age = decision.news_age ? ` (news ${span(decision.news_age)} old)` : "";
    return ` Why: ${decision.reason}${age}.`;
  }

  /** Each turn in which it lost men: to whom, and the dice of all who took part. */
  #losses(force, t) {
    const { battle } = this;
    const losses = during(force.strengths, -Infinity, t).filter(({ kind }) => kind === "loss");
    return [...Map.groupBy(losses, (loss) => loss.t)].reverse().map(([turn, ofTurn]) => {
      const shots = during(battle.all("fire"), turn - 1, turn).filter(
        (f) => f.target === force.name,
      );
      const melees = during(battle.all("melee"), turn - 1, turn)
        .map(({ attackers, defenders }) => [...attackers, ...defenders])
        .filter((names) => names.includes(force.name));
      const actors = [...new Set([...shots.map(({ unit }) => unit), ...melees.flat(), force.name])];
      const foes = actors.filter((name) => battle.forces.get(name).side !== force.side);
      const kinds = Map.groupBy(ofTurn, ({ cause, taken }) => `${taken ? "taken " : ""}(${cause})`);
      const lost = [...kinds].map(([kind, some]) => `${number(menOf(some))} ${kind}`).join(", ");
      const summary = `${clock(battle.start, turn)}: ${lost}${foes.length ? ` to ${foes.join(", ")}` : ""}`;
      const dice = actors.flatMap((name) => during(battle.forces.get(name).dice, turn - 1, turn));
      return html(
        "details",
        {},
        html("summary", {}, summary),
        list(dice.map((one) => `${one.actor}, ${wording(one)}`)),
      );
    });
  }

  #latestDice(force, t) {
    const turn = lastBy(force.dice, t)?.t;
    if (turn === undefined) return [];
    return [p("At ", this.#time(turn), ":"), list(during(force.dice, turn - 1, turn).map(wording))];
  }

  #post(force, t) {
    const own = [...this.battle.messages.values()].filter(
      ({ from, to, begun }) => begun <= t && (from === force.name || to === force.name),
    );
    const line = ({ name, carrying, from, to, begun }) => {
      const text = `${carrying} ${from === force.name ? `to ${to}` : `from ${from}`}`;
      return this.#link(`${clock(this.battle.start, begun)}: ${text}`, { message: name });
    };
    if (!own.length) return [];
    return [
      html(
        "details",
        {},
        html("summary", {}, `${own.length} sent or addressed to it`),
        list(own.reverse().map(line)),
      ),
    ];
  }

  #ofMessage(message, order) {
    const { name, from, to, begun, arrived, about, riders, fate } = message;
    const stages = Object.keys(STAGES).filter((stage) => message[stage] > 0);
    const total = stages.reduce((sum, stage) => sum + message[stage], 0);
    const sender = this.battle.forces.get(from);
    const row = (stage) => {
      const bar = html("i", {
        style: `width: ${(100 * message[stage]) / total}%; background: ${sender.colour}`,
      });
      const took = message[stage] < 30 ? `${message[stage]} s` : span(message[stage]);
      return html(
        "tr",
        {},
        html("th", {}, STAGES[stage]),
        html("td", {}, took),
        html("td", {}, bar),
      );
    };
    const loss = ({ lost }) =>
      lost &&
      p(
        "A rider ",
        lost.by ? ["was taken by ", this.#force(lost.by)] : "went astray",
        " at ",
        this.#time(lost.t),
        ".",
      );
    return [
      html("h2", { style: `color: ${sender.ink}` }, name),
      html(
        "p",
        { class: "faint" },
        `${order ? "An order" : "A report"} from `,
        this.#force(from),
        " to ",
        this.#force(to),
      ),
      order
        ? [p(html("b", {}, taskOf(order))), p(ORIGINS[order.origin], this.#reason(order))]
        : about && p(`Its news: ${about}.`),
      order && this.#notes("order", name),
      section("Ledger", [
        p(
          "Begun at ",
          this.#time(begun),
          riders.length > 0 && ["; the rider left at ", this.#time(riders[0].left)],
          arrived !== null && [
            "; handed over at ",
            this.#time(arrived),
            `, after ${span(arrived - begun)}`,
          ],
          ".",
        ),
        html("table", { class: "ledger" }, stages.map(row)),
        hindrances(message).map((text) => p(text)),
        riders.map(loss),
        p(FATES[fate] ?? "It never arrived."),
      ]),
    ];
  }
}

/** Why a message's rider did not leave as soon as it was written. */
function hindrances({ carrying, from, delayed, waiting, own_delay: asked }) {
  const own = Math.min(asked, delayed);
  const delays = [
    own > 0 && `this order by ${span(own)} (its delay)`,
    delayed > own && `every ${carrying} from ${from} by ${span(delayed - own)} (${carrying}_delay)`,
  ].filter(Boolean);
  return [
    delays.length > 0 && `Held back: the scenario delays ${delays.join(", and ")}.`,
    waiting > 0 && `It waited because every ADC of ${from} was out.`,
  ].filter(Boolean);
}

function wording({ kind, rule, text, purpose, sides, dice }) {
  if (kind === "ruling") return `${rule}: ${text}`;
  if (sides !== MILLION) return `${purpose}: rolls ${dice.join(" ")} (d${sides})`;
  return `${purpose}: rolls ${dice.map((die) => (die / 10_000).toFixed(1)).join(" ")} of 100`;
}
