// What a general pencils on his map: his orders, where his riders should be, and the order in hand.

import {
  arrow,
  clamp,
  disc,
  distance,
  drawRider,
  GOLD,
  INK,
  ink,
  lines,
  PAGE,
  partOf,
  penFor,
  placed,
  scatter,
  wash,
} from "./replay.js";

const SHORTEST = 14; // Pixels. No arrow is drawn for less.
const LIVE = ["waiting", "writing", "riding", "overdue", "received"];

/** A task and those that follow it. */
export const stepsOf = (task) => (task ? [task, ...stepsOf(task.then)] : []);

export function drawMarks(canvas, field, t) {
  const { page, sheet } = field;
  const { view } = sheet;
  const pen = penFor(canvas, view.width, view.height);
  const colour = sheet.battle.colours.get(page.view.side);
  const wayOf = (from, steps) =>
    [from, ...steps.flatMap(({ via = [], target }) => [...via, target])]
      .map((target) => field.locate(target))
      .filter(Boolean)
      .map(view.toScreen);

  for (const { force, pixel, facing, age, frontage } of sheet.figures) {
    if (!page.view.in_action.includes(force.name)) continue;
    pen.globalAlpha = age ? 0.55 : 0.9;
    const width = clamp(frontage * view.scale, 12, 90);
    placed(pen, pixel, (facing * Math.PI) / 180, () => drawSmoke(pen, width, force.index));
  }

  const orders = page.view.book.filter(({ kind }) => kind === "order");
  for (const { to, task, stage } of new Map(orders.map((line) => [line.to, line])).values()) {
    if (!LIVE.includes(stage)) continue;
    const way = wayOf(to, stepsOf(task));
    pen.globalAlpha = 0.85;
    drawWay(pen, way, PAGE, 4.5);
    drawWay(pen, way, colour, 2.4, stage === "received" ? [] : [7, 5]);
  }
  const ride = page.view.book.findLast(({ kind }) => kind === "move");
  if (ride?.due) drawWay(pen, wayOf(field.headquarters, [{ target: ride.goal }]), INK, 1.2, [2, 4]);
  pen.globalAlpha = 1;
  for (const line of page.view.book) drawRiding(pen, view, line, colour, t);

  const inHand = page.composer.inHand;
  if (inHand) {
    const way = wayOf(inHand.from, inHand.steps);
    drawWay(pen, way, INK, 5);
    drawWay(pen, way, GOLD, 3.2);
    for (const pixel of way.slice(1, -1)) {
      disc(pen, ...pixel, 4);
      wash(pen, GOLD);
      ink(pen, INK, 1);
    }
  }
  if (field.noted) {
    disc(pen, ...view.toScreen(field.noted), 26);
    ink(pen, PAGE, 6);
    ink(pen, INK, 2, [5, 4]);
  }
  if (sheet.canvas.matches(":focus-visible")) drawSights(pen, view.width / 2, view.height / 2);
}

/** A bank of smoke before a front that is so many pixels wide. */
export function drawSmoke(pen, width, luck) {
  const puffs = Math.ceil(width / 6) + 1;
  for (let n = 0; n < puffs; n++) {
    const [x, y] = [(n / (puffs - 1) - 0.5) * width, -7 - 3 * scatter(luck, n)];
    disc(pen, x, y, 3 + 2 * scatter(luck, n, 1));
    wash(pen, "white");
    ink(pen, "rgb(43 34 24 / 35%)", 0.6);
  }
}

function drawWay(pen, way, colour, width, dashes) {
  const apart = way.filter((pixel, i) => !i || distance(pixel, way[i - 1]) > 1);
  const isLong = apart.some((pixel) => distance(pixel, apart[0]) > SHORTEST);
  if (isLong) arrow(pen, apart, colour, width, dashes);
}

/** Where a rider should be by now. Nobody knows where he is. */
function drawRiding(pen, view, { route, left, due, kind }, colour, t) {
  if (route.length < 2 || t < left || t > due) return;
  const trail = partOf(route, clamp((t - left) / (due - left || 1), 0, 1)).map(view.toScreen);
  lines(pen, trail);
  ink(pen, colour, 1.5, [1, 4]);
  const [carrying, westward] = [kind, route.at(-1)[0] < route[0][0]];
  drawRider(pen, trail.at(-1), { carrying, colour, westward });
}

/** What Enter would choose. */
function drawSights(pen, x, y) {
  const arms = [-1, 1].flatMap((way) => [
    [5, 16].map((out) => [x + way * out, y]),
    [5, 16].map((out) => [x, y + way * out]),
  ]);
  lines(pen, ...arms);
  ink(pen, PAGE, 4);
  ink(pen, INK, 1.5);
}
