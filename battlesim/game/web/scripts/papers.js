// His papers: the dispatches, the order book, the drafts, and a sheet to write a letter on.

import { button, byId, fill, option } from "./parts.js";
import { html, say, TURN } from "./replay.js";

const TABS = ["dispatches", "book", "drafts", "letters"];
const MOST_SHOWN = 300;

/** A line of an order book. */
export function lineCard({ kind, to, text, sent, stage, fate }, time, ...more) {
  const heading = { order: `To ${to}`, letter: `Letter to ${to}`, move: "Your headquarters" }[kind];
  return card(stage, heading, time(sent), text, html("p", { class: "fate" }, fate, " ", more));
}

function card(kind, heading, aside, text, ...more) {
  const head = html("p", { class: "head" }, html("b", {}, heading), html("span", {}, aside));
  return html("li", { class: `card ${kind}` }, head, text && html("p", {}, text), more);
}

const link = (text, onclick) => button(text, onclick, { class: "link" });

export class Papers {
  /** Dispatches that came after this are new. */
  #since;

  constructor(page) {
    this.page = page;
    for (const name of TABS) byId(`${name}-tab`).onclick = () => this.open(name);
    byId("tabs").onkeydown = ({ key, target }) => {
      const tabs = [...byId("tabs").children].filter(({ hidden }) => !hidden);
      const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = way && tabs.at((tabs.indexOf(target) + way) % tabs.length);
      next?.focus();
      next?.click();
    };
    byId("send-drafts").onclick = () => this.#act("drafts", {}, "book");
    byId("letters").onsubmit = async (event) => {
      event.preventDefault();
      const letter = { to: byId("correspondent").value, text: byId("letter").value };
      if (await this.#act("letter", letter, "book")) byId("letter").value = "";
    };
    this.open("dispatches");
  }

  open(name) {
    for (const other of TABS) {
      byId(other).hidden = other !== name;
      Object.assign(byId(`${other}-tab`), {
        ariaSelected: other === name,
        tabIndex: other === name ? 0 : -1,
      });
    }
    this.opened = name;
  }

  /** The button that was pressed is gone afterwards, so the focus goes to a tab. */
  async #act(path, body, then) {
    const isDone = await this.page.act(path, body);
    if (isDone && then) this.open(then);
    byId(`${this.opened}-tab`).focus();
    return isDone;
  }

  show(view, before) {
    const hasRun = Boolean(before) && view.now > before.now;
    if (view.now !== before?.now) this.#since = hasRun ? before.now : view.now - 1;
    const fresh = view.dispatches.filter(({ t }) => t > this.#since);
    const cards = (id, items, none) =>
      byId(id)
        .querySelector(".cards")
        .replaceChildren(...(items.length ? items : [html("li", { class: "faint" }, none)]));
    const dispatches = view.dispatches
      .slice(-MOST_SHOWN)
      .sort((a, b) => b.t - a.t || b.urgent - a.urgent);
    cards(
      "dispatches",
      dispatches.map((one) => this.#dispatch(one)),
      "Nothing has come yet.",
    );
    if (hasRun && !fresh.length) {
      const quiet = `No news since ${this.page.time(before.now)}.`;
      byId("dispatches")
        .querySelector(".cards")
        .prepend(html("li", { class: "faint" }, quiet));
    }
    cards("book", view.book.map((line) => this.#line(line)).reverse(), "You have given no orders.");
    cards(
      "drafts",
      view.drafts.map((draft) => this.#draft(draft)),
      "",
    );
    const allies = view.friends.filter(({ hq }) => hq).map(({ name }) => name);
    const [correspondent, isOwn] = [
      byId("correspondent"),
      (name) => view.forces.some((f) => f.name === name),
    ];
    allies.sort((a, b) => isOwn(a) - isOwn(b));
    fill(
      correspondent,
      allies.map((name) => option(name, name)),
      correspondent.value || allies[0],
    );
    const counts = { dispatches: fresh.length, book: 0, drafts: view.drafts.length };
    for (const [name, n] of Object.entries(counts))
      say(byId(`${name}-tab`).lastChild, n ? `${n}` : "");
    byId("drafts-tab").hidden = !view.drafts.length;
    byId("letters-tab").hidden = !allies.length;
    byId("letters").inert = byId("drafts").inert = view.waiting;
    byId("briefing").hidden ||= hasRun || view.book.length > 0;
    if (hasRun || byId(`${this.opened}-tab`).hidden) this.open("dispatches");
    if (hasRun) {
      byId("dispatches").scrollTop = 0;
      const urgent = fresh
        .filter((one) => one.urgent)
        .map(({ sender, text }) => `${sender}: ${text}`);
      say(byId("announcer"), [`It is ${this.page.time(view.now)}.`, ...urgent].join(" "));
    }
  }

  #dispatch({ t, sender, written, text, urgent, at, task, draft, is_letter }) {
    const { time, field, composer, view } = this.page;
    const late = t - written >= TURN / 2 ? `written ${time(written)}, came ` : "";
    const kind = [t > this.#since && "fresh", !urgent && "routine", is_letter && "letter"];
    const unsent = view.drafts.find(({ name }) => name === draft);
    const links = [
      at && link("Show me", () => field.point(at)),
      task && link("Pass it down…", () => composer.load({ to: view.commander, ...task })),
      unsent && this.#draftLinks(unsent),
    ];
    const one = card(kind.filter(Boolean).join(" "), sender, late + time(t), text);
    one.lastChild.append(
      ...links
        .flat()
        .filter(Boolean)
        .flatMap((each) => [" ", each]),
    );
    return one;
  }

  #line(line) {
    const { view, time } = this.page;
    const cancel = () => this.#act("cancel", { name: line.name });
    return lineCard(line, time, line.can_cancel && !view.waiting && link("Tear up", cancel));
  }

  #draft(draft) {
    const { order, text, when } = draft;
    const aside = when ? `when ${when}` : this.page.time(order.sent);
    const heading = order.to === this.page.view.commander ? "Your whole command" : `To ${order.to}`;
    const links = this.#draftLinks(draft).flatMap((each) => [each, " "]);
    return card("", heading, aside, text, html("p", { class: "links" }, links));
  }

  #draftLinks({ name, order, when }) {
    const { view, time, composer } = this.page;
    const send = (more) => () => this.#act("order", { draft: name, ...more });
    const later = when ? "Send then" : order.sent > view.now && `Send at ${time(order.sent)}`;
    return [
      link("Send now", send({ sent: null, when: null })),
      later && link(later, send({})),
      link("Alter…", () => composer.load(order, name)),
    ].filter(Boolean);
  }
}
