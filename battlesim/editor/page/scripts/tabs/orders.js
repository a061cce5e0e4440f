// The Orders tab: arrows, their hours and their conditions.

import { h } from "../../vendor/preact.module.js";
import {
  advice,
  button,
  entries,
  formOf,
  formOfChosen,
  inspector,
  labelled,
  list,
  more,
  named,
  nameField,
  remarks,
  row,
  shown,
  toolButton,
} from "../forms.js";
import { addEntry, entryOf, forceNamed, mapping, namesIn, state, update, WORDS } from "../store.js";

const TAIL_REACH = 30; // Pixels by which an arrow may miss the force that it starts from.
/** Each condition's wording, and what it is about. */
const CONDITIONS = {
  enemy_near: ["the enemy is near", "places"],
  holds: ["his side holds", "places"],
  lost: ["his side has lost", "places"],
  shaken: ["a force is shaken", "forces"],
  arrived: ["a force has arrived", "forces"],
  received: ["an order has come", "orders"],
  hears_guns: ["he hears guns"],
};

export const waypointAt = (point, board) => board.placeNear(point) ?? { point };

/** A friend to support; or else a place before the force that stands on it. */
export function targetAt(point, verb, board) {
  const force = ["advance", "support", "march", "bombard"].includes(verb)
    ? board.forceNear(point)
    : undefined;
  return (verb === "support" ? force : undefined) ?? board.placeNear(point) ?? force ?? { point };
}

export const namesOf = (what) => (what === "places" ? state.view.landmarks : namesIn(what));

const addOrder = (to, task) => addEntry("orders", `${to} to ${task.do}`, { to, ...task });

function drawn({ coordinates: [tail, ...points] }, board) {
  const [to, verb] = [board.forceNear(tail, TAIL_REACH), state.verb ?? "advance"];
  if (!to) return update({ notice: "An arrow must start on the force that the order is for." });
  const via = points.slice(0, -1).map((point) => waypointAt(point, board));
  addOrder(to, {
    do: verb,
    via: via.length ? via : null,
    target: targetAt(points.at(-1), verb, board),
  });
}

/** One step of an order, and those that follow it. */
function stepFields(chosen, step, depth) {
  const form = formOf(step, () => ["orders", chosen.name, ...Array(depth).fill("then")]);
  const called = (label) =>
    depth
      ? `${"Then ".repeat(depth)}${label}`.replace(/ \w/g, (start) => start.toLowerCase())
      : label;
  const pick = (point, board) => form.put({ target: targetAt(point, step.do, board) });
  const picker = toolButton("Pick", { id: `pick ${depth}`, hint: "Click the target.", pick });
  // biome-ignore lint/suspicious/noThenProperty: it is the scenario's own key.
  const next = () => form.put({ then: step.then ? null : { do: "hold" } });
  return [
    labelled(
      called("Do"),
      list(shown(step.do), WORDS.Do, (verb) => form.put({ do: verb })),
    ),
    form.name("target", called("Target"), { list: "targets" }, picker),
    step.via && form.name("via", called("Via")),
    form.value("start", called("Not before")),
    form.value("until", called("Until")),
    row(button(step.then ? "Drop what follows" : "And then…", next)),
    step.then && h("div", { class: "step" }, stepFields(chosen, mapping(step.then), depth + 1)),
  ];
}

function conditionFields(chosen, form, when) {
  const kind = Object.keys(CONDITIONS).find((key) => when[key]) ?? "";
  const about = CONDITIONS[kind]?.[1];
  const inner = formOf(when, () => ["orders", chosen.name, "when"]);
  const setKind = (word) => {
    const subjects = CONDITIONS[word]?.[1];
    form.put({ when: word ? { [word]: subjects ? (namesOf(subjects)[0] ?? "?") : true } : null });
  };
  const options = Object.entries(CONDITIONS).map(([word, [wording]]) => [word, wording]);
  return [
    labelled("Sent when", list(kind, [["", ""], ...options], setKind)),
    about && inner.word(kind, "Which", named(namesOf(about))),
    kind === "enemy_near" && inner.value("within", "Within", { placeholder: "1000 m" }),
    kind === "arrived" && inner.name("at", "At", { list: "places", placeholder: "on the field" }),
  ];
}

function orderForm(chosen) {
  const order = entryOf(chosen);
  const form = formOfChosen(chosen, order);
  const chain = [];
  for (let one = forceNamed(state.view.arrows[chosen.name]?.to); one; one = forceNamed(one.parent))
    chain.push(one.name);
  return inspector(
    "order",
    nameField(chosen),
    form.word("to", "To", named(namesIn("forces"))),
    form.value("sent", "Sent at", {
      placeholder: order.when ? "as soon as it is so" : "held from the start",
    }),
    conditionFields(chosen, form, mapping(order.when)),
    form.flag("binding", "Binding"),
    stepFields(chosen, order, 0),
    more(
      form.word("from", "From", named(chain), "its commander"),
      form.word("formation", "Formation", WORDS.Formation),
      form.value("facing", "Facing", { placeholder: "toward the enemy" }),
      form.name("after", "March after", { list: "forces" }),
      form.value("delay", "Delay", { placeholder: "0 min" }),
      form.value("copies", "Copies", { placeholder: "1" }),
      form.name("courier_via", "Courier via", { list: "places" }),
      form.flag("lost", "Lost"),
      form.flag("unforeseen", "Unforeseen"),
      remarks(form),
    ),
  );
}

export function ordersTab() {
  const { chosen, view } = state;
  const verb = state.verb ?? "advance";
  const hint = "Click the force, then any waypoints, and twice on the target.";
  const about = (name) => {
    const order = mapping(view.data.orders[name]);
    return [order.to, order.do, typeof order.target === "string" && order.target, order.sent]
      .filter(Boolean)
      .map((part) => shown(part))
      .join(" · ");
  };
  const stay = (point, board) => {
    const to = board.forceNear(point, TAIL_REACH);
    if (to) addOrder(to, { do: "hold", target: board.placeNear(forceNamed(to).at) });
  };
  return [
    row(
      list(verb, WORDS.Do, (word) => update({ verb: word }), {
        "aria-label": "What the arrow orders",
      }),
      toolButton("Draw an arrow", { hint, draws: "Line", drawn }),
      toolButton("Hold in place", { hint: "Click the force.", pick: stay }),
    ),
    h(
      "div",
      { class: "scrolled" },
      namesIn("orders").length
        ? entries("orders", namesIn("orders"), about)
        : advice("A force with no order is left to its commander."),
    ),
    chosen?.section === "orders" && orderForm(chosen),
  ];
}
