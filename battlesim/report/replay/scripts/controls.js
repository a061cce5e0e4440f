// The clock's controls, and the keyboard.

import { say } from "./dom.js";
import { optionsOf } from "./panel.js";
import { clock, dateOf, dayOf, MINUTE, TURN } from "./words.js";

const PAN = 80; // Pixels.
const control = (id) => document.getElementById(id);

/** Wire the controls up. Returns what brings them into line with the state. */
export function connect({ day: [first, last], state, change }, panels) {
  const [scrub, eyes, speed, truth, date] = ["scrub", "eyes", "speed", "truth", "date"].map(
    control,
  );
  const forces = new Map(panels.flatMap(({ battle }) => battle.forceList).map((f) => [f.name, f]));
  const commanders = [...forces.values()].filter((force) => force.hq);
  eyes.append(...optionsOf(panels[0].battle.sides, commanders));
  Object.assign(scrub, { min: 0, max: last - first });
  // The clock keeps room for its longest time, or it would move the slider under the pointer.
  control("clock").dataset.longest = clock(0, last);

  const play = () => change({ playing: !state.playing, at: state.at >= last ? first : state.at });
  const go = (at) => change({ at, playing: false });
  const step = (way, size = TURN) => {
    const steps = (way > 0 ? Math.floor : Math.ceil)((state.at - first) / size) + way;
    go(first + steps * size);
  };
  const toEvent = (way) => {
    const moments = panels.flatMap(({ account }) => account.moments);
    const ahead = moments.filter((at) => at >= first && (at - state.at) * way > 0);
    go(way > 0 ? Math.min(last, ...ahead) : Math.max(first, ...ahead));
  };
  const turn = (list, way) => {
    list.selectedIndex = (list.selectedIndex + way + list.length) % list.length;
    list.onchange();
  };
  const look = (move) => change({ camera: move(panels[0].sheet.view) });
  control("play").onclick = play;
  control("back").onclick = () => step(-1);
  control("on").onclick = () => step(1);
  control("earlier").onclick = () => toEvent(-1);
  control("later").onclick = () => toEvent(1);
  if (control("parting")) {
    const at = Math.max(first, panels[0].battle.start + Number(control("parting").dataset.t));
    control("parting").onclick = () => go(at);
    control("parting-mark").style.setProperty("--share", (at - first) / (last - first));
  }
  for (const mark of document.querySelectorAll(".recorded")) {
    const at = panels[0].battle.start + Number(mark.dataset.t);
    mark.onclick = () => go(at);
    mark.style.setProperty("--share", (at - first) / (last - first));
  }
  scrub.oninput = () => change({ at: first + Number(scrub.value) });
  eyes.onchange = () => change({ eyes: eyes.value || null });
  truth.onchange = () => change({ truth: truth.checked });
  control("bare").onchange = ({ target }) => change({ bare: target.checked });
  speed.onchange = () => change({ speed: speed.value * MINUTE });
  speed.onchange();

  const keys = {
    " ": play,
    ArrowLeft: ({ shiftKey }) => step(-1, shiftKey ? MINUTE : TURN),
    ArrowRight: ({ shiftKey }) => step(1, shiftKey ? MINUTE : TURN),
    n: () => toEvent(1),
    p: () => toEvent(-1),
    // These two are what a presenter's clicker sends.
    PageDown: () => toEvent(1),
    PageUp: () => toEvent(-1),
    f: () => panels[0].finder.focus(),
    Home: () => go(first),
    End: () => go(last),
    "[": () => speed.selectedIndex > 0 && turn(speed, -1),
    "]": () => speed.selectedIndex < speed.length - 1 && turn(speed, 1),
    e: () => turn(eyes, 1),
    E: () => turn(eyes, -1),
    "+": () => look((view) => view.zoomed(1.5)),
    "=": () => look((view) => view.zoomed(1.5)),
    "-": () => look((view) => view.zoomed(1 / 1.5)),
    0: () => change({ camera: null, wide: false }),
    9: () => change({ camera: null, wide: true }),
    w: () => look((view) => view.dragged(0, PAN)),
    a: () => look((view) => view.dragged(PAN, 0)),
    s: () => look((view) => view.dragged(0, -PAN)),
    d: () => look((view) => view.dragged(-PAN, 0)),
    m: () => change({ bare: !state.bare }),
    Escape: () => change({ force: null, message: null }),
  };
  listen(keys);

  return () => {
    const time = clock(0, state.at);
    say(control("clock"), time);
    if (date) say(date, dateOf(date.dataset.first, dayOf(0, state.at)));
    say(control("play"), state.playing ? "Pause" : "Play");
    scrub.value = state.at - first;
    scrub.setAttribute("aria-valuetext", time);
    const whose = forces.get(state.eyes)?.hq ? state.eyes : "";
    if (eyes.value !== whose) eyes.value = whose;
    truth.checked = state.truth;
    control("bare").checked = state.bare;
    showMapAlone(state.bare);
    document.body.classList.toggle("believed", Boolean(whose));
    document.body.classList.toggle("outlined", Boolean(whose) && state.truth);
    control("both").hidden = !whose;
  };
}

let focusBeforeMapAlone;

/** A control that is hidden loses the focus, so it is given back when the control is. */
function showMapAlone(isAlone) {
  const { body, activeElement } = document;
  if (isAlone === body.classList.contains("bare")) return;
  body.classList.toggle("bare", isAlone);
  if (isAlone) focusBeforeMapAlone = activeElement;
  else if (activeElement === body) focusBeforeMapAlone?.focus({ preventScroll: true });
}

/** The page's keys work wherever the focus is. A list keeps ↑, ↓ and Enter, which are not among them. */
function listen(keys) {
  // Space presses a control only for a reader who has come to it by Tab.
  let tabbed = false;
  const presses = ({ key, target }) =>
    key === " " && tabbed && target.matches("button:not(.account *), summary, [type=checkbox]");
  document.addEventListener("pointerdown", () => {
    tabbed = false;
  });
  document.addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (modified || !keys[event.key] || presses(event)) return;
    event.preventDefault();
    keys[event.key](event);
  });
  // Firefox clicks a button as the space bar comes up.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && !presses(event)) event.preventDefault();
  });
}
