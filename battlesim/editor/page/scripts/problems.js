// What `check` finds. Errors come with every view; the slower warnings follow.

import { h } from "../vendor/preact.module.js";
import { button } from "./forms.js";
import { ask, choose, entryOf, state, update } from "./store.js";

const PAUSE = 300; // Milliseconds without an edit.
let [asked, timer] = [];

const isChecked = () => state.checked?.version === state.view.version;

export const problems = () => (isChecked() ? state.checked : state.view).problems;

export function keepChecking() {
  const { version } = state.view;
  if (asked === version) return;
  asked = version;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const found = await ask("check").catch(() => null);
    if (found?.problems) update({ checked: { version, problems: found.problems } });
  }, PAUSE);
}

export function problemList() {
  const line = ({ text, error, about }) => {
    const words = [h("b", {}, error ? "Error" : "Warning"), " ", text];
    const go = () => choose({ ...about });
    return h(
      "li",
      { class: error ? "error" : "warning" },
      about && entryOf(about) ? button(words, go, { class: "entry" }) : words,
    );
  };
  const found = problems();
  const calm = isChecked() ? "No problems found." : "Checking…";
  return h("ul", {}, found.length ? found.map(line) : h("li", { class: "faint" }, calm));
}
