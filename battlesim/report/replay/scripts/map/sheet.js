// One battle's map: everything that is drawn on it, in order, and what a click on it means.

import { GOLD, INK, penFor, say } from "../dom.js";
import { figuresAt } from "../eyes.js";
import { orderInForce } from "../orders.js";
import { isOnField } from "../stance.js";
import { fitted, steer, View } from "../view/camera.js";
import { boundsOf, clamp, distance, overlap } from "../view/geometry.js";
import { HOUR, MINUTE, span } from "../words.js";
import { drawFigure, onScreen } from "./blocks.js";
import { drawAssaults, drawBlows, drawForcedMoves, drawSmoke } from "./fighting.js";
import { drawFog, drawTruth, skyAt } from "./fog.js";
import { Ground } from "./ground.js";
import { Lettering } from "./labels.js";
import { Overview } from "./overview.js";
import { arrow, box, disc, ink, wash } from "./pen.js";
import { drawBearings, drawPlaces, gazetteer, sitesOf, writePlace } from "./places.js";
import { drawRiders } from "./riders.js";

const CROWD = 80; // With fewer forces in the picture, a name may stand off on a leading line.
const MASSED = 0.06; // Pixels a metre. From farther off, a crowd has only its commanders named.
const SENIOR = 0.04; // Of all the men. In a crowd, a smaller command is named like a unit.
const INNER = 0.42; // Of the map, from its middle. Farther out, a thing is easily missed.
const REACH = 9; // Pixels by which a click may miss.

export class Sheet {
  #hovered;
  #riders = [];
  lettering = new Lettering();
  /** The forces as last drawn, each with its `pixel` and its `box`. */
  figures = [];

  /** `click` is told what was picked and the pixel, in place of choosing it. */
  constructor(element, battle, framing, { state, change, click }) {
    Object.assign(this, { element, battle, framing, state });
    this.canvas = element.querySelector(".map");
    this.ground = new Ground(battle, () => change({}));
    this.places = gazetteer(battle, this.ground.features);
    for (const button of element.querySelectorAll("[data-zoom]")) {
      const factor = Number(button.dataset.zoom);
      button.onclick = () => change({ camera: this.view.zoomed(factor) });
    }
    this.followers = element.querySelectorAll("[data-follow]");
    for (const button of this.followers) {
      button.onclick = () => change({ camera: null, wide: button.dataset.follow === "wide" });
    }
    const go = ([x, y]) => change({ camera: { x, y, scale: this.view.scale } });
    this.overview = new Overview(
      element.querySelector(".overview"),
      battle,
      this.ground.features,
      go,
    );
    steer(this.canvas, {
      view: () => this.view,
      move: (camera) => change({ camera }),
      click: (pixel) =>
        click
          ? click(this.pick(pixel), pixel)
          : change({ force: null, message: null, ...this.pick(pixel) }),
      hover: (pixel) => {
        const picked = this.pick(pixel);
        this.canvas.style.cursor = picked ? "pointer" : "";
        if (picked?.force !== this.#hovered) change({});
        this.#hovered = picked?.force;
      },
    });
  }

  /** Go on with later records of the same battle. */
  update(battle) {
    this.battle = battle;
    this.ground.update(battle);
    this.overview.update(battle);
    this.places = gazetteer(battle, this.ground.features);
  }

  get view() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    return new View(this.state.camera ?? fitted(this.framing.bounds, width, height), width, height);
  }

  /**
   * A camera that shows some points: the present one if it does, and will not move by itself.
   * `covered` is how many pixels on the right are hidden.
   */
  showing(points, covered = 0, isSteady = true) {
    const { view, state } = this;
    if (!points.length) return state.camera;
    const width = view.width - covered;
    const isWellIn = ([x, y]) =>
      Math.abs(x / width - 0.5) < INNER && Math.abs(y / view.height - 0.5) < INNER;
    const isShown = (isSteady || state.camera) && points.map(view.toScreen).every(isWellIn);
    if (isShown) return state.camera;
    const { x, y, scale: fitting } = fitted(boundsOf(points), width * 0.8, view.height * 0.8);
    const scale = Math.min(fitting, view.scale);
    return { x: x + covered / 2 / scale, y, scale };
  }

