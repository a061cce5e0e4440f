// "Fight my orders 200 times": starting it, its progress, and what it finds.

import { byId, capital } from "./parts.js";
import { html, number, percent, say } from "./replay.js";
import { ask, causeOf } from "./server.js";

const POLL = 700; // Milliseconds.

export const row = (heading, cells, tag = "td") =>
  html(
    "tr",
    {},
    html("th", { scope: "row" }, heading),
    cells.map((cell) => html(tag, {}, cell)),
  );

const signed = (write) => (value) => {
  const size = write(Math.abs(value));
  return /[1-9]/.test(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
};

/** An estimate, with its interval under it. */
const estimate = (write, { value, low, high }) => [
  write(value),
  html("small", {}, `${write(low)} to ${write(high)}`),
];

const compared = (heading, { played, written, change }, write) =>
  row(heading, [
    estimate(write, played),
    estimate(write, written),
    estimate(signed(write), change),
  ]);

export class Refight {
  #label = byId("fight").textContent;
  #isRunning = false;
  #timer;

  constructor() {
    byId("fight").onclick = () => this.#ask({ start: !this.#isRunning });
  }

  /** Show whatever has been begun, by him before a reload or by another player. */
  resume() {
    this.#ask();
  }

  async #ask(body) {
    clearTimeout(this.#timer);
    try {
      this.#show(await ask("refight", body));
    } catch (error) {
      say(byId("fought"), `${capital(causeOf(error))}.`);
    }
    clearTimeout(this.#timer);
    const goesOn = this.#isRunning && !byId("hindsight").hidden;
    if (goesOn) this.#timer = setTimeout(() => this.#ask(), POLL);
  }

  #show(found) {
    const { running = false, pairs = 0, runs, wins, losses = {}, side, trouble } = found ?? {};
    const [bar, table] = ["progress", "table"].map((tag) => byId("refight").querySelector(tag));
    this.#isRunning = running;
    say(byId("fight"), running ? "Stop" : this.#label);
    byId("fight").hidden = pairs === runs;
    Object.assign(bar, { hidden: !running, max: runs ?? 1, value: pairs });
    say(
      byId("fought"),
      found ? `${pairs} of ${runs} fought each way${trouble ? `; ${trouble}` : ""}` : "",
    );
    say(byId("finding"), wins && !running ? finding(wins.change) : "");
    if (!wins) return table.replaceChildren();
    table.replaceChildren(
      row("", ["Your orders", "As written", "Difference"], "th"),
      compared(`${capital(side)} wins`, wins, percent),
      ...Object.entries(losses).map(([name, men]) =>
        compared(`${capital(name)} losses`, men, number),
      ),
    );
  }
}

function finding({ low, high }) {
  const intervals = "The small figures are 95% intervals, for the dice alone.";
  if (low > 0) return `Your orders win more often than the scenario's. ${intervals}`;
  if (high < 0) return `Your orders win less often than the scenario's. ${intervals}`;
  return `These battles show no clear difference in who wins. ${intervals}`;
}
