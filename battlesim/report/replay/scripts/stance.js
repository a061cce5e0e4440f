// Where and how a force truly stands at a moment.

import { during, lastBy } from "./battle.js";
import { clamp, lengthOf, mix, partOf } from "./view/geometry.js";
import { TURN } from "./words.js";

const NARROWEST = 20;
const CLASH = [0.6, 0.78]; // In a turn with a forced move, the share before it and after the fight.

/** The end of the turn that `t` is in. A turn is resolved, and recorded, at its end. */
export const turnOf = (t) => Math.ceil(t / TURN) * TURN;

export const isOnField = ({ status }) => !["absent", "fled", "destroyed"].includes(status);
export const isFighting = ({ status }) => status === "steady" || status === "shaken";

/** As the records have it at `t`, with no move half made. */
export function stanceAt(force, t) {
  const move = lastBy(force.moves, t);
  if (!move) return { status: "absent", men: force.men };
  const menBy = (time) => lastBy(force.strengths, time)?.left ?? force.men;
  const men = menBy(t);
  // Losses narrow a front at once, but it is recorded only with a move.
  const left = force.arm.endsWith("artillery") ? 1 : men / (menBy(move.t) || 1);
  return {
    at: [move.x, move.y],
    facing: move.facing ?? 0,
    formation: move.formation,
    frontage: Math.max(NARROWEST, (move.frontage ?? 0) * left),
    men,
    status: lastBy(force.statuses, t)?.status ?? "steady",
  };
}

/** The same, but part of the way along the paths that it takes in this turn. */
export function movingStance(force, t) {
  const stance = stanceAt(force, t);
  const end = turnOf(t);
  const moves = stance.at ? during(force.moves, t, end) : [];
  if (!moves.length) return stance;
  const share = 1 - (end - t) / TURN;
  const forced = moves.findIndex((move) => move.forced && move.path.length);
  if (forced < 0) return advanced(stance, moves, share);
  const closed = advanced(stance, moves.slice(0, forced), Math.min(share / CLASH[0], 1));
  const after = (share - CLASH[1]) / (1 - CLASH[1]);
  return after > 0 ? advanced(closed, moves.slice(forced), after) : closed;
}

function advanced(stance, moves, share) {
  const last = moves.at(-1);
  if (!last) return stance;
  const path = [stance.at, ...moves.flatMap((move) => [...(move.path ?? []), [move.x, move.y]])];
  const gone = partOf(path, share);
  const moved = { ...stance, at: gone.at(-1) };
  if (last.facing === undefined) return moved;
  // Troops wheel and deploy early in a move, so that they do not go sideways.
  const drilled = lengthOf(path) ? clamp(share * 3, 0, 1) : share;
  const wheel = ((last.facing - stance.facing + 540) % 360) - 180;
  moved.facing = stance.facing + wheel * drilled;
  if (last.formation === stance.formation) {
    moved.frontage = mix(stance.frontage, last.frontage, share);
  } else if (drilled > 0.5) {
    Object.assign(moved, { formation: last.formation, frontage: last.frontage });
  }
  return moved;
}
