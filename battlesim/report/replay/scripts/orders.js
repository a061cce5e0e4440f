// What orders say, and which one a force is following.

import { during } from "./battle.js";
import { number } from "./words.js";

/** The last order that a force took up by `t`, with the time `since` which it has. */
export function orderInForce(battle, force, t) {
  const taken = during(force.settled, -Infinity, t).findLast(({ fate }) => fate === "obeyed");
  return taken && { ...battle.orders.get(taken.order), since: taken.t };
}

export function taskOf({ do: verb, target, x, y }) {
  const where = target ?? (x === null ? null : `(${number(x)} m east, ${number(y)} m north)`);
  const task = verb[0].toUpperCase() + verb.slice(1);
  return where ? `${task}: ${where}` : task;
}
