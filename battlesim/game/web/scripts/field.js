// The player's map: the replay's sheet, drawn from his beliefs, with his orders marked over it.

import { drawMarks, drawSmoke } from "./marks.js";
import { battleOf, byId, eachFrame, steerByKeys } from "./parts.js";
import {
  boundsOf,
  clamp,
  distance,
  html,
  legendOf,
  MINUTE,
  overlap,
  penFor,
  placed,
  Sheet,
  say,
} from "./replay.js";

const AT_HAND = 5500; // Metres from him within which the camera first takes everything in.
const MARGIN = 350; // Metres.
const PLAYS_IN = [350, 1600]; // The least and the most milliseconds that a run of the clock takes.
const A_MINUTE = 25; // Milliseconds.
const SNAPS = { objective: 15, other: 11 }; // Pixels within which a click means a named place.
const LONG = ["road", "track", "river", "stream"];

const NEVER_SHOWN = ["report", "fire", "assault", "melee", "forced move"];

/** The replay's legend, as far as it holds for a general's own map. */
function keyTo(battle) {
  const canvas = html("canvas", { "aria-hidden": true });
  const pen = penFor(canvas, 30, 17);
  placed(pen, [15, 17], 0, () => drawSmoke(pen, 18, 0));
  const entries = legendOf([battle]).filter((entry) => !NEVER_SHOWN.includes(entry.textContent));
  return [...entries, html("li", {}, canvas, "in action")];
}

export class Field {
  state = { camera: null, wide: false };
  framing = {};
  #run;

  constructor(page) {
    this.page = page;
    this.redraw = eachFrame((now) => this.#draw(now));
    const change = (changes) => {
      Object.assign(this.state, changes);
      if ("wide" in changes) this.#frame();
      this.redraw();
    };
    const click = (picked, pixel) => page.composer.pointAt(this.#meaning(picked?.force, pixel));
    const element = byId("chart");
    const battle = battleOf(page.sheet.colours, [page.sheet, page.view.chart]);
    this.sheet = new Sheet(element, battle, this.framing, { state: this.state, change, click });
    this.marks = element.querySelector(".marks");
    /** The named places that an order may go to. */
    this.places = this.sheet.places.filter(({ feature }) => !LONG.includes(feature?.feature));
    this.#listen(change, click);
    new ResizeObserver(this.redraw).observe(element);
  }

  #listen(change, click) {
    const { canvas } = this.sheet;
    steerByKeys(this.sheet, change);
    for (const event of ["focus", "blur"]) canvas.addEventListener(event, this.redraw);
    canvas.addEventListener("keydown", ({ key }) => {
      const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
      if (key === "Enter") click(this.sheet.pick(middle), middle);
    });
  }

  show(view, before) {
    const { page, sheet } = this;
    sheet.update(battleOf(page.sheet.colours, [page.sheet, view.chart]));
    document.querySelector(".legend").replaceChildren(...keyTo(sheet.battle));
    if (view.now !== before?.now) this.noted = null;
    if (!this.framing.bounds || this.#hasLeftTheFrame()) this.#frame();
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (before && view.now > before.now && !isCalm) {
      const takes = clamp(((view.now - before.now) / MINUTE) * A_MINUTE, ...PLAYS_IN);
      this.#run = { from: before.now, began: performance.now(), takes };
    } else if (view.now !== before?.now) this.#run = null;
    this.redraw();
  }

  zoom(factor) {
    this.state.camera = this.sheet.view.zoomed(factor);
    this.redraw();
  }

  /** Bring some points into the picture. */
  reveal(points) {
    this.state.camera = this.sheet.showing(points);
    this.redraw();
  }

  /** Ring a point that a paper speaks of. */
  point(at) {
    this.noted = at;
    this.reveal([at]);
    byId("chart").scrollIntoView({ block: "nearest" });
  }

  /** Where he believes a place, a force or a point to be, if he has any idea. */
  locate(target) {
    if (!target || Array.isArray(target)) return target;
    const { forces, enemies, friends } = this.page.view;
    const known = [...forces, ...enemies, ...friends].find(({ name }) => name === target);
    return (known ?? this.sheet.places.find(({ text }) => text === target))?.at;
  }

  get headquarters() {
    const { x, y } = this.sheet.battle.forces.get(this.page.view.commander).moves.at(-1);
    return [x, y];
  }

  #hasLeftTheFrame() {
    const [[x, y], [west, south, east, north]] = [this.headquarters, this.framing.bounds];
    return x < west || x > east || y < south || y > north;
  }

  #frame() {
    const { forces, enemies } = this.page.view;
    const own = this.headquarters;
    const objectives = this.places.filter(({ holders }) => holders);
    const all = [...forces.filter(({ hq }) => !hq), ...enemies, ...objectives].map(({ at }) => at);
    const near = all.filter((at) => distance(at, own) <= AT_HAND);
    // A general who is still far from his army is shown where it is.
    const points = this.state.wide || near.length < all.length / 4 ? all : near;
    const [west, south, east, north] = boundsOf([own, ...points]);
    this.framing.bounds = [west - MARGIN, south - MARGIN, east + MARGIN, north + MARGIN];
  }

  /** What a click may mean: a force, a named place, and in any case a point. Names count too. */
  #meaning(picked, pixel) {
    const { view, lettering, battle } = this.sheet;
    const label = !picked && lettering.set.find(({ box }) => overlap(box, [...pixel, ...pixel]));
    const off = (place) =>
      place.text === label?.text ? 0 : distance(view.toScreen(place.at), pixel);
    const [place] = this.places
      .filter((one) => off(one) <= (one.holders ? SNAPS.objective : SNAPS.other))
      .sort((a, b) => Boolean(b.holders) - Boolean(a.holders) || off(a) - off(b));
    const force = picked ?? battle.forces.get(label?.text)?.name;
    return { force, place, at: view.toGround(pixel).map(Math.round) };
  }

  #draw(now) {
    const { page, sheet } = this;
    if (byId("game").hidden) return;
    const share = this.#run ? clamp((now - this.#run.began) / this.#run.takes, 0, 1) : 1;
    const t = share < 1 ? this.#run.from + (page.view.now - this.#run.from) * share : page.view.now;
    const { forces } = sheet.battle;
    sheet.draw({
      t,
      commander: forces.get(page.view.commander),
      force: forces.get(page.composer.chosen),
    });
    drawMarks(this.marks, this, t);
    say(byId("clock"), page.time(t));
    if (share < 1) this.redraw();
    else document.body.dataset.shown = t;
  }
}
