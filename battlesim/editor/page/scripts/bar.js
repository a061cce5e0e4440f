// The bar at the top: undo, saving, fighting, and whatever was last refused.

import { h } from "../vendor/preact.module.js";
import { button, textBox } from "./forms.js";
import { command, removeChosen, state, update } from "./store.js";
import { hasErrors, runTrial, trialLine } from "./trials.js";

const isTyping = () => document.activeElement.matches("input, textarea, select");

function save() {
  if (isTyping()) document.activeElement.blur(); // Which hands in what has been typed.
  command("save");
}

function reopen() {
  const isSafe = !state.view.unsaved.length;
  if (isSafe || confirm("Forget the changes that are not saved?")) command("reopen");
}

export function bar() {
  const { view, notice } = state;
  const reseed = (text) => update({ seed: /^\d{1,15}$/.test(text) ? Number(text) : 0 });
  return [
    h(
      "div",
      { class: "row" },
      h("h1", {}, String(view.data.name ?? "Untitled")),
      button("Undo", () => command("undo"), { disabled: !view.can_undo, title: "Ctrl+Z" }),
      button("Redo", () => command("redo"), { disabled: !view.can_redo, title: "Ctrl+Y" }),
      button("Reopen", reopen, { title: "Read the files from disk again" }),
      button("Save", save, { class: "main", title: "Ctrl+S" }),
      h(
        "span",
        { id: "saved", class: "faint" },
        view.unsaved.length ? `Not saved: ${view.unsaved.join(", ")}` : "Saved",
      ),
      h(
        "label",
        {},
        "Seed ",
        textBox(String(state.seed), reseed, { size: 3, inputmode: "numeric" }),
      ),
      button(
        "Fight",
        () => runTrial("fight", { seed: state.seed }, "Fighting", "Watch the replay"),
        {
          class: "main",
          disabled: hasErrors() || state.trial?.isRunning,
          title: hasErrors() ? "Mend the errors first" : "Fight the battle, and watch it",
        },
      ),
    ),
    h(
      "div",
      { class: "news" },
      trialLine(),
      notice &&
        h(
          "p",
          { role: "alert" },
          notice,
          button("Dismiss", () => update({ notice: null })),
        ),
    ),
  ];
}

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    const isCommand = event.ctrlKey || event.metaKey;
    const key = `${isCommand ? "^" : ""}${event.key.toLowerCase()}`;
    const always = {
      "^s": save,
      escape: () => update(state.tool ? { tool: null } : { chosen: null }),
    };
    const remove = () => state.chosen && state.chosen.section !== "sides" && removeChosen();
    const unlessTyping = {
      "^z": () => command(event.shiftKey ? "redo" : "undo"),
      "^y": () => command("redo"),
      delete: remove,
      backspace: remove,
    };
    const action = always[key] ?? (!isTyping() && unlessTyping[key]);
    if (!action || document.querySelector("dialog")) return;
    event.preventDefault();
    action();
  });
  window.addEventListener("beforeunload", (event) => {
    const isEdited = state.view?.can_undo || state.view?.can_redo;
    if (isEdited && state.view.unsaved.length) event.preventDefault();
  });
}
