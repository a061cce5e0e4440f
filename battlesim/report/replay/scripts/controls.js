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

  const play = () => change({ playing: !state.playing, at: state.at >= last ? first : state.at });
  const go = (at) => change({ at, playing: false });
  const step = (way, size = TURN) => {
    const steps = (way > 0 ? Math.floor : Math.ceil)((state.at - first) / size) + way;
    go(first + steps * size);
  };
  const turn = (list, way) => {
    list.selectedIndex = (list.selectedIndex + way + list.length) % list.length;
    list.onchange();
  };
  const look = (move) => change({ camera: move(panels[0].sheet.view) });
  control("play").onclick = play;
  control("back").onclick = () => step(-1);
  control("on").onclick = () => step(1);
  scrub.oninput = () => change({ at: first + Number(scrub.value) });
  eyes.onchange = () => change({ eyes: eyes.value || null });
  truth.onchange = () => change({ truth: truth.checked });
  control("bare").onchange = ({ target }) => document.body.classList.toggle("bare", target.checked);
  speed.onchange = () => change({ speed: speed.value * MINUTE });
  speed.onchange();

  const keys = {
    " ": play,
    ArrowLeft: ({ shiftKey }) => step(-1, shiftKey ? MINUTE : TURN),
    ArrowRight: ({ shiftKey }) => step(1, shiftKey ? MINUTE : TURN),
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
    m: () => control("bare").click(),
    Escape: () => change({ force: null, message: null }),
  };
  document.addEventListener("keydown", (event) => {
    // A list keeps its own keys, and a button its space bar.
    const theirs = event.key === " " ? "select, button, summary, [type=checkbox]" : "select";
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (modified || !keys[event.key] || event.target.matches(theirs)) return;
    event.preventDefault();
    keys[event.key](event);
  });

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
    control("both").hidden = !whose;
  };
}
