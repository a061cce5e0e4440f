// The Aims tab: objectives, outcomes and events.

import { h } from "../../vendor/preact.module.js";
import {
  entries,
  formOfChosen,
  inspector,
  labelled,
  list,
  more,
  named,
  nameField,
  remarks,
  shown,
  toolButton,
} from "../forms.js";
import { addEntry, choose, entryOf, mapping, namesIn, state, update, WORDS } from "../store.js";
import { namesOf } from "./orders.js";

const PLACE_REACH = 40; // Pixels.
/** For each kind: its wording, the name that a new one gets, and what it is about. */
const OUTCOMES = {
  losses: ["The losses of a force or a side", "losses", "forces", "sides"],
  holds: ["Whether a side holds a place", "place held", "places"],
  takes: ["When a side takes a place", "place taken", "places"],
  arrives: ["When a force arrives", "arrival", "forces"],
  fights: ["When a force comes into action", "in action", "forces"],
  breaks: ["When a force breaks", "break", "forces"],
  received: ["When an order is received", "order received", "orders"],
  wins: ["Whether a side wins", "victory", "sides"],
};
const EVENTS = {
  weather: ["The weather turns", "weather", "weather"],
  destroy: ["A bridge is destroyed", "bridge destroyed", "places"],
  repair: ["A bridge is repaired", "bridge repaired", "places"],
  fall: ["A commander falls", "fall", "forces"],
};

const subjectsOf = ([, , ...about]) =>
  about.flatMap((what) => (what === "weather" ? WORDS.Weather : namesOf(what)));

/** A list that adds an entry of the kind that is picked from it. */
function adder(label, section, kinds, extra) {
  const add = (kind) =>
    addEntry(section, kinds[kind][1], {
      [kind]: subjectsOf(kinds[kind])[0] ?? "?",
      ...extra(kind),
    });
  const options = Object.entries(kinds).map(([kind, [wording]]) => [kind, wording]);
  return list("", [["", `${label}…`], ...options], add, { "aria-label": label });
}

function addObjective(point, board) {
  const name = board.placeNear(point, PLACE_REACH);
  if (!name) update({ notice: "An objective is a named place. Draw or name one there first." });
  else if (namesIn("objectives").includes(name)) choose({ section: "objectives", name });
  else addEntry("objectives", name, {});
}

function kindFields(form, data, kinds) {
  const kind = Object.keys(kinds).find((key) => key in data);
  const subjects = kind && named(subjectsOf(kinds[kind]));
  const field =
    kind &&
    labelled(
      "Which",
      list(shown(data[kind]), subjects, (name) => form.put({ [kind]: name })),
    );
  return [kind, kind && [h("p", {}, kinds[kind][0]), field]];
}

const FORMS = {
  objectives: (chosen, form) =>
    inspector(
      "objective",
      h("h2", {}, chosen.name),
      form.value("points", "Points", { placeholder: "1" }),
      form.word("held_by", "Held by", named(namesIn("sides")), "nobody"),
      more(remarks(form)),
    ),
  outcomes: (chosen, form, data) => {
    const [kind, fields] = kindFields(form, data, OUTCOMES);
    return inspector(
      "outcome",
      nameField(chosen),
      fields,
      ["holds", "takes"].includes(kind) && form.word("side", "Side", named(namesIn("sides"))),
      kind === "holds" && form.value("time", "At the hour", { placeholder: "the end" }),
      kind === "losses" && form.name("without", "Without", { list: "forces" }),
      kind === "arrives" && form.name("at", "At", { list: "places", placeholder: "on the field" }),
      !["losses", "holds", "wins"].includes(kind) &&
        form.value("by", "By the hour", { placeholder: "to ask for a chance" }),
      more(remarks(form)),
    );
  },
  events: (chosen, form, data) =>
    inspector(
      "event",
      nameField(chosen),
      kindFields(form, data, EVENTS)[1],
      form.value("at", "At the hour"),
      form.value("chance", "Chance", { placeholder: "100%" }),
      more(remarks(form)),
    ),
};

export function aimsTab() {
  const { chosen, view } = state;
  const part = (section, heading, adding) => [
    h("h2", {}, heading, adding),
    entries(section, namesIn(section), (name) => {
      const { source, note, ...rest } = mapping(view.data[section][name]);
      return shown(rest).slice(1, -1);
    }),
  ];
  const withSide = (kind) => ({
    side: ["holds", "takes"].includes(kind) ? namesIn("sides")[0] : null,
  });
  const data = chosen && entryOf(chosen);
  return [
    h(
      "div",
      { class: "scrolled" },
      part(
        "objectives",
        "Objectives",
        toolButton("Add an objective", { hint: "Click a named place.", pick: addObjective }),
      ),
      part("outcomes", "Outcomes", adder("Add an outcome", "outcomes", OUTCOMES, withSide)),
      part(
        "events",
        "Events",
        adder("Add an event", "events", EVENTS, () => ({ at: view.data.start })),
      ),
    ),
    FORMS[chosen?.section]?.(chosen, formOfChosen(chosen, data), data),
  ];
}
