// Where the things of a scenario are on the map.

import { boundsOf } from "../../../../report/replay/scripts/view/geometry.js";
import { entryOf, forceNamed, state } from "../store.js";

/** GeoJSON coordinates, of any depth, with each point converted. */
export const mapped = (coordinates, convert) =>
  typeof coordinates[0] === "number"
    ? convert(coordinates)
    : coordinates.map((part) => mapped(part, convert));

export function cornersOf({ coordinates }) {
  const corners = [];
  mapped(coordinates, (point) => corners.push(point));
  return corners;
}

export function middleOf(shape) {
  const [west, south, east, north] = boundsOf(cornersOf(shape));
  return [(west + east) / 2, (south + north) / 2];
}

/** An order's steps that go anywhere, each with its `depth`, where it is `from`, and its `spots`. */
export function legsOf(name) {
  const { to, steps } = state.view.arrows[name] ?? { steps: [] };
  let from = forceNamed(to)?.at;
  return steps.flatMap(({ via, target }, depth) => {
    const spots = [...via, target];
    if (!from || !spots.every(({ at }) => at)) return [];
    const leg = { depth, from, spots, points: [from, ...spots.map(({ at }) => at)] };
    from = target.at;
    return leg;
  });
}

/** The point that stands for an entry or a feature, if it has one. */
export function whereIs(one) {
  const { section, name } = one;
  const { places, arrows, objectives } = state.view;
  const entry = entryOf(one) ?? {};
  if (section === "map") return entry.shape && middleOf(entry.shape);
  if (section === "forces") return forceNamed(name)?.at;
  if (section === "orders") return forceNamed(arrows[name]?.to)?.at;
  if (section === "objectives") return places[objectives.find((o) => o.name === name)?.place];
  if (section === "places") return places[name];
  const mentioned = Object.values(entry).map((value) => places[value] ?? forceNamed(value)?.at);
  return mentioned.find(Array.isArray);
}
