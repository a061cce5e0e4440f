// The page's one state, and the loop that draws it.

import { unpack } from "./battle.js";
import { connect } from "./controls.js";
import { Panel } from "./panel.js";
import { readAddress, writeAddress } from "./view/address.js";
import { Framing } from "./view/framing.js";
import { clamp } from "./view/geometry.js";

const ADDRESS_EVERY = 400; // Milliseconds. Browsers refuse an address that changes much oftener.
const LONGEST_FRAME = 250; // So that play does not leap on return from another tab.

const battles = await unpack(document.getElementById("battles").textContent);
const day = [
  Math.min(...battles.map(({ start }) => start)),
  Math.max(...battles.map(({ start, end }) => start + end)),
];
const framing = new Framing(battles, day);

/** `at` is seconds after midnight, so that two battles that start apart share one clock. */
const state = { playing: false, ...readAddress(day[0]) };
let frame;
let addressing;
let lastDrawn;

function change(changes) {
  Object.assign(state, changes);
  state.at = clamp(state.at, ...day);
  if (!frame) frame = requestAnimationFrame(draw);
  if (addressing) return;
  addressing = setTimeout(() => {
    addressing = undefined;
    writeAddress(day[0], state);
  }, ADDRESS_EVERY);
}

function draw(now) {
  frame = undefined;
  if (state.playing) {
    const passed = Math.min(now - (lastDrawn ?? now), LONGEST_FRAME) / 1000;
    const at = state.at + passed * state.speed;
    change({ at, playing: at < day[1] });
  }
  lastDrawn = state.playing ? now : undefined;
  const framed = framing.follow(state, now);
  showControls();
  for (const panel of panels) panel.draw(state);
  if (framed) document.body.dataset.shown = state.at - day[0];
  else change({});
}

const page = { battles, day, framing, state, change };
const sections = document.querySelectorAll(".battle");
export const panels = battles.map((battle, i) => new Panel(sections[i], battle, page));
const showControls = connect(page, panels);

window.addEventListener("hashchange", () => change(readAddress(day[0])));
new ResizeObserver(() => change({})).observe(document.querySelector(".sheet"));
