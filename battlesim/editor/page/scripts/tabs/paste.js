// Rows from a spreadsheet, and which column is which.

import { h } from "../../vendor/preact.module.js";
import { advice, button, labelled, list, row } from "../forms.js";
import { ask, edit, state, update, WORDS } from "../store.js";
import { chosenHeadquarters } from "./forces.js";

const MOST_SHOWN = 12;

async function split({ target: { value: text } }) {
  if (text === state.paste.text) return;
  state.paste.text = text;
  const found = await ask("split", { text }).catch(({ message }) => ({ refusal: message }));
  if (state.paste?.text === text) update({ paste: { text, ...found } });
}

async function add() {
  const { rows, first, columns, delimiter } = state.paste;
  const under = chosenHeadquarters() || null;
  const made = { do: "paste", rows: rows.slice(first), columns, delimiter, under };
  if (await edit(made)) update({ paste: null });
  else update({ paste: { ...state.paste, refusal: state.notice }, notice: null });
}

function preview({ rows, first, columns }) {
  const change = (changes) => update({ paste: { ...state.paste, refusal: null, ...changes } });
  const heading = (column, n) => {
    const mean = (word) =>
      change({
        columns: columns.map((other, i) =>
          i === n ? word || null : other === word ? null : other,
        ),
      });
    return h(
      "th",
      {},
      list(column ?? "", [["", "(pass over)"], ...WORDS.Column], mean, {
        "aria-label": `Column ${n + 1}`,
      }),
    );
  };
  const line = (cells, n) =>
    h(
      "tr",
      { class: n < first ? "heading" : "" },
      columns.map((_, i) => h("td", {}, cells[i])),
    );
  const onInput = ({ target }) => change({ first: Math.max(0, Math.trunc(target.value)) });
  return [
    h(
      "div",
      { class: "scrolled" },
      h("table", {}, h("tr", {}, columns.map(heading)), rows.slice(0, MOST_SHOWN).map(line)),
    ),
    labelled("Rows of headings", h("input", { type: "number", min: 0, value: first, onInput })),
  ];
}

export function pasteDialog() {
  const { paste } = state;
  if (!paste) return null;
  const count = Math.max((paste.rows?.length ?? 0) - paste.first, 0) || 0;
  const [close, under] = [() => update({ paste: null }), chosenHeadquarters()];
  return h(
    "dialog",
    {
      ref: (dialog) => dialog && !dialog.open && queueMicrotask(() => dialog.showModal()),
      onClose: close,
      "aria-label": "Paste rows",
    },
    h("h2", {}, "Paste rows from a spreadsheet"),
    advice(
      "Each needs a name and an arm. A top headquarters has a side, and the others a parent",
      under ? `; with neither, a row goes under ${under}.` : ".",
      " A name that its command already has updates that force.",
    ),
    h("textarea", { rows: 4, wrap: "off", onInput: split, "aria-label": "Rows" }),
    paste.rows?.length > 0 && preview(paste),
    paste.refusal && h("p", { role: "alert" }, paste.refusal),
    row(
      button(`Add ${count} ${count === 1 ? "force" : "forces"}`, add, {
        class: "main",
        disabled: !count,
      }),
      button("Cancel", close),
    ),
  );
}