  /** The force or the message at a pixel. */
  pick(pixel) {
    const [x, y] = pixel;
    const miss = ([left, top, right, bottom]) =>
      distance(pixel, [clamp(x, left, right), clamp(y, top, bottom)]) +
      distance(pixel, [(left + right) / 2, (top + bottom) / 2]) / 20;
    const near = [
      ...this.figures.map(({ force, box }) => [miss(box), { force: force.name }]),
      ...this.#riders.map((rider) => [
        distance(pixel, rider.pixel) / 2,
        { message: rider.message.name },
      ]),
    ];
    return near.filter(([pixels]) => pixels < REACH).sort((a, b) => a[0] - b[0])[0]?.[1];
  }

  draw({ t, commander, force, message }) {
    const { battle, view } = this;
    const pen = penFor(this.canvas, view.width, view.height);
    this.figures = figuresAt(battle, commander, t)
      .filter(({ status }) => status !== "fled")
      .map((figure) => onScreen(figure, view))
      .sort((a, b) => isOnField(a) - isOnField(b) || a.force.hq - b.force.hq || b.age - a.age);
    const inView = this.figures.filter(({ age }) => !age);
    const watched = new Map(inView.map((figure) => [figure.force.name, figure]));
    const scene = { battle, view, t, commander, watched, chosen: message };
    const sky = skyAt(battle, t);
    this.ground.draw(pen, view, t);
    if (sky.dark) {
      box(pen, 0, 0, view.width, view.height);
      wash(pen, "rgb(35 65 150 / 27%)");
    }
    if (commander) drawFog(pen, scene);
    drawPlaces(pen, scene, this.places);
    drawForcedMoves(pen, scene);
    drawSmoke(pen, scene);
    if (commander && this.state.truth) drawTruth(pen, scene, this.figures);
    this.#drawChosen(pen, scene, force);
    for (const figure of this.figures) {
      pen.globalAlpha = isOnField(figure) ? 1 - clamp(figure.age / (2 * HOUR), 0, 0.55) : 0.6;
      drawFigure(pen, figure, figure.pixel, view.scale, t);
    }
    pen.globalAlpha = 1;
    drawAssaults(pen, scene);
    drawBlows(pen, scene);
    this.#riders = drawRiders(pen, scene);
    this.overview.draw(view, this.figures);
    const result = this.element.querySelector(".result");
    if (result) result.hidden = t < battle.end;
    this.#writeNames(pen, view, force);
    const following = this.state.camera ? null : this.state.wide ? "wide" : "close";
    for (const button of this.followers) button.ariaPressed = button.dataset.follow === following;
    const whose = commander ? `As ${commander.name} believes it` : "The field as it is";
    say(this.element.querySelector(".whose"), t < battle.end ? whose : `${whose}, at the end`);
    say(this.element.querySelector(".sky"), `; ${sky.weather}${sky.dark ? ", night" : ""}`);
  }

  /** A ring round the chosen force, and an arrow to where its order sends it. */
  #drawChosen(pen, { battle, view, t, commander }, force) {
    const figure = this.figures.find((one) => one.force === force);
    if (!figure) return;
    const [left, top, right, bottom] = figure.box;
    const radius = Math.hypot(right - left, bottom - top) / 2 + 5;
    disc(pen, (left + right) / 2, (top + bottom) / 2, radius);
    wash(pen, "rgb(232 173 28 / 30%)");
    ink(pen, GOLD, 2);
    const order = !commander && orderInForce(battle, force, t);
    const goal = order && order.x !== null && view.toScreen([order.x, order.y]);
    if (goal && distance(goal, figure.pixel) > radius)
      arrow(pen, [figure.pixel, goal], INK, 1, [6, 4]);
  }

  #writeNames(pen, view, chosen) {
    const { lettering, canvas } = this;
    lettering.clear(view);
    lettering.reserve(drawBearings(pen, view));
    for (const pinned of this.element.querySelectorAll(
      ".cartouche, .zoom, .overview:not([hidden]), .result:not([hidden])",
    )) {
      const [left, top] = [
        pinned.offsetLeft - canvas.offsetLeft,
        pinned.offsetTop - canvas.offsetTop,
      ];
      lettering.reserve([left, top, left + pinned.offsetWidth, top + pinned.offsetHeight]);
    }
    const standing = this.figures.filter(isOnField);
    for (const figure of standing) lettering.reserve(figure.box);
    for (const {
      pixel: [x, y],
    } of this.#riders)
      lettering.reserve([x - 7, y - 7, x + 7, y + 7]);
    for (const { at, holders } of this.places) {
      const [x, y] = view.toScreen(at);
      if (holders) lettering.reserve([x - 7, y - 7, x + 7, y + 7]);
    }
    const asked = ({ force }) => force === chosen || force.name === this.#hovered;
    const shown = standing.filter(({ at }) => overlap([...at, ...at], view.bounds)).length;
    const massed = shown >= CROWD && view.scale < MASSED;
    const men = this.battle.all("force").reduce((sum, force) => sum + force.men, 0);
    const senior = ({ force }) =>
      force.hq && (shown < CROWD || !force.parent || force.commanded >= SENIOR * men);
    const write = (figure) => {
      const { force, age, box: around } = figure;
      const note = age >= 5 * MINUTE ? `${span(age)} ago` : "";
      const look = senior(figure) ? { size: 13, style: "bold" } : { size: 12 };
      lettering.write(pen, {
        text: force.name,
        note,
        around,
        must: asked(figure),
        great: force.hq && !force.parent,
        led: senior(figure) || shown < CROWD,
        colour: force.ink,
        ...look,
      });
    };
    const rest = standing.filter((figure) => !asked(figure) && (figure.force.hq || !massed));
    rest.sort((a, b) => b.force.hq - a.force.hq || b.force.commanded - a.force.commanded);
    const { places } = this;
    const great = (place) =>
      place.holders || place.famous || (place.rank === 1 && places.length < 60);
    const sites = sitesOf(places, view);
    const name = (place) => writePlace(pen, lettering, place, sites);
    this.figures.filter(asked).forEach(write);
    rest.filter(({ force }) => !force.parent).forEach(write);
    for (const place of places) if (great(place)) name(place);
    rest.filter(({ force }) => force.parent).forEach(write);
    for (const place of places) if (!great(place)) name(place);
  }
}
