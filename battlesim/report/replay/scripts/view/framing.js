// What the camera shows until the reader moves it: the fighting, in a few long takes.

import { TURN } from "../words.js";
import { inAction, troopsAt } from "./action.js";
import { LEAST_METRES } from "./camera.js";
import { boundsOf, mix } from "./geometry.js";

const SLACK = 1.45; // A take may be this much wider than its tightest turn needs.
const [LEAST_TURNS, YOUNG_SLACK] = [6, 2]; // And this much, until it has lasted so long.
const CLOSEST = 3500; // Metres of ground that a close take shows, at least.
const WORTH_CLOSING = 1.6; // It must be this much closer than the whole field.
const GLIDE = 160; // Milliseconds in which the camera goes most of the way to a new take.

/** How much ground some bounds need, on a map half as wide again as it is high. */
const reachOf = ([west, south, east, north]) =>
  Math.max((east - west) / 1.5, north - south, LEAST_METRES);

/** What must be in the picture at `t`: all the troops and objectives, or else the `close` action. */
function pointsAt(battle, t, close) {
  const troops = troopsAt(battle, Math.max(t, 0));
  const objectives = battle.all("place").filter((place) => place.points !== null);
  const all = [...troops.map(({ at }) => at), ...objectives.map(({ x, y }) => [x, y])];
  const action = close ? inAction(battle, troops, t).map(({ at }) => at) : [];
  if (!action.length) return all;
  const [west, south, east, north] = boundsOf(action);
  const [x, y, half] = [(west + east) / 2, (south + north) / 2, CLOSEST / 2];
  action.push([x - half, y - half], [x + half, y + half]);
  return reachOf(boundsOf(action)) * WORTH_CLOSING < reachOf(boundsOf(all)) ? action : all;
}

/** A list of takes, each with its `bounds` and the moment `until` which it lasts. */
function takesOf(battles, [first, last], close) {
  const takes = [];
  let before = [];
  for (let at = first; at < last + TURN; at += TURN) {
    const now = battles.flatMap((battle) => pointsAt(battle, at - battle.start, close));
    const points = [...before, ...now];
    if (points.length) extend(takes, at, boundsOf(points));
    before = now;
  }
  if (!takes.length) extend(takes, last, [0, 0, 0, 0]);
  return takes;
}

function extend(takes, until, bounds) {
  const take = takes.at(-1);
  const both = take && boundsOf([take.bounds, bounds].flatMap((b) => [b.slice(0, 2), b.slice(2)]));
  const tightest = Math.min(reachOf(bounds), take?.tightest ?? Infinity);
  const slack = take?.turns < LEAST_TURNS ? YOUNG_SLACK : SLACK;
  if (take && reachOf(both) <= slack * tightest) {
    Object.assign(take, { until, bounds: both, tightest, turns: take.turns + 1 });
  } else takes.push({ until, bounds, tightest: reachOf(bounds), turns: 1 });
}

export class Framing {
  #close;
  #wide;
  #drawn;

  constructor(battles, day) {
    [this.#close, this.#wide] = [true, false].map((close) => takesOf(battles, day, close));
  }

  /** Glide toward the take for the moment `at`. False until it has got there. */
  follow({ at, wide }, now) {
    const takes = wide ? this.#wide : this.#close;
    const { bounds } = takes.find(({ until }) => at <= until) ?? takes.at(-1);
    const share = 1 - Math.exp(-(now - (this.#drawn ?? now - 16)) / GLIDE);
    const nearer = (this.bounds ?? bounds).map((side, i) => mix(side, bounds[i], share));
    const there = nearer.every((side, i) => Math.abs(side - bounds[i]) < reachOf(bounds) / 300);
    this.bounds = there ? bounds : nearer;
    this.#drawn = there ? undefined : now;
    return there;
  }
}
