// What is painted under Leaflet's layers: the ground, any scan, and then the troops and the names.

import { inkOf } from "../../../../report/replay/scripts/battle.js";
import { FAINT, GOLD, html, penFor } from "../../../../report/replay/scripts/dom.js";
import { drawFigure, onScreen } from "../../../../report/replay/scripts/map/blocks.js";
import { Ground } from "../../../../report/replay/scripts/map/ground.js";
import { Lettering } from "../../../../report/replay/scripts/map/labels.js";
import { arrow, disc, ink, wash } from "../../../../report/replay/scripts/map/pen.js";
import {
  drawBearings,
  drawPlaces,
  gazetteer,
  sitesOf,
  writePlace,
} from "../../../../report/replay/scripts/map/places.js";
import { View } from "../../../../report/replay/scripts/view/camera.js";
import { distance } from "../../../../report/replay/scripts/view/geometry.js";
import { scanStrength } from "../scan.js";
import { commandOf, forceNamed, isChosen, mapping, state } from "../store.js";
import { legsOf } from "./positions.js";

const HEAD_ROOM = 9; // Pixels by which an arrow stops short, so that its head shows.

/** What the painters need of a battle: its records, by kind. */
function battleOf(records, colours) {
  const kinds = Map.groupBy(records, ({ kind }) => kind);
  return { all: (kind) => kinds.get(kind) ?? [], colours: new Map(Object.entries(colours)) };
}

export class Painting {
  /** While a force is dragged or turned: a function from each force to how it is to be shown. */
  preview = null;
  lettering = new Lettering();
  #frame;
  #paintedFor = [];
  #groundFor;
  #ground;
  #records;

  constructor(element, board) {
    this.board = board;
    this.below = html("canvas", { class: "painted" });
    this.scan = html("div", { class: "painted scan" });
    this.above = html("canvas", { class: "painted" });
    element.prepend(this.below, this.scan, this.above);
  }

  /** Paint again, if anything that is painted has changed. */
  draw() {
    const { view, tab, chosen, picture } = state;
    const wanted = [view, tab, chosen, picture, scanStrength()];
    if (wanted.every((part, n) => part === this.#paintedFor[n])) return;
    if (view !== this.#paintedFor[0]) this.preview = null;
    this.#paintedFor = wanted;
    this.soon();
  }

  soon() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      if (state.view) this.#paint(this.board.view);
    });
  }

