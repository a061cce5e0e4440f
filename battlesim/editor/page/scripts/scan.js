// A scanned map: choosing it, and fixing it to the ground by known points.

import { h, render } from "../vendor/preact.module.js";
import { advice, button, labelled, row } from "./forms.js";
import { L, markerOf, plainMap } from "./map/leaflet.js";
import { addScan, ask, edit, state, update } from "./store.js";

const MOST_PINS = 3;
const USUAL_STRENGTH = 0.7;

export const scanStrength = () => state.scanStrength ?? USUAL_STRENGTH;

/** Its part of the Map tab. */
export function scanControls() {
  const { scan } = state.view;
  const onChange = ({ target }) =>
    target.files[0] && addScan(target.files[0], () => update({ isFixing: true }));
  if (!scan) {
    return labelled(
      "Scanned map",
      h("input", { type: "file", accept: "image/png,image/jpeg,image/gif,image/webp", onChange }),
    );
  }
  const onInput = ({ target }) => update({ scanStrength: Number(target.value) });
  return [
    labelled(
      "Scan's strength",
      h("input", { type: "range", min: 0, max: 1, step: 0.05, value: scanStrength(), onInput }),
    ),
    row(
      button("Fix the scan", () => update({ isFixing: true })),
      button("Remove the scan", () => edit({ do: "drop_scan" })),
    ),
  ];
}

/** The scan by itself, beside the map. */
export class ScanPanel {
  #image;
  #map;
  #layers;
  #pixel;

  constructor(board) {
    this.board = board;
    this.element = document.getElementById("scan");
  }

  draw() {
    const { scan } = state.view;
    if (scan?.image !== this.#image) this.#fetch(scan?.image);
    this.element.hidden = !(scan && state.isFixing && state.picture);
    if (this.element.hidden) return;
    this.#drawPicture(scan);
    render(this.#form(scan), document.getElementById("scan-form"));
  }

  async #fetch(image) {
    this.#image = image;
    state.picture = null;
    if (!image) return;
    try {
      const picture = Object.assign(new Image(), { src: (await ask("scan")).address });
      await picture.decode();
      if (this.#image === image) update({ picture });
    } catch (error) {
      update({ notice: `${image}: ${error.message}` });
    }
  }

  #drawPicture({ pins }) {
    const { picture } = state;
    if (!this.#map) {
      this.#map = plainMap(document.getElementById("scan-picture"));
      this.#map.on("click", ({ latlng }) =>
        this.#mark([Math.round(latlng.lng), Math.round(-latlng.lat)]),
      );
    }
    if (this.#layers?.picture !== picture) {
      const bounds = [
        [0, 0],
        [-picture.naturalHeight, picture.naturalWidth],
      ];
      this.#layers?.overlay.remove();
      this.#layers?.pins.remove();
      this.#map.invalidateSize().fitBounds(bounds);
      const overlay = L.imageOverlay(picture.src, bounds, { pmIgnore: true }).addTo(this.#map);
      this.#layers = { picture, overlay, pins: L.layerGroup().addTo(this.#map) };
    }
    this.#layers.pins.clearLayers();
    [...pins, ...(this.#isMarking ? [this.#pixel] : [])].forEach(([across, down], n) => {
      const pin = markerOf([across, -down], "pin", { text: String(n + 1), interactive: false });
      this.#layers.pins.addLayer(pin);
    });
  }

  get #isMarking() {
    return state.tool?.id === "pin";
  }

  #mark(pixel) {
    if (state.view.scan.pins.length >= MOST_PINS) return;
    this.#pixel = pixel;
    const hint = "Click where that point belongs on the map.";
    const pick = (point) => this.#pin(this.board.placeNear(point) ?? point);
    update({ tool: { id: "pin", hint, pick } });
  }

  #pin(at) {
    edit({ do: "pin_scan", pixel: this.#pixel, at }, ({ scan }) => {
      state.tool = null;
      if (scan.matrix && scan.pins.length === 2) this.board.showScan();
    });
  }

  #close() {
    update({ isFixing: false, tool: null });
    if (state.view.scan.matrix) this.board.showScan();
  }

  #form({ pins }) {
    const onSubmit = (event) => {
      event.preventDefault();
      this.#pin(event.target.elements[0].value);
    };
    const coordinates = state.view.crs || state.view.is_blank ? "longitude, latitude" : "x, y";
    const distance =
      pins.length === 1 ? "; or its distance from point 1, as 2 km, if north is up" : "";
    const next = [
      "Click a point that you know on the scan, such as a church.",
      "Click a second, far from the first.",
      "The scan is fixed. If it is stretched, click a third point, well off the line of the others.",
      "The scan is fixed by three points.",
    ][pins.length];
    return [
      this.#isMarking
        ? h(
            "form",
            { onSubmit, key: this.#pixel },
            advice(`Click it on the map. Or type a place's name; its ${coordinates}${distance}.`),
            labelled(
              `Point ${pins.length + 1} is at`,
              h("input", { list: "places", required: true }),
              h("button", {}, "Fix"),
            ),
          )
        : advice(next),
      row(
        button("Start again", () => edit({ do: "unpin_scan" }), { disabled: !pins.length }),
        button("Done", () => this.#close(), { class: "main" }),
      ),
    ];
  }
}
