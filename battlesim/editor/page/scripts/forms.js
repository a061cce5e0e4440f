// The controls that the tabs are made of. Children are nodes or text, never markup.

import { spaced } from "../../../report/replay/scripts/words.js";
import { h } from "../vendor/preact.module.js";
import { choose, edit, isChosen, removeChosen, state, update } from "./store.js";

export const button = (text, onClick, more = {}) =>
  h("button", { type: "button", onClick, ...more }, text);

export const row = (...children) => h("div", { class: "row" }, ...children);
export const advice = (...children) => h("p", { class: "faint" }, ...children);

/** A value as it would be typed. */
export function shown(value, isInner = false) {
  if (value === null || value === undefined) return isInner ? "null" : "";
  if (Array.isArray(value)) return `[${value.map((item) => shown(item, true)).join(", ")}]`;
  if (typeof value === "object") {
    const pairs = Object.entries(value).map((pair) => pair.map((part) => shown(part, true)));
    return `{${pairs.map((pair) => pair.join(": ")).join(", ")}}`;
  }
  return isInner && /[,[\]{}#]|: |^['"]/.test(value) ? JSON.stringify(value) : String(value);
}

/** A box that is rewritten only when its value changes, so that no redrawing loses what is typed. */
export function textBox(value, commit, { tag = "input", takesFocus, ...more } = {}) {
  const ref = (box) => {
    if (!box || box.dataset.shown === value) return;
    const isFresh = box.dataset.shown === undefined;
    box.value = box.dataset.shown = value;
    if (!isFresh || !takesFocus) return;
    box.focus();
    box.select();
  };
  const onChange = ({ target }) => commit(target.value.trim());
  return h(tag, { ref, onChange, autocomplete: "off", spellcheck: false, ...more });
}

/** While an edit is on its way, a control goes on showing what the user has just set. */
const onceSettled = (value) => (state.waiting ? undefined : value);

/** `options` are words, or pairs of a value and its wording. A value that they lack is added. */
export function list(value, options, commit, more = {}) {
  const pairs = options.map((one) => (Array.isArray(one) ? one : [one, spaced(one)]));
  if (!pairs.some(([one]) => one === value)) pairs.push([value, value]);
  return h(
    "select",
    { value: onceSettled(value), onChange: ({ target }) => commit(target.value), ...more },
    pairs.map(([one, wording]) => h("option", { value: one }, wording)),
  );
}

/** The user's own names as options, spelt as they are. */
export const named = (names) => names.map((name) => [name, name]);

export function labelled(label, control, ...after) {
  control.props["aria-label"] = label;
  return h("label", { class: "field", key: label }, h("span", {}, label), control, ...after);
}

export const tick = (checked, commit) =>
  h("input", {
    type: "checkbox",
    checked: onceSettled(checked),
    onChange: ({ target }) => commit(target.checked),
  });

/**
 * The controls for the keys of one mapping. `keys` gives its path when an edit's turn comes, since
 * it may have been renamed by then.
 */
export function formOf(data, keys) {
  const put = (values) => edit(() => ({ do: "put", keys: keys(), values }));
  const box =
    (read) =>
    (key, label, more, ...after) => {
      const commit = (text) => put({ [key]: text ? read(text) : null });
      return labelled(label, textBox(shown(data[key]), commit, more), ...after);
    };
  return {
    put,
    /** A number, a time or a list. */
    value: box((typed) => ({ typed })),
    /** A name, or coordinates. */
    name: box((text) => (/^[[{]/.test(text) ? { typed: text } : text)),
    text: box((text) => text),
    word: (key, label, options, blank = "") =>
      labelled(
        label,
        list(shown(data[key]), [["", blank], ...options], (word) => put({ [key]: word || null })),
      ),
    flag: (key, label) =>
      labelled(
        label,
        tick(/^(true|yes|1)$/i.test(data[key]), (isOn) => put({ [key]: isOn || null })),
      ),
  };
}

export const formOfChosen = (chosen, data) => formOf(data, () => [chosen.section, chosen.name]);

export const more = (...children) => h("details", {}, h("summary", {}, "More"), ...children);

export const remarks = (form) => [
  form.text("source", "Source"),
  form.text("note", "Note", { tag: "textarea", rows: 2 }),
];

export function nameField(chosen) {
  const rename = (to) =>
    edit(
      () => ({ do: "rename", section: chosen.section, name: chosen.name, to }),
      () => Object.assign(chosen, { name: to.normalize() }),
    );
  return labelled("Name", textBox(chosen.name, rename, { takesFocus: chosen.isNew }));
}

/** What is chosen, with its controls. It is built afresh for each choice. */
export function inspector(noun, ...children) {
  const remove = button(`Delete ${noun}`, removeChosen, { title: "Delete" });
  return h(
    "section",
    { class: "inspector", key: state.chosen, "aria-label": noun },
    ...children,
    row(remove),
  );
}

/** A button that takes up a tool, or lays it down. */
export function toolButton(text, tool) {
  const { id = text } = tool;
  const isHeld = state.tool?.id === id;
  const take = () => update({ tool: isHeld ? null : { ...tool, id } });
  return button(text, take, { "aria-pressed": isHeld });
}

export const chooser = (chosen, ...children) =>
  button(children, () => choose(chosen), { class: "entry", "aria-current": isChosen(chosen) });

/** A line for each of some entries, with a few faint words about it. */
export function entries(section, names, about = () => "") {
  const line = (name) => chooser({ section, name }, name, " ", h("small", {}, about(name)));
  return h(
    "ul",
    { class: "entries" },
    names.map((name) => h("li", { key: name }, line(name))),
  );
}
