// A battle or a study that the server fights, and the page that comes of it.

import { h } from "../vendor/preact.module.js";
import { button } from "./forms.js";
import { ask, settled, state, update } from "./store.js";

export const hasErrors = () => state.view.problems.some(({ error }) => error);

/** `doing` is said while it runs, and `link` names its page. */
export async function runTrial(address, body, doing, link) {
  // A browser allows a new tab only at the click, so it is opened now and filled later.
  const tab = window.open();
  if (tab) tab.document.title = tab.document.body.textContent = `${doing}…`;
  update({ trial: { isRunning: true, told: [`${doing}…`] } });
  try {
    await settled();
    const found = await ask(address, body);
    update({ trial: { ...found, link } });
    tab?.location.replace(new URL(found.address, location.href));
  } catch (error) {
    tab?.close();
    update({ trial: null, notice: error.message });
  }
}

export function trialLine() {
  const { trial } = state;
  if (!trial) return null;
  return h(
    "p",
    { role: "status" },
    h(
      "span",
      {},
      trial.told[0],
      " ",
      trial.address && h("a", { href: trial.address, target: "_blank" }, trial.link),
    ),
    trial.isRunning
      ? button("Stop", () => ask("stop", {}))
      : button("Dismiss", () => update({ trial: null })),
  );
}
