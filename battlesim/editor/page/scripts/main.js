// Puts the page together, and draws it again at every change.

import { h, render } from "../vendor/preact.module.js";
import { bar, listenToKeys } from "./bar.js";
import { advice, button } from "./forms.js";
import { Board } from "./map/board.js";
import { keepChecking, problemList } from "./problems.js";
import { ScanPanel } from "./scan.js";
import { load, namesIn, onUpdate, state, update } from "./store.js";
import { aimsTab } from "./tabs/aims.js";
import { battleTab } from "./tabs/battle.js";
import { forcesTab } from "./tabs/forces.js";
import { groundTab } from "./tabs/ground.js";
import { ordersTab } from "./tabs/orders.js";
import { pasteDialog } from "./tabs/paste.js";
import { whatIfsTab } from "./tabs/what-ifs.js";
import { keepTiming, timeline } from "./timeline.js";

const TABS = {
  Map: groundTab,
  Forces: forcesTab,
  Orders: ordersTab,
  Aims: aimsTab,
  "What-ifs": whatIfsTab,
  Battle: battleTab,
};

function side() {
  const tab = (name) =>
    button(name, () => update({ tab: name, chosen: null, tool: null }), {
      role: "tab",
      "aria-selected": name === state.tab,
    });
  return [
    h("div", { role: "tablist" }, Object.keys(TABS).map(tab)),
    h("div", { role: "tabpanel", key: state.tab }, TABS[state.tab]()),
  ];
}

/** The names that a box offers as it is typed in. */
function suggestions() {
  const [places, forces] = [Object.keys(state.view.places), namesIn("forces")];
  const lists = { places, forces, targets: [...places, ...forces] };
  const option = (value) => h("option", { value });
  return Object.entries(lists).map(([id, names]) => h("datalist", { id }, names.map(option)));
}

const PARTS = {
  bar,
  side,
  timeline,
  problems: problemList,
  hint: () => state.tool && advice(state.tool.hint, " Esc cancels."),
  dialogs: () => [suggestions(), pasteDialog()],
};

export const board = new Board(document.getElementById("map"));
const scanPanel = new ScanPanel(board);

let listed;

/** What has just been chosen is scrolled to, in each list that has it. */
function showChosen() {
  if (listed === state.chosen) return;
  listed = state.chosen;
  for (const entry of document.querySelectorAll('[aria-current="true"]')) {
    entry.scrollIntoView({ block: "nearest" });
  }
}

onUpdate(() => {
  for (const [id, part] of Object.entries(PARTS)) render(part(), document.getElementById(id));
  showChosen();
  scanPanel.draw();
  board.draw();
  keepChecking();
  keepTiming();
  document.title = `${state.view.unsaved.length ? "• " : ""}${state.view.data.name ?? "battlesim"}`;
  document.body.ariaBusy = state.waiting > 0;
});
listenToKeys();
await load();
if (!state.view) document.body.textContent = state.notice;
