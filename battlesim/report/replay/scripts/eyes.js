// Whose eyes: the field as it is, or as one commander believes it to be.

import { isOnField, movingStance, stanceAt, turnOf } from "./stance.js";
import { TURN } from "./words.js";

/** Each force that a commander knows of at `t`, by name, and when it was seen. */
export function pictureAt(battle, commander, t) {
  const seen = new Map();
  const brief = (force) => {
    seen.set(force.name, battle.opened);
    force.below.forEach(brief);
  };
  brief(commander);
  // He looks about him at the end of every turn, but a record is made only when the view changes.
  let inView = [];
  const look = (moment) => {
    for (const name of inView) seen.set(name, Math.max(moment, seen.get(name) ?? moment));
  };
  for (const record of commander.news) {
    if (record.t > t) break;
    if (record.kind === "in_view") {
      look(record.t - TURN);
      inView = record.forces;
    } else if (record.kind === "told") {
      for (const [name, when] of record.forces) seen.set(name, when);
    } else {
      inView = inView.filter((name) => !record.forces.includes(name));
      for (const name of record.forces) seen.delete(name);
    }
  }
  look(Math.floor(t / TURN) * TURN);
  return seen;
}

/** What the map shows at `t`: for each force a stance, and its `age` if it is only believed. */
export function figuresAt(battle, commander, t) {
  const truly = (force) => ({ force, ...movingStance(force, t), age: 0 });
  if (!commander) return battle.forceList.map(truly).filter((figure) => figure.at);
  const [picture, next] = [t, turnOf(t)].map((time) => pictureAt(battle, commander, time));
  const figures = [];
  for (const [name, seen] of picture) {
    const force = battle.forces.get(name);
    // What he has in view at both ends of a turn, he watches move.
    const watched = t - seen < TURN && next.get(name) === turnOf(t);
    if (watched || force === commander) figures.push(truly(force));
    else figures.push({ force, ...stanceAt(force, seen), age: t - seen });
  }
  return figures.filter(isOnField);
}
