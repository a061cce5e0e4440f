// What can be clicked and dragged on the map. Each tab has its own.

import { GOLD } from "../../../../report/replay/scripts/dom.js";
import { boundsOf, distance } from "../../../../report/replay/scripts/view/geometry.js";
import { problems } from "../problems.js";
import { choose, commandOf, edit, isChosen, state } from "../store.js";
import { targetAt, waypointAt } from "../tabs/orders.js";
import { L, latLng, markerOf, pointOf } from "./leaflet.js";
import { cornersOf, legsOf, mapped, middleOf, whereIs } from "./positions.js";

const LEVER = 46; // Pixels from a force to the handle that turns it.
const UNSEEN = { opacity: 0, fillOpacity: 0, weight: 12, className: "handle" };
const LIT = { color: GOLD, weight: 3, fillOpacity: 0.15, className: "handle" };

export class Handles {
  #layers = L.layerGroup();
  #marks = L.layerGroup();
  #drawnFor = [];
  #marked;
  #isPressed = false;

  constructor(board) {
    this.board = board;
    this.#layers.addTo(board.map);
    this.#marks.addTo(board.map);
    board.map.on("zoomend", () => this.draw());
    // A handle must not be replaced while it is held.
    const press = (isPressed) => () => {
      this.#isPressed = isPressed;
      if (!isPressed) setTimeout(() => this.draw());
    };
    board.map.getContainer().addEventListener("pointerdown", press(true), true);
    for (const name of ["pointerup", "pointercancel"])
      document.addEventListener(name, press(false));
  }

  draw() {
    const { view, tab, chosen, tool, isFixing } = state;
    const wanted = [view, tab, chosen, tool, isFixing, this.board.map.getZoom()];
    if (!view || this.#isPressed) return;
    if (this.#marked !== problems()) this.#ofProblems();
    if (wanted.every((part, n) => part === this.#drawnFor[n])) return;
    this.#drawnFor = wanted;
    this.#layers.clearLayers();
    if (tab === "Map") this.#ofTheGround();
    else this.#ofForces();
    if (tab === "Orders") this.#ofOrders();
    if (isFixing) this.#ofPins();
  }

  /** A click on it chooses `one`, unless a tool is in hand. */
  #add(layer, one, group = this.#layers) {
    layer.on("click", (event) => {
      if (state.tool) return;
      L.DomEvent.stopPropagation(event);
      if (one && !isChosen(one)) choose({ ...one });
    });
    group.addLayer(layer);
    return layer;
  }

  #dragged(point, kind, options, one, dropped) {
    const marker = this.#add(
      markerOf(point, `handle ${kind}`, { draggable: true, ...options }),
      one,
    );
    return marker.on("dragend", () => dropped(pointOf(marker.getLatLng())));
  }

  #ofTheGround() {
    const size = ({ shape }) => {
      const [west, south, east, north] = boundsOf(cornersOf(shape));
      return shape.type.endsWith("Polygon") ? (east - west) * (north - south) : 0;
    };
    // The small lie over the large, so that all can be clicked.
    for (const feature of state.view.features.toSorted((a, b) => size(b) - size(a)))
      this.#ofFeature(feature);
    for (const name of Object.keys(state.view.data.places ?? {})) {
      const [one, at] = [{ section: "places", name }, state.view.places[name]];
      const dropped = (point) =>
        edit({ do: "put", keys: ["places"], values: { [name]: { point } } });
      if (at) this.#dragged(at, isChosen(one) ? "lit" : "", { title: name }, one, dropped);
    }
  }

