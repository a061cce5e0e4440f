// Where the action is: on a wide field, the part that is worth a close look.

import { during } from "../battle.js";
import { isFighting, stanceAt } from "../stance.js";
import { MINUTE } from "../words.js";
import { distance } from "./geometry.js";

const [SINCE, AHEAD] = [40 * MINUTE, 30 * MINUTE]; // So a lull does not send the camera away.
const NEAR = 2000; // Metres. Troops this near each other are in one fight, or in support of it.
const SIDESHOW = 0.4; // A fight with less than this share of the greatest one's men is left out.
const SKIRMISH = 0.05; // And so is any with less than this share of both armies.

/** The troops who are in the fight at `t`, each with its `force`, its `men` and where it is `at`. */
export function troopsAt(battle, t) {
  return battle.forceList.map((force) => ({ force, ...stanceAt(force, t) })).filter(isFighting);
}

/** Those of `troops` who are in the main fights at about `t`, or near them. */
export function inAction(battle, troops, t) {
  const lately = (kind) => during(battle.all(kind), t - SINCE, t + AHEAD);
  const engaged = new Set([
    ...lately("fire").flatMap(({ unit, target }) => [unit, target]),
    ...lately("melee").flatMap(({ attackers, defenders }) => [...attackers, ...defenders]),
  ]);
  const fights = gathered(troops.filter(({ force }) => engaged.has(force.name)));
  const menIn = (fight) => fight.reduce((sum, { men }) => sum + men, 0);
  const greatest = Math.max(...fights.map(menIn));
  if (greatest < SKIRMISH * menIn(troops)) return [];
  const main = fights.filter((fight) => menIn(fight) >= SIDESHOW * greatest).flat();
  return troops.filter((one) => main.some((other) => areNear(one, other)));
}

const areNear = (one, other) => distance(one.at, other.at) <= NEAR;

/** Troops in groups, none of which is near another. */
function gathered(troops) {
  const [left, groups] = [new Set(troops), []];
  for (const first of left) {
    const group = [first];
    left.delete(first);
    for (const member of group) {
      for (const other of left) if (areNear(member, other) && left.delete(other)) group.push(other);
    }
    groups.push(group);
  }
  return groups;
}
