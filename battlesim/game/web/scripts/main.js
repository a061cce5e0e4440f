// The page: a player's headquarters while the battle lasts, and then the truth beside it.

import { Composer } from "./composer.js";
import { Field } from "./field.js";
import { Hindsight } from "./hindsight.js";
import { Papers } from "./papers.js";
import { byId, capital } from "./parts.js";
import { clock, say } from "./replay.js";
import { ask, causeOf, Line } from "./server.js";

const AWAY = "The server does not answer. The game is saved, and goes on here when it is back.";
const SHUT_OUT = "This address no longer opens a game. Ask for the one that the command printed.";

const sheet = await ask("sheet");
const troubles = { connection: "", refusal: "", unsaved: "" };
const line = new Line(show, (answers, refuses) =>
  trouble({ connection: answers ? "" : refuses ? SHUT_OUT : AWAY }),
);

/** What the panels share. `act` gives whether the server agreed. */
export const page = {
  sheet,
  view: null,
  time: (t) => clock(sheet.start, t),
  async act(path, body) {
    trouble({ refusal: "" });
    try {
      await line.change(path, body);
      return true;
    } catch (error) {
      trouble({ refusal: `${capital(causeOf(error))}. Nothing was changed.` });
      return false;
    }
  },
};

function trouble(changes) {
  const text = Object.values(Object.assign(troubles, changes)).find(Boolean) ?? "";
  say(byId("trouble"), text);
  byId("trouble").hidden = !text;
}

function show(view) {
  const before = page.view;
  page.view = view;
  const isPlaying = Boolean(view.commander) && !view.ending;
  byId("game").hidden = !isPlaying;
  byId("hindsight").hidden = isPlaying;
  byId("pace").hidden = !isPlaying || view.waiting;
  byId("waiting").hidden = !view.waiting;
  byId("take-back").hidden = !view.alone || !view.commander;
  byId("take-back").disabled = !view.can_take_back;
  say(byId("aim"), isPlaying ? view.aim : "");
  trouble({ unsaved: view.unsaved ? `The game is not being saved: ${view.unsaved}.` : "" });
  if (isPlaying) {
    page.field ??= new Field(page);
    page.composer ??= new Composer(page);
    page.papers ??= new Papers(page);
    for (const panel of [page.field, page.papers, page.composer]) panel.show(view, before);
  } else {
    say(byId("clock"), page.time(view.now));
    page.hindsight ??= new Hindsight(page);
    page.hindsight.show(view, before);
  }
  // The control that had the focus may just have been hidden.
  if (
    isPlaying &&
    before &&
    view.waiting !== before.waiting &&
    !document.activeElement.offsetParent
  )
    byId(view.waiting ? "stop-waiting" : "news").focus();
}

let isRunning = false;

async function wait(until) {
  if (isRunning || byId("pace").hidden) return;
  isRunning = true;
  document.body.classList.add("running");
  await page.act("wait", { now: page.view.now, ...until });
  document.body.classList.remove("running");
  isRunning = false;
}

byId("news").onclick = () => wait({ for_news: true });
for (const button of document.querySelectorAll("[data-minutes]")) {
  button.onclick = () => wait({ minutes: Number(button.dataset.minutes) });
}
byId("finish").onclick = () => {
  byId("sure").returnValue = "";
  byId("sure").showModal();
};
byId("sure").onclose = () => byId("sure").returnValue && wait({});
byId("stop-waiting").onclick = () => page.act("stop-waiting");
byId("take-back").onclick = () => page.act("take-back");

const KEYS = {
  n: () => wait({ for_news: true }),
  t: () => wait({ minutes: 10 }),
  h: () => wait({ minutes: 60 }),
  u: () => page.view.can_take_back && byId("take-back").click(),
  o: () => byId("to").focus(),
  "+": () => page.field?.zoom(1.5),
  "-": () => page.field?.zoom(0.667),
  m: () => page.field?.sheet.canvas.focus(),
};
document.addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isModified || event.repeat || event.defaultPrevented || byId("sure").open) return;
  if (event.key === "Escape") page.composer?.clear();
  else if (KEYS[event.key] && !event.target.matches("select, textarea")) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

line.watch();
