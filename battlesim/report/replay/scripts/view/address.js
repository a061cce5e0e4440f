// The address keeps the moment, so that it can be shared: `#t=5400&eyes=French+HQ`.

const NAMES = ["eyes", "force", "message"];
const SWITCHES = ["truth", "wide", "bare"];

/** `t` is seconds from `start`, as in the log. */
export function readAddress(start) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [x, y, scale] = (fields.get("view") ?? "").split(",").map(Number);
  return {
    at: start + (Number(fields.get("t")) || 0),
    ...Object.fromEntries(SWITCHES.map((name) => [name, fields.has(name)])),
    camera: Number.isFinite(x + y + scale) && scale > 0 ? { x, y, scale } : null,
    ...Object.fromEntries(NAMES.map((name) => [name, fields.get(name)])),
  };
}

export function writeAddress(start, state) {
  const fields = new URLSearchParams({ t: Math.round(state.at - start) });
  for (const name of NAMES) if (state[name]) fields.set(name, state[name]);
  for (const name of SWITCHES) if (state[name]) fields.set(name, "1");
  if (state.camera) {
    const { x, y, scale } = state.camera;
    fields.set("view", [Math.round(x), Math.round(y), scale.toPrecision(3)].join());
  }
  history.replaceState(null, "", `#${fields}`);
}
