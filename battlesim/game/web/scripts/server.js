// Talking to the server. Addresses are relative, so each carries this page's secret.

/** The server has answered, and says why it will not. */
export class Refusal extends Error {}

async function answerTo(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...post, body: JSON.stringify(body) });
  if (response.ok) return response;
  // A tunnel answers in its own words when the server is down.
  const { problems } = await response.json();
  throw new Refusal(problems.join(" "));
}

export const ask = async (path, body) => (await answerTo(path, body)).json();

const POLL = 800; // Milliseconds.

/** Keeps a page's view up to date: by asking, and from the answer to each change. */
export class Line {
  #tag = "";
  #changes = 0;
  #pending = Promise.resolve();

  /** `show` is given each new view, and `connected` whether the server answers, and if not why. */
  constructor(show, connected) {
    Object.assign(this, { show, connected });
  }

  async watch() {
    for (;;) {
      await this.#pending;
      const before = this.#changes;
      try {
        const response = await answerTo(`view?known=${this.#tag}`);
        const view = response.status === 204 ? null : await response.json();
        // An answer that a change has overtaken is out of date.
        if (view && before === this.#changes) this.#take(response, view);
        this.connected(true);
      } catch (error) {
        if (!(error instanceof Refusal) && !isOfTheNetwork(error)) reportError(error);
        this.connected(false, error instanceof Refusal);
      }
      await new Promise((resolve) => setTimeout(resolve, POLL));
    }
  }

  /** Changes go one at a time, in the order that they were asked for. */
  change(path, body = {}) {
    this.#changes++;
    const done = this.#pending.then(async () => {
      const response = await answerTo(path, body);
      this.#take(response, await response.json());
    });
    this.#pending = done.catch(() => {});
    return done;
  }

  #take(response, view) {
    this.#tag = response.headers.get("ETag")?.match(/[0-9a-f]{16}/)?.[0] ?? "";
    this.show(view);
  }
}

const isOfTheNetwork = ({ name, message }) =>
  name === "SyntaxError" || /fetch|network|load failed/i.test(message);

/** What to tell a player whose request has failed. */
export const causeOf = (error) =>
  error instanceof Refusal ? error.message : "the server does not answer";
