// Fire, smoke, assaults and retreats. All follow from the time alone, so scrubbing shows them too.

import { during } from "../battle.js";
import { GOLD, INK, PAGE } from "../dom.js";
import { stanceAt, turnOf } from "../stance.js";
import { between, clamp, distance, partOf, scatter } from "../view/geometry.js";
import { TURN } from "../words.js";
import { arrow, disc, ink, lines, placed, symbol, wash } from "./pen.js";

const WIND = [0.8, 0.45];

/** How far through its turn a record is at `t`: 1 at the turn's end, and more after it. */
const phaseOf = (record, t) => 1 + (t - record.t) / TURN;

/** One cloud of powder smoke, drawn once and stamped wherever there is firing. */
const CLOUD = new OffscreenCanvas(96, 96);
for (let n = 0, pen = CLOUD.getContext("2d"); n < 44; n++) {
  const [angle, out] = [scatter(n % 22, 1) * 2 * Math.PI, Math.sqrt(scatter(n % 22, 2)) * 27];
  const [shade, drop] = n < 22 ? ["96 92 88", 4] : ["255 255 253", 0];
  const [x, y] = [46 + Math.cos(angle) * out + drop / 2, 46 + Math.sin(angle) * out * 0.85 + drop];
  const radius = 10 + scatter(n % 22, 3) * 8;
  const billow = pen.createRadialGradient(x, y, radius * 0.4, x, y, radius);
  billow.addColorStop(0, `rgb(${shade} / ${drop ? 0.35 : 0.6})`);
  billow.addColorStop(1, `rgb(${shade} / 0)`);
  disc(pen, x, y, radius);
  wash(pen, billow);
}

/** Smoke gathers before each firing line, and drifts away through the next turn. */
export function drawSmoke(pen, { battle, view, t, watched }) {
  const smoking = new Set();
  for (const fire of during(battle.all("fire"), t - TURN, turnOf(t))) {
    const [figure, age] = [watched.get(fire.unit), phaseOf(fire, t) - 0.35];
    const key = `${fire.t} ${fire.unit}`;
    if (!figure || age <= 0 || smoking.has(key) || figure.status === "routing") continue;
    smoking.add(key);
    const width = Math.max(figure.frontage * view.scale, 6);
    const size = clamp(view.scale * (fire.weapon === "guns" ? 55 : 40), 4, 30);
    const count = clamp(Math.round(width / size) + 1, 2, 9);
    const angle = (figure.facing * Math.PI) / 180;
    for (let n = 0; n < count; n++) {
      const luck = scatter(figure.force.index, n, fire.t);
      const [along, ahead] = [((n + luck) / count - 0.5) * width, size * (0.8 + luck * 0.5)];
      const x = along * Math.cos(angle) + ahead * Math.sin(angle) + WIND[0] * age * size;
      const y = along * Math.sin(angle) - ahead * Math.cos(angle) - WIND[1] * age * size;
      const radius = size * (0.7 + age * 0.55 + luck * 0.4);
      const [left, top] = [figure.pixel[0] + x - radius, figure.pixel[1] + y - radius];
      pen.globalAlpha = 0.9 * clamp(Math.min(age * 5, (1.65 - age) * 1.2), 0, 1);
      pen.drawImage(CLOUD, left, top, 2 * radius, 2 * radius);
    }
  }
  pen.globalAlpha = 1;
}

export function drawShot(pen, from, to, { colour, guns, t }) {
  lines(pen, [from, to]);
  pen.lineDashOffset = -t / 5;
  ink(pen, colour, guns ? 1.3 : 1, guns ? [7, 4] : [1.5, 2.5]);
  pen.lineDashOffset = 0;
  burst(pen, between(from, to, Math.min(6 / (distance(from, to) || 1), 0.5)), guns ? 5 : 3.5);
}

function burst(pen, [x, y], radius) {
  const spike = (_, n) => {
    const [angle, out] = [(n * Math.PI) / 7, n % 2 ? radius * 0.45 : radius];
    return [x + Math.cos(angle) * out, y + Math.sin(angle) * out];
  };
  lines(pen, Array.from({ length: 15 }, spike));
  wash(pen, GOLD);
  ink(pen, "#8a5a00", 0.5);
}

