// When each order is written and arrives, in one battle that is fought behind the scenes.

import { clock, HOUR, MINUTE } from "../../../report/replay/scripts/words.js";
import { h } from "../vendor/preact.module.js";
import { advice, chooser } from "./forms.js";
import { ask, edit, namesIn, state, update } from "./store.js";
import { hasErrors } from "./trials.js";

const PAUSE = 700; // Milliseconds without an edit.
const STEP = 5 * MINUTE;
const MOST_HOURS = 9;
const FATES = {
  lost: "goes astray",
  captured: "its rider is taken",
  superseded: "overtaken",
  unheeded: "not heeded",
  "under way": "the battle ends first",
};
let isAsking = false;
let [asked, timer] = [];

const wanted = () => `${state.view.version} ${state.seed}`;
const isShown = () => state.tab === "Orders" && namesIn("orders").length > 0;

export function keepTiming() {
  clearTimeout(timer);
  if (isAsking || asked === wanted() || state.waiting || !isShown() || hasErrors()) return;
  timer = setTimeout(async () => {
    [isAsking, asked] = [true, wanted()];
    const found = await ask("times", { seed: state.seed }).catch(() => null);
    isAsking = false;
    update(found ? { times: { ...found, of: asked } } : {});
  }, PAUSE);
}

function story({ standing, written, left, arrived, fate }, at) {
  if (standing) return "held from the start";
  if (written === null) return "never written in this battle";
  const parts = [
    `written ${at(written)}`,
    left !== null && `leaves ${at(left)}`,
    arrived !== null && `arrives ${at(arrived)}`,
    FATES[fate],
  ];
  return parts.filter(Boolean).join(", ");
}

function chart({ start, duration, ended, orders }) {
  const at = (t) => clock(start, t);
  const first = Math.floor(Math.min(0, ...orders.map(({ sent }) => sent ?? 0)) / STEP) * STEP;
  const across = (t) => `${(100 * (t - first)) / (duration - first)}%`;
  const stretch = (kind, from, to) =>
    from !== null &&
    h("i", { class: kind, style: { left: across(from), width: across(first + to - from) } });
  const every = Math.ceil((duration - first) / HOUR / MOST_HOURS) * HOUR;
  const hours = [];
  for (let t = Math.ceil((start + first) / every) * every - start; t <= duration; t += every)
    hours.push(t);

  const line = (order) => {
    const { name, sent, written, left, arrived, fate, begins } = order;
    const slider = h("input", {
      type: "range",
      "aria-label": `When ${name} is sent`,
      min: first,
      max: duration,
      step: STEP,
      key: sent,
      defaultValue: sent ?? written ?? 0,
      class: sent === null ? "unset" : "",
      onInput: ({ target }) => {
        target.closest("li").lastChild.textContent = `to be sent at ${at(Number(target.value))}`;
      },
      onChange: ({ target }) =>
        edit({ do: "put", keys: ["orders", name], values: { sent: at(Number(target.value)) } }),
    });
    const isCarried = fate !== null;
    return h(
      "li",
      { key: name },
      chooser({ section: "orders", name }, name),
      h(
        "div",
        { class: "track" },
        isCarried && stretch("desk", written, left ?? ended),
        isCarried && stretch(arrived === null ? "ride lost" : "ride", left, arrived ?? ended),
        begins !== null &&
          h("i", {
            class: "begins",
            style: { left: across(begins) },
            title: `Not before ${at(begins)}`,
          }),
        slider,
      ),
      h("small", { key: state.times.of }, story(order, at)),
    );
  };
  const listed = namesIn("orders").flatMap((name) => orders.find((one) => one.name === name) ?? []);
  const scale = hours.map((t) => h("time", { style: { left: across(t) } }, at(t)));
  return h(
    "ol",
    {},
    h(
      "li",
      { class: "hours" },
      h("small", {}, `In the battle of seed ${state.seed}`),
      h("div", { class: "track" }, scale),
      h(
        "small",
        {},
        h("i", { class: "desk" }),
        " at the desk ",
        h("i", { class: "ride" }),
        " on the road ",
        h("i", { class: "begins" }),
        " not before",
      ),
    ),
    listed.map(line),
  );
}

export function timeline() {
  if (!isShown()) return null;
  const { times } = state;
  const waiting = hasErrors()
    ? "The orders can be timed once the errors are mended."
    : "Timing the orders…";
  return h(
    "section",
    { "aria-label": "Timeline", "aria-busy": times?.of !== wanted() },
    times && !hasErrors() ? chart(times) : advice(waiting),
  );
}
