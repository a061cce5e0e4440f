// The map. The replay's painters draw it, and Leaflet lies over them to move the view and to edit.

import { View } from "../../../../report/replay/scripts/view/camera.js";
import { boundsOf, distance } from "../../../../report/replay/scripts/view/geometry.js";
import { choose, edit, state } from "../store.js";
import { Handles } from "./handles.js";
import { L, latLng, plainMap, pointOf } from "./leaflet.js";
import { Painting } from "./painting.js";
import { cornersOf, whereIs } from "./positions.js";
import { Tools } from "./tools.js";

const REACH = 16; // Pixels by which a click may miss a place or a force.
const BLANK = [-3500, -2500, 3500, 2500];

export class Board {
  #framed;
  #chosen;

  constructor(element) {
    this.map = plainMap(element);
    this.painting = new Painting(element, this);
    this.tools = new Tools(this);
    this.handles = new Handles(this);
    this.map.on("move zoom resize", () => this.painting.soon());
    this.map.on("click", ({ latlng }) => this.tools.takes(pointOf(latlng)) || choose(null));
    const whole = L.DomUtil.create("a", "", this.map.zoomControl.getContainer());
    Object.assign(whole, { href: "#", role: "button", textContent: "□", title: "Show everything" });
    whole.ariaLabel = whole.title;
    L.DomEvent.disableClickPropagation(whole);
    L.DomEvent.on(whole, "click", L.DomEvent.stop).on(whole, "click", () => this.showAll());
    // A force may be dragged here from the tree.
    element.ondragover = (event) => event.preventDefault();
    element.ondrop = (event) => {
      event.preventDefault();
      const name = event.dataTransfer.getData("text/x-force");
      if (name) this.move(name, pointOf(this.map.mouseEventToLatLng(event)));
    };
  }

  /** The painters' view, in the page's points. */
  get view() {
    const [{ lng: x, lat: y }, size] = [this.map.getCenter(), this.map.getSize()];
    return new View({ x, y, scale: 2 ** this.map.getZoom() }, size.x, size.y);
  }

  draw() {
    const { view, chosen } = state;
    // A map that has just been put on the earth is another map.
    if (this.#framed !== view.crs) this.showAll();
    this.#framed = view.crs;
    const at = chosen !== this.#chosen && chosen && whereIs(chosen);
    if (at && !this.map.getBounds().contains(latLng(at)))
      this.map.panTo(latLng(at), { animate: false });
    this.#chosen = chosen;
    this.tools.draw();
    this.handles.draw();
    this.painting.draw();
  }

  showAll() {
    const { forces, features, places } = state.view;
    const troops = forces.flatMap(({ at }) => (at ? [at] : []));
    const ground = [...features.flatMap(({ shape }) => cornersOf(shape)), ...Object.values(places)];
    this.#show(troops.length > 1 ? troops : [...troops, ...ground], 1000);
  }

  showScan() {
    const { naturalWidth: width, naturalHeight: height } = state.picture;
    const corners = [
      [0, 0],
      [width, 0],
      [0, height],
      [width, height],
    ];
    const { matrix } = state.view.scan;
    this.#show(
      corners.map(([u, v]) => matrix.map(([a, b, c]) => a * u + b * v + c)),
      0,
    );
  }

  #show(points, margin) {
    const [west, south, east, north] = points.length > 1 ? boundsOf(points) : BLANK;
    const corners = [
      [west - margin, south - margin],
      [east + margin, north + margin],
    ];
    this.map.invalidateSize().fitBounds(corners.map(latLng), { animate: false });
  }

  /** The name of the nearest of some `[name, point]`s, if it is within reach of a click. */
  #near(point, candidates, reach = REACH) {
    const pixels = ([, at]) => distance(at, point) * this.view.scale;
    const near = candidates.filter((one) => one[1] && pixels(one) <= reach);
    return near.sort((a, b) => pixels(a) - pixels(b))[0]?.[0];
  }

  placeNear(point, reach) {
    const { landmarks, places } = state.view;
    return this.#near(
      point,
      landmarks.map((name) => [name, places[name]]),
      reach,
    );
  }

  forceNear(point, reach) {
    return this.#near(
      point,
      state.view.forces.map(({ name, at }) => [name, at]),
      reach,
    );
  }

  /** A force that is put right on a named place is written as being there. */
  move(name, point) {
    const to = this.placeNear(point, REACH / 2) ?? point;
    const made = { do: "move", name, to, alone: Boolean(state.movesAlone) };
    return edit(made, () => choose({ section: "forces", name }));
  }
}