  #ofFeature({ layer, index, kind, name, shape }) {
    const one = { section: "map", layer, index };
    const isLit = isChosen(one) && !state.tool;
    const redraw = (made) =>
      edit({ do: "redraw", layer, index, shape: made }, () => isChosen(one) || choose(one));
    const middle = middleOf(shape);
    const movedTo = ([x, y]) => ({
      type: shape.type,
      coordinates: mapped(shape.coordinates, (at) => [
        at[0] + x - middle[0],
        at[1] + y - middle[1],
      ]),
    });
    const dropped = (point) => redraw(movedTo(point));
    if (shape.type === "Point") {
      this.#dragged(
        middle,
        isLit ? "lit" : "",
        { title: String(name ?? kind), snapIgnore: false },
        one,
        dropped,
      );
      return;
    }
    const outline = this.#add(L.GeoJSON.geometryToLayer(shape, isLit ? LIT : UNSEEN), one);
    if (!isLit) return;
    outline.pm.enable({ snapDistance: 8, removeLayerBelowMinVertexCount: false });
    outline.on("pm:edit", () => redraw(outline.toGeoJSON(false).geometry));
    // Off the middle, where a straight line has the handle that adds a corner.
    const grip = { text: "✥", title: "Drag to move it all", offset: [18, -18] };
    this.#dragged(middle, "grip", grip, null, dropped).on("drag", ({ latlng }) => {
      outline.pm.disable();
      outline.setLatLngs(L.GeoJSON.geometryToLayer(movedTo(pointOf(latlng))).getLatLngs());
    });
  }

  #ofForces() {
    const { board } = this;
    for (const force of state.view.forces.filter(({ at }) => at)) {
      const { name, at, arm } = force;
      const one = { section: "forces", name };
      const options = {
        title: name,
        size: 24,
        offset: arm === "hq" ? [4, -7] : [0, 0],
        zIndexOffset: isChosen(one) ? 2000 : arm === "hq" ? 1000 : 0,
        // Among the orders it can only be chosen, so that it hides no arrow's handle.
        draggable: state.tab !== "Orders",
      };
      this.#dragged(at, "force", options, one, (point) => board.move(name, point)).on(
        "drag",
        ({ latlng }) => this.#preview(force, pointOf(latlng), 0),
      );
      if (isChosen(one)) this.#ofFacing(force);
    }
  }

  #ofFacing(force) {
    const { name, at, facing } = force;
    const [angle, metres] = [(facing * Math.PI) / 180, LEVER / this.board.view.scale];
    const end = [at[0] + Math.sin(angle) * metres, at[1] + Math.cos(angle) * metres];
    const bearingOf = ([x, y]) => Math.round((Math.atan2(x - at[0], y - at[1]) * 180) / Math.PI);
    const lever = this.#add(
      L.polyline([at, end].map(latLng), {
        color: GOLD,
        weight: 2,
        interactive: false,
        pmIgnore: true,
      }),
    );
    const turn = (point) =>
      edit({ do: "turn", name, facing: bearingOf(point), alone: Boolean(state.movesAlone) });
    const grip = { text: "↻", title: "Drag to turn it", zIndexOffset: 3000 };
    this.#dragged(end, "grip", grip, null, turn).on("drag", ({ latlng }) => {
      lever.setLatLngs([latLng(at), latlng]);
      this.#preview(force, at, bearingOf(pointOf(latlng)) - facing);
    });
  }

  /** Show a command as it would stand if its head were at `to`, and turned by `degrees`. */
  #preview(head, to, degrees) {
    const moving = state.movesAlone ? [head.name] : commandOf(head.name);
    const [sin, cos] = [Math.sin, Math.cos].map((ratio) => ratio((degrees * Math.PI) / 180));
    this.board.painting.preview = (force) => {
      if (!moving.includes(force.name)) return force;
      const [east, north] = [force.at[0] - head.at[0], force.at[1] - head.at[1]];
      const at = [to[0] + east * cos + north * sin, to[1] + north * cos - east * sin];
      return { ...force, at, facing: force.facing + degrees };
    };
    this.board.painting.soon();
  }

  #ofOrders() {
    for (const name of Object.keys(state.view.arrows)) {
      const one = { section: "orders", name };
      for (const leg of legsOf(name)) {
        const line = this.#add(L.polyline(leg.points.map(latLng), UNSEEN), one);
        if (!isChosen(one) || state.tool) continue;
        line.pm.enable({ snappable: false, removeLayerBelowMinVertexCount: false });
        line.on("pm:edit", () => this.#reroute(name, leg, line.getLatLngs().map(pointOf)));
      }
    }
  }

  /** A waypoint that has not moved stays as it was written. The arrow's tail is not the order's. */
  #reroute(name, { depth, spots }, points) {
    const keys = ["orders", name, ...Array(depth).fill("then")];
    const verb = keys.reduce((data, key) => data[key], state.view.data).do;
    const kept = (point) => spots.find(({ at }) => distance(at, point) < 0.01)?.written;
    const via = points.slice(1, -1).map((point) => kept(point) ?? waypointAt(point, this.board));
    const target = kept(points.at(-1)) ?? targetAt(points.at(-1), verb, this.board);
    edit({ do: "put", keys, values: { via: via.length ? via : null, target } });
  }

  #ofPins() {
    state.view.scan?.points.forEach((at, n) => {
      this.#add(markerOf(at, "pin", { text: String(n + 1), interactive: false }));
    });
  }

  #ofProblems() {
    this.#marked = problems();
    this.#marks.clearLayers();
    for (const { about, text, error } of this.#marked) {
      const at = about && whereIs(about);
      const options = { text: "!", title: text, size: 18, offset: [-17, -17], zIndexOffset: 4000 };
      if (at)
        this.#add(
          markerOf(at, `handle problem ${error ? "error" : "warning"}`, options),
          about,
          this.#marks,
        );
    }
  }
}