  #paint(view) {
    if (this.#records !== state.ground) {
      this.#records = state.ground;
      this.#groundFor = undefined;
      this.#ground = new Ground(battleOf(state.ground, {}), () => {
        this.#groundFor = undefined;
        this.soon();
      });
    }
    const [east, north] = state.view.origin;
    const inMetres = new View(
      { ...view, x: view.x - east, y: view.y - north },
      view.width,
      view.height,
    );
    if (this.#groundFor !== inMetres.key) {
      this.#groundFor = inMetres.key;
      this.#ground.draw(penFor(this.below, view.width, view.height), inMetres, 0);
    }
    this.#layScan(view);

    const pen = penFor(this.above, view.width, view.height);
    const battle = this.#battle();
    const places = gazetteer(battle, this.#ground.features);
    drawPlaces(pen, { battle, view: inMetres, t: 0 }, places);
    if (state.tab === "Orders") this.#drawOrders(pen, view);
    const figures = this.#drawForces(pen, view);
    this.#writeNames(pen, inMetres, figures, places);
  }

  #layScan(view) {
    const [{ picture }, matrix] = [state, state.view.scan?.matrix];
    if (!picture || !matrix) return this.scan.replaceChildren();
    if (this.scan.firstChild !== picture) this.scan.replaceChildren(picture);
    const [[a, b, x], [c, d, y]] = matrix;
    const turned = [a, -c, b, -d].map((part) => part * view.scale);
    picture.style.transform = `matrix(${[...turned, ...view.toScreen([x, y])]})`;
    this.scan.style.opacity = scanStrength();
  }

  /** The ground's records, and those that a battle would have of its places. */
  #battle() {
    const { places, objectives, origin, colours } = state.view;
    const listed = Object.entries(places).map(([place, [x, y]]) => {
      const points = objectives.some((one) => one.place === place) ? 1 : null;
      return { kind: "place", place, x: x - origin[0], y: y - origin[1], points };
    });
    const held = objectives.map(({ place, side }) => ({
      kind: "objective",
      t: 0,
      objective: place,
      side,
    }));
    return battleOf(
      [{ kind: "battle_begun", scenario: "" }, ...state.ground, ...listed, ...held],
      colours,
    );
  }

  /** An order that goes by courier is dashed. */
  #drawOrders(pen, view) {
    const { arrows, colours, data } = state.view;
    for (const [name, { to }] of Object.entries(arrows)) {
      const { sent, when } = data.orders[name];
      const isLit = isChosen({ section: "orders", name });
      pen.globalAlpha = isLit || state.chosen?.section !== "orders" ? 0.9 : 0.3;
      for (const { points } of legsOf(name)) {
        const pixels = points.map(view.toScreen);
        const [from, tip] = pixels.slice(-2);
        const share = 1 - HEAD_ROOM / distance(from, tip);
        if (share <= 0) continue;
        const short = [
          ...pixels.slice(0, -1),
          from.map((start, i) => start + (tip[i] - start) * share),
        ];
        arrow(
          pen,
          short,
          colours[forceNamed(to).side] ?? FAINT,
          isLit ? 3 : 2,
          sent || when ? [7, 4] : [],
        );
      }
    }
    pen.globalAlpha = 1;
  }

  #drawForces(pen, view) {
    const { forces, colours, data } = state.view;
    const command = state.chosen?.section === "forces" ? commandOf(state.chosen.name) : [];
    const figures = forces
      .filter(({ at }) => at)
      .map((each) => {
        const { name, arm, parent, side, ...stand } = this.preview?.(each) ?? each;
        const guns = Number(mapping(data.forces[name]).guns) || 6;
        const force = {
          name,
          arm,
          parent,
          guns,
          hq: arm === "hq",
          men: 1,
          colour: colours[side] ?? FAINT,
        };
        return onScreen({ ...stand, force, status: "steady", men: 1 }, view);
      })
      .sort((a, b) => a.force.hq - b.force.hq);
    for (const { force, box } of figures.filter((one) => command.includes(one.force.name))) {
      const [left, top, right, bottom] = box;
      disc(
        pen,
        (left + right) / 2,
        (top + bottom) / 2,
        Math.hypot(right - left, bottom - top) / 2 + 4,
      );
      wash(pen, "rgb(232 173 28 / 30%)");
      if (force.name === command[0]) ink(pen, GOLD, 2);
    }
    for (const figure of figures) {
      pen.globalAlpha = figure.is_later ? 0.5 : 1;
      drawFigure(pen, figure, figure.pixel, view.scale);
    }
    pen.globalAlpha = 1;
    return figures;
  }

  /** Places come first while the map is being drawn, and otherwise the commanders. */
  #writeNames(pen, view, figures, places) {
    const { lettering } = this;
    lettering.clear(view);
    lettering.reserve(drawBearings(pen, view));
    for (const { box } of figures) lettering.reserve(box);
    const sites = sitesOf(places, view);
    const ofForce = ({ force: { name, hq, colour }, box }) =>
      lettering.write(pen, {
        text: name,
        around: box,
        size: hq ? 13 : 12,
        style: hq ? "bold" : "",
        colour: inkOf(colour),
        led: figures.length < 60,
        must: isChosen({ section: "forces", name }),
      });
    const flags = figures.filter(({ force }) => force.hq);
    flags.sort((a, b) => !b.force.parent - !a.force.parent);
    const commanders = () => flags.forEach(ofForce);
    if (state.tab !== "Map") commanders();
    for (const place of places)
      writePlace(
        pen,
        lettering,
        { ...place, least: Math.min(place.least, 60) * (place.rank > 2) },
        sites,
      );
    if (state.tab === "Map") commanders();
    figures.filter(({ force }) => !force.hq).forEach(ofForce);
  }
}
