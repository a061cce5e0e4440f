// The page's one state. The server owns the battle: every change goes there, and comes back as a view.

export const WORDS = JSON.parse(document.getElementById("words").textContent);

export const state = {
  view: null,
  ground: [],
  tab: "Map",
  /** `{section, name}` of an entry, or `{section: "map", layer, index}` of a feature. */
  chosen: null,
  /** What the next clicks on the map are for. See map/tools.js. */
  tool: null,
  notice: null,
  waiting: 0,
  seed: 0,
};

const listeners = [];
export const onUpdate = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  if (state.view) for (const listener of listeners) listener();
}

/** GET, or POST a `body`. A refusal is thrown, with its causes as the message. */
export async function ask(address, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(address, request).catch(() => {
    throw new Error("The editor has stopped. Start it again with: battlesim edit");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.problems?.join("\n") ?? "That failed; the terminal says why.");
}

async function accept(view, then) {
  const isSameMap = view.ground === state.view?.ground;
  const ground = isSameMap ? state.ground : (await ask("ground")).records;
  Object.assign(state, { view, ground });
  then?.(view);
  if (state.chosen && entryOf(state.chosen) === undefined) state.chosen = null;
}

let queue = Promise.resolve();

/** Requests go one at a time, so that each is made on the view that the last has left. */
function inTurn(request, then) {
  update({ waiting: state.waiting + 1 });
  queue = queue.then(async () => {
    let notice = null;
    try {
      await accept(await request(), then);
    } catch (error) {
      notice = error.message;
      await ask("view").then(accept, () => {});
    }
    update({ notice, waiting: state.waiting - 1 });
    return !notice;
  });
  return queue;
}

export const load = () => inTurn(() => ask("view"));

/** `undo`, `redo`, `save` or `reopen`. */
export const command = (name) => inTurn(() => ask(name, {}));

/** Settles once all that has been asked for is done. */
export const settled = () => queue;

/** `made` is an edit, or a function that makes it when its turn comes. `then` is given the view. */
export function edit(made, then) {
  const request = () =>
    ask(`edit?version=${state.view.version}`, { edit: typeof made === "function" ? made() : made });
  return inTurn(request, then);
}

export const addScan = (file, then) =>
  inTurn(() => ask(`scan?version=${state.view.version}`, file), then);

const isMapping = (value) => value && typeof value === "object" && !Array.isArray(value);

/** A value of the scenario as a mapping, whatever has been written in its place. */
export const mapping = (value) => (isMapping(value) ? value : {});
export const namesIn = (section) => Object.keys(mapping(state.view.data[section]));
export const forceNamed = (name) => state.view.forces.find((force) => force.name === name);

/** The feature, or what is written for the entry; undefined if it is gone. */
export function entryOf({ section, name, layer, index }) {
  if (section === "map") {
    return state.view.features.find((one) => one.layer === layer && one.index === index);
  }
  return namesIn(section).includes(name) ? mapping(state.view.data[section][name]) : undefined;
}

export const isChosen = (one) =>
  Object.entries(one).every(([key, value]) => state.chosen?.[key] === value);

const TABS = {
  map: "Map",
  places: "Map",
  forces: "Forces",
  orders: "Orders",
  variants: "What-ifs",
  sides: "Battle",
};

export function choose(chosen) {
  update({ chosen, tool: null, tab: chosen ? (TABS[chosen.section] ?? "Aims") : state.tab });
}

/** A force and all that is under it, by name. */
export function commandOf(name) {
  const below = state.view.forces.filter(({ parent }) => parent === name);
  return [name, ...below.flatMap((force) => commandOf(force.name))];
}

/** Add an entry under the first free name like `wanted`, and choose it for naming. */
export function addEntry(section, wanted, value) {
  let name = wanted;
  const made = () => {
    for (let n = 2; namesIn(section).includes(name); n++) name = `${wanted} ${n}`;
    return { do: "put", keys: [section], values: { [name]: value } };
  };
  return edit(made, () => choose({ section, name, isNew: true }));
}

export function removeChosen() {
  const { section, name, layer, index } = state.chosen;
  const made = section === "map" ? { do: "erase", layer, index } : { do: "remove", section, name };
  edit(made, () => update({ chosen: null }));
}
