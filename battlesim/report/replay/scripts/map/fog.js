// What hides the field: night, weather, and all that a commander does not see.

import { penFor } from "../dom.js";
import { figuresAt } from "../eyes.js";
import { isOnField } from "../stance.js";
import { distance } from "../view/geometry.js";
import { sizeOf } from "./blocks.js";
import { box, disc, ink, lines, placed, wash } from "./pen.js";

const COARSE = 8; // The veil is soft, so it is drawn small and stretched.
const veil = document.createElement("canvas");

export function skyAt(battle, t) {
  let [{ weather, dark }] = battle.all("sky");
  for (const event of battle.all("event").filter((one) => one.t <= t)) {
    if (event.effect === "weather") weather = event.subject;
    if (event.effect === "light") dark = event.subject === "night";
  }
  return { weather, dark };
}

/** A veil over the map, lifted round the commander and the forces that he has in view. */
export function drawFog(pen, { view, watched }) {
  const small = penFor(veil, view.width / COARSE, view.height / COARSE);
  small.scale(1 / COARSE, 1 / COARSE);
  box(small, 0, 0, view.width + COARSE, view.height + COARSE);
  wash(small, "rgb(112 112 116 / 25%)");
  small.globalCompositeOperation = "destination-out";
  const radius = Math.max(650 * view.scale, 30);
  for (const { pixel } of watched.values()) {
    const clearing = small.createRadialGradient(...pixel, radius * 0.4, ...pixel, radius);
    clearing.addColorStop(0, "black");
    clearing.addColorStop(1, "transparent");
    disc(small, ...pixel, radius);
    wash(small, clearing);
  }
  pen.drawImage(veil, 0, 0, view.width, view.height);
}

/** Outline each unit where it truly is, tied to where he believes it to be. */
export function drawTruth(pen, { battle, view, t, watched }, believed) {
  const thought = new Map(believed.map(({ force, pixel }) => [force, pixel]));
  for (const figure of figuresAt(battle, null, t).filter(isOnField)) {
    const { force, facing, at } = figure;
    if (force.hq || watched.has(force.name)) continue;
    const [pixel, [width, depth]] = [view.toScreen(at), sizeOf(figure, view.scale)];
    if (thought.has(force) && distance(thought.get(force), pixel) > 4) {
      lines(pen, [thought.get(force), pixel]);
      ink(pen, force.colour, 0.7);
    }
    placed(pen, pixel, (facing * Math.PI) / 180, () =>
      drawOutline(pen, width, depth, force.colour),
    );
  }
}

export function drawOutline(pen, width, depth, colour) {
  box(pen, -width / 2, 0, width, depth);
  ink(pen, colour, 1.3, [1.5, 1.5]);
}
