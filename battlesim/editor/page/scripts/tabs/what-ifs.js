// The What-ifs tab: variants, and a small study of one.

import { h } from "../../vendor/preact.module.js";
import {
  advice,
  button,
  entries,
  formOfChosen,
  inspector,
  labelled,
  list,
  named,
  nameField,
  row,
  shown,
  textBox,
} from "../forms.js";
import { addEntry, entryOf, mapping, namesIn, state, update } from "../store.js";
import { hasErrors, runTrial } from "../trials.js";

const USUAL_BATTLES = 20;
/** By their wording: the section that a change is in, the rest of its path, and its first value. */
const CHANGES = {
  "An order is late": ["orders", ".delay", "+1h"],
  "An order is sent later": ["orders", ".sent", "+1h"],
  "An order is lost": ["orders", ".lost", "true"],
  "A force is absent": ["forces", "", "null"],
  "A force is weaker": ["forces", ".turnout", "80%"],
  "A force comes on later": ["forces", ".arrives", "+1h"],
  "All a side's orders are late": ["sides", ".order_delay", "30 min"],
  "The weather is worse": [null, "weather", "rain"],
  "Something else": [],
};

function changeAdder(form) {
  const [section, rest, typed] = CHANGES[state.change] ?? [];
  const add = (path, value) => {
    form.put({ [path]: { typed: value } });
    update({ change: "" });
  };
  const pickKind = (change) =>
    CHANGES[change]?.[0] === null ? add(...CHANGES[change].slice(1)) : update({ change });
  const addTyped = (text) => {
    const [path, ...value] = text.split("=");
    if (path.trim()) add(path.trim(), value.join("=") || "null");
  };
  return [
    labelled("Add a change", list(state.change ?? "", ["", ...Object.keys(CHANGES)], pickKind)),
    section &&
      labelled(
        "Which",
        list("", ["", ...named(namesIn(section))], (name) =>
          add(`${section}.${name}${rest}`, typed),
        ),
      ),
    state.change &&
      !rest &&
      !section &&
      labelled("Path=value", textBox("", addTyped, { placeholder: "forces.Guard.men=3000" })),
  ];
}

function variantForm(chosen) {
  const changes = entryOf(chosen);
  const form = formOfChosen(chosen, changes);
  const line = ([path, value]) =>
    labelled(
      path,
      textBox(shown(value ?? "null"), (typed) => form.put({ [path]: { typed: typed || "null" } })),
      button("×", () => form.put({ [path]: null }), {
        title: "Drop this change",
        "aria-label": `Drop ${path}`,
      }),
    );
  const n = state.battles ?? USUAL_BATTLES;
  const study = () =>
    runTrial(
      "study",
      { variant: chosen.name, n },
      `Fighting ${n} pairs of battles`,
      "Read the report",
    );
  const isReady = Object.keys(changes).length > 0 && !hasErrors() && !state.trial?.isRunning;
  return inspector(
    "what-if",
    nameField(chosen),
    h("div", { class: "changes" }, Object.entries(changes).map(line)),
    changeAdder(form),
    labelled(
      "Pairs of battles",
      textBox(
        String(n),
        (text) => update({ battles: Number.parseInt(text, 10) || USUAL_BATTLES }),
        { inputmode: "numeric" },
      ),
      button("Study it", study, { class: "main", disabled: !isReady }),
    ),
  );
}

export function whatIfsTab() {
  const about = (name) => shown(mapping(state.view.data.variants[name])).slice(1, -1);
  return [
    row(button("Add a what-if", () => addEntry("variants", "what if", {}))),
    advice("A study fights the battle with and without the change, under the same dice."),
    h("div", { class: "scrolled" }, entries("variants", namesIn("variants"), about)),
    state.chosen?.section === "variants" && variantForm(state.chosen),
  ];
}