/** Crossed swords. */
export function drawClash(pen, pixel, scale = 1) {
  symbol(pen, pixel, scale, () => {
    disc(pen, 0, 0, 8);
    wash(pen, GOLD);
    ink(pen, INK, 0.7);
    for (const angle of [-0.75, 0.75]) {
      placed(pen, [0, 0], angle, () => {
        lines(
          pen,
          [
            [0, -6.5],
            [0, 6],
          ],
          [
            [-2.2, 3.2],
            [2.2, 3.2],
          ],
        );
        ink(pen, INK, 1.3);
      });
    }
  });
}

/** A broad arrow through each unit that is going in with the bayonet or the sabre. */
export function drawAssaults(pen, { battle, view, t, watched }) {
  const end = turnOf(t);
  const size = clamp(view.scale * 30, 2, 5);
  const melees = phaseOf({ t: end }, t) < 0.78 ? during(battle.all("melee"), end - 1, end) : [];
  for (const { attackers, defenders } of melees) {
    const foe = battle.forces.get(defenders[0]);
    const goal = drivenFrom(foe, end) ?? stanceAt(foe, end).at;
    for (const { force, at, pixel } of attackers.map((name) => watched.get(name)).filter(Boolean)) {
      placed(pen, pixel, Math.atan2(at[1] - goal[1], goal[0] - at[0]), () => {
        const shaft = [
          [-7 * size, 0],
          [size, 0],
        ];
        arrow(pen, shaft, PAGE, size + 2);
        arrow(pen, shaft, force.ink, size);
      });
    }
  }
}

/** The paths of this turn's retreats, routs and pursuits. */
export function drawForcedMoves(pen, { battle, view, t, watched }) {
  const end = turnOf(t);
  pen.globalAlpha = 0.8;
  for (const move of phaseOf({ t: end }, t) > 0.75
    ? during(battle.all("move"), end - 1, end)
    : []) {
    if (!move.forced || move.path.length < 2 || !watched.has(move.unit)) continue;
    const path = partOf(move.path, 0.85).map(view.toScreen);
    const { colour } = watched.get(move.unit).force;
    if (distance(path[0], path.at(-1)) > 6) arrow(pen, path, colour, 1.4, [3, 3]);
  }
  pen.globalAlpha = 1;
}

/** This turn's shots and melees, which lie over the troops. */
export function drawBlows(pen, { battle, view, t, watched }) {
  const end = turnOf(t);
  if (phaseOf({ t: end }, t) < 0.35) return;
  for (const fire of during(battle.all("fire"), end - 1, end)) {
    const [firer, target] = [watched.get(fire.unit), watched.get(fire.target)];
    if (!firer || !target) continue;
    const [colour, guns] = [firer.force.colour, fire.weapon === "guns"];
    const [from, to] = [firer, target].map(({ force }) =>
      view.toScreen(standOf(force, watched, t)),
    );
    drawShot(pen, from, to, { colour, guns, t });
  }
  if (phaseOf({ t: end }, t) < 0.55) return;
  for (const { attackers, defenders } of during(battle.all("melee"), end - 1, end)) {
    const sides = [attackers, defenders].map((names) => names.find((name) => watched.has(name)));
    const stands = sides
      .filter(Boolean)
      .map((name) => standOf(battle.forces.get(name), watched, t));
    if (stands.length)
      drawClash(pen, view.toScreen(between(stands[0], stands.at(-1), 0.5)), view.scale);
  }
}

/** Where a unit stood before it was driven off, or followed up, in the turn that ends at `end`. */
const drivenFrom = (force, end) =>
  during(force.moves, end - 1, end).find((move) => move.forced && move.path.length)?.path[0];

/** Where a unit fights in this turn. */
function standOf(force, watched, t) {
  const end = turnOf(t);
  return (end - t < TURN * 0.4 && drivenFrom(force, end)) || watched.get(force.name).at;
}
