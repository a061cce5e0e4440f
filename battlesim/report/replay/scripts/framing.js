// What the camera shows until the reader moves it: the troops, in a few long takes.

import { LEAST_METRES } from "./camera.js";
import { boundsOf, mix } from "./geometry.js";
import { isFighting, stanceAt } from "./stance.js";
import { TURN } from "./words.js";

const SLACK = 1.45; // A take may be this much wider than its tightest turn needs.
const LEAST_TURNS = 6;
const GLIDE = 160; // Milliseconds in which the camera goes most of the way to a new take.

/** How much ground some bounds need, on a map half as wide again as it is high. */
const reachOf = ([west, south, east, north]) =>
  Math.max((east - west) / 1.5, north - south, LEAST_METRES);

function pointsAt(battle, t) {
  const stances = battle.roster.map((force) => stanceAt(force, Math.max(t, 0))).filter(isFighting);
  const objectives = battle.all("place").filter((place) => place.points !== null);
  return [...stances.map(({ at }) => at), ...objectives.map(({ x, y }) => [x, y])];
}

export class Framing {
  #takes = [];
  #drawn;

  constructor(battles, [first, last]) {
    let before = [];
    for (let at = first; at < last + TURN; at += TURN) {
      const now = battles.flatMap((battle) => pointsAt(battle, at - battle.start));
      const points = [...before, ...now];
      if (points.length) this.#add(at, boundsOf(points));
      before = now;
    }
    if (!this.#takes.length) this.#add(last, [0, 0, 0, 0]);
  }

  #add(until, bounds) {
    const take = this.#takes.at(-1);
    const both =
      take && boundsOf([take.bounds, bounds].flatMap((b) => [b.slice(0, 2), b.slice(2)]));
    const tightest = Math.min(reachOf(bounds), take?.tightest ?? Infinity);
    if (take && (take.turns < LEAST_TURNS || reachOf(both) <= SLACK * tightest)) {
      Object.assign(take, { until, bounds: both, tightest, turns: take.turns + 1 });
    } else this.#takes.push({ until, bounds, tightest: reachOf(bounds), turns: 1 });
  }

  /** Glide toward the take for the moment `at`. False until it has got there. */
  follow(at, now) {
    const { bounds } = this.#takes.find(({ until }) => at <= until) ?? this.#takes.at(-1);
    const share = 1 - Math.exp(-(now - (this.#drawn ?? now - 16)) / GLIDE);
    const nearer = (this.bounds ?? bounds).map((side, i) => mix(side, bounds[i], share));
    const there = nearer.every((side, i) => Math.abs(side - bounds[i]) < reachOf(bounds) / 300);
    this.bounds = there ? bounds : nearer;
    this.#drawn = there ? undefined : now;
    return there;
  }
}
