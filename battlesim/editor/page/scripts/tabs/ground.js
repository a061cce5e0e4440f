// The Map tab: drawing features, and naming them.

import { h } from "../../vendor/preact.module.js";
import {
  advice,
  chooser,
  entries,
  inspector,
  labelled,
  list,
  nameField,
  shown,
  textBox,
  tick,
  toolButton,
} from "../forms.js";
import { scanControls } from "../scan.js";
import { choose, edit, entryOf, namesIn, state, update, WORDS } from "../store.js";

const POINTS = ["bridge", "ford", "place"];
const AREAS = ["village", "woods", "hill", "marsh", "lake"];
const LINES = ["road", "track", "river", "stream", "wall", "earthwork"];
const HINTS = {
  CircleMarker: "Click where it is.",
  Line: "Click along it, and twice at its end.",
  Polygon: "Click round it, and end on the first corner.",
};

function drawingTool(kind) {
  const isPoint = POINTS.includes(kind) || (AREAS.includes(kind) && state.drawsPoints);
  const draws = isPoint ? "CircleMarker" : AREAS.includes(kind) ? "Polygon" : "Line";
  const drawn = (shape) =>
    edit({ do: "draw", kind, shape }, ({ features }) => {
      const { layer, index } = features.at(-1);
      choose({ section: "map", layer, index, isNew: true });
    });
  return toolButton(kind, { hint: HINTS[draws], draws, drawn, snaps: true });
}

function featureForm({ layer, index, isNew }, { kind, name, height, shape }) {
  const redraw = (change) => edit({ do: "redraw", layer, index, ...change });
  const isLine = shape.type.endsWith("LineString");
  const kinds = shape.type === "Point" ? [...AREAS, ...POINTS] : isLine ? LINES : WORDS.FeatureKind;
  return inspector(
    "feature",
    labelled(
      "Name",
      textBox(shown(name), (text) => redraw({ name: text || null }), { takesFocus: isNew }),
    ),
    labelled(
      "Kind",
      list(kind, kinds, (word) => redraw({ kind: word })),
    ),
    kind === "hill" &&
      labelled(
        "Height, m",
        textBox(shown(height), (text) => redraw({ height: text || null })),
      ),
    shape.type !== "Point" &&
      advice("Drag a corner, or a small dot to make one. Right-click a corner to remove it."),
  );
}

export function groundTab() {
  const { view, chosen } = state;
  const line = ({ layer, index, kind, name }) =>
    h(
      "li",
      {},
      chooser(
        { section: "map", layer, index },
        shown(name),
        " ",
        h("small", {}, name ? kind : `${kind}, unnamed`),
      ),
    );
  const byName = view.features.toSorted(
    (a, b) => !a.name - !b.name || shown(a.name).localeCompare(shown(b.name)),
  );
  return [
    h(
      "div",
      { class: "kinds", role: "group", "aria-label": "Draw" },
      [...AREAS, ...LINES, ...POINTS].map(drawingTool),
    ),
    h(
      "label",
      {},
      tick(Boolean(state.drawsPoints), (drawsPoints) => update({ drawsPoints, tool: null })),
      " Small villages, woods and hills, with one click",
    ),
    scanControls(),
    view.imported.length > 0 &&
      advice(`Imported, and never changed here: ${view.imported.join(", ")}.`),
    h(
      "div",
      { class: "scrolled" },
      view.is_blank &&
        advice("Choose what to draw, and click on the map. Or first lay a scanned map under it."),
      h("ul", { class: "entries" }, byName.map(line)),
      entries("places", namesIn("places"), () => "listed place"),
    ),
    chosen?.section === "map" && featureForm(chosen, entryOf(chosen)),
    chosen?.section === "places" && inspector("place", nameField(chosen)),
  ];
}
