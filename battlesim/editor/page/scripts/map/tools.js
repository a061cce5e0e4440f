// The tool in hand. One has a `hint`, and either `pick(point, board)` for a single click, or `draws`
// (a shape of Leaflet-Geoman's) and `drawn(geometry, board)`.

import { GOLD, INK } from "../../../../report/replay/scripts/dom.js";
import { state, update } from "../store.js";

export class Tools {
  #held = null;
  #hasJustDrawn = false;

  constructor(board) {
    this.board = board;
    board.map.pm.setGlobalOptions({ finishOnEnter: true });
    board.map.on("pm:create", ({ layer }) => {
      const { drawn } = state.tool;
      const { geometry } = layer.toGeoJSON(false);
      layer.remove();
      // The click that ends a shape also reaches the map.
      this.#hasJustDrawn = true;
      setTimeout(() => {
        this.#hasJustDrawn = false;
      });
      update({ tool: null });
      drawn(geometry, board);
    });
  }

  /** Whether a click on the map was meant for a tool. */
  takes(point) {
    const { tool } = state;
    if (tool?.pick) {
      update({ tool: null });
      tool.pick(point, this.board);
    }
    return Boolean(tool) || this.#hasJustDrawn;
  }

  draw() {
    const [{ tool }, { map }] = [state, this.board];
    if (tool === this.#held) return;
    this.#held = tool;
    map.pm.disableDraw();
    map.getContainer().classList.toggle("in-use", Boolean(tool));
    if (!tool?.draws) return;
    map.pm.enableDraw(tool.draws, {
      snappable: Boolean(tool.snaps),
      snapDistance: 8,
      continueDrawing: false,
      tooltips: false,
      templineStyle: { color: INK, weight: 2 },
      hintlineStyle: { color: INK, weight: 1.5, dashArray: [4, 4] },
      pathOptions: { color: GOLD, radius: 6 },
    });
    map.getContainer().focus({ preventScroll: true }); // Or Enter would press the tool's button.
  }
}
