// The Forces tab: the order of battle as a tree.

import { spaced } from "../../../../report/replay/scripts/words.js";
import { h } from "../../vendor/preact.module.js";
import {
  advice,
  button,
  chooser,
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
  tick,
  toolButton,
} from "../forms.js";
import {
  addEntry,
  commandOf,
  edit,
  entryOf,
  forceNamed,
  mapping,
  namesIn,
  state,
  update,
  WORDS,
} from "../store.js";
import { staffFields } from "./battle.js";

const folded = new Set();
const USUAL = { men: 2000, guns: 8 };

/** The headquarters that something new goes under: the chosen one, or the chosen unit's. */
export function chosenHeadquarters() {
  const force = state.chosen?.section === "forces" && forceNamed(state.chosen.name);
  return force && (force.arm === "hq" ? force.name : force.parent);
}

/** Put a force under a headquarters, or at the top of a side. */
function attach(name, { parent = null, side = null }) {
  if (commandOf(name).includes(parent)) return;
  edit({ do: "put", keys: ["forces", name], values: { parent, side } });
}

const dropTarget = (where) => ({
  onDragOver: (event) => event.preventDefault(),
  onDrop: (event) => {
    event.preventDefault();
    const name = event.dataTransfer.getData("text/x-force");
    if (name) attach(name, where);
  },
});

function branch(force) {
  const { name, arm, at } = force;
  const below = state.view.forces.filter(({ parent }) => parent === name);
  const { men, guns } = mapping(state.view.data.forces[name]);
  const holdsChosen =
    state.chosen?.section === "forces" && commandOf(name).slice(1).includes(state.chosen.name);
  const isOpen = !folded.has(name) || holdsChosen;
  const fold = () => {
    if (isOpen) folded.add(name);
    else folded.delete(name);
    update(holdsChosen ? { chosen: null } : {});
  };
  const about = [
    men && shown(men),
    arm !== "hq" && spaced(arm),
    guns && `${shown(guns)} guns`,
    !at && "not placed",
  ];
  const line = h(
    "div",
    {
      class: `force ${arm}`,
      draggable: true,
      onDragStart: ({ dataTransfer }) => dataTransfer.setData("text/x-force", name),
      ...(arm === "hq" && dropTarget({ parent: name })),
    },
    below.length > 0 &&
      button(isOpen ? "▾" : "▸", fold, {
        class: "fold",
        "aria-expanded": isOpen,
        "aria-label": `Troops of ${name}`,
      }),
    chooser(
      { section: "forces", name },
      name,
      " ",
      h("small", {}, about.filter(Boolean).join(" · ")),
    ),
  );
  return h("li", { key: name }, line, isOpen && below.length > 0 && h("ul", {}, below.map(branch)));
}

function tree() {
  const [{ forces, colours }, sides] = [state.view, namesIn("sides")];
  const tops = forces.filter(({ parent }) => !parent);
  const army = (side) => [
    h(
      "h2",
      { style: { color: colours[side] }, ...dropTarget({ side }) },
      side,
      button(
        "Add a commander",
        () => addEntry("forces", `${side} commander`, { side, arm: "hq" }),
        { "aria-label": `Add a commander of ${side}` },
      ),
    ),
    h("ul", {}, tops.filter((top) => top.side === side).map(branch)),
  ];
  const strays = tops.filter(({ side }) => !sides.includes(side));
  return h(
    "div",
    { class: "scrolled tree" },
    sides.map(army),
    strays.length > 0 && [h("h2", {}, "Of no side"), h("ul", {}, strays.map(branch))],
  );
}

function forceForm(chosen) {
  const [force, data] = [forceNamed(chosen.name), entryOf(chosen)];
  const form = formOfChosen(chosen, data);
  const isStaff = force.arm === "hq";
  const chiefs = state.view.forces.filter(
    ({ name, arm }) => arm === "hq" && !commandOf(force.name).includes(name),
  );
  const rearm = (arm) => {
    const becomesGuns = arm.endsWith("artillery") && !data.guns;
    const lacksMen = !arm.endsWith("artillery") && !data.men;
    form.put({
      arm,
      ...(becomesGuns && { guns: USUAL.guns, men: null }),
      ...(lacksMen && { men: USUAL.men }),
    });
  };
  const place = toolButton("Place", {
    hint: `Click where ${force.name} stands.`,
    pick: (point, board) => board.move(chosen.name, point),
  });
  return inspector(
    "force",
    nameField(chosen),
    labelled(
      "Under",
      list(
        force.parent ?? "",
        [["", "nobody"], ...named(chiefs.map(({ name }) => name))],
        (parent) => attach(chosen.name, parent ? { parent } : { side: force.side }),
      ),
    ),
    !isStaff && [
      labelled("Arm", list(force.arm, WORDS.Arm.slice(1), rearm)),
      form.value("men", "Men"),
      form.value("guns", "Guns"),
      form.word("quality", "Quality", WORDS.Quality, "(average)"),
    ],
    form.word("leader", "Leader", WORDS.Leader, "(average)"),
    form.name("at", "Position", { list: "places", placeholder: "near its commander" }, place),
    more(
      form.value("facing", "Facing", { placeholder: "toward the enemy" }),
      form.value("arrives", "Arrives", { placeholder: "at the start" }),
      form.word("fatigue", "Fatigue", WORDS.Fatigue),
      form.value("turnout", "Turnout", { placeholder: "100%" }),
      form.value("effectiveness", "Effectiveness", { placeholder: "1" }),
      form.text("contingent", "Contingent"),
      isStaff
        ? [
            staffFields(form),
            form.flag("decisive", "Decisive"),
            form.value("stays_until", "Stays until"),
            form.value("sector", "Sector", { placeholder: "{at: Mill, within: 2 km}" }),
          ]
        : [
            form.word("formation", "Formation", WORDS.Formation),
            form.value("horse", "Of them, horse"),
            form.value("traits", "Traits"),
          ],
      remarks(form),
    ),
  );
}

export function forcesTab() {
  const parent = chosenHeadquarters();
  const adding = (text, name, values) =>
    button(text, () => addEntry("forces", name, { parent, ...values }), {
      disabled: !parent,
      title: parent ? `Under ${parent}` : "Choose a headquarters first",
    });
  return [
    row(
      button("Paste rows", () => update({ paste: {} })),
      adding("Add a unit", "Brigade", { arm: "infantry", men: USUAL.men }),
      adding("Add a command", "Division", { arm: "hq" }),
    ),
    h(
      "label",
      {},
      tick(!state.movesAlone, (isOn) => update({ movesAlone: !isOn })),
      " A commander moves and turns with his troops",
    ),
    state.view.forces.some((force) => force.is_locked) &&
      advice(
        "These forces are in a workbook, or outside the folder, which the editor never rewrites. ",
        button("Copy them to a table", () => edit({ do: "copy_forces" })),
      ),
    tree(),
    state.chosen?.section === "forces" && forceForm(state.chosen),
  ];
}
