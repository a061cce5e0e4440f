// Writing an order: a force, a verb, a place, waypoints and an hour, on the map or in the lists.

import { stepsOf } from "./marks.js";
import { button, byId, capital, fill, group, option } from "./parts.js";
import { HOUR, html, MINUTE, number, say, span, TURN } from "./replay.js";
import { ask, causeOf } from "./server.js";

// Each verb's meaning, and what to say while it has no place. One with nothing to say needs one.
const VERBS = {
  advance: ["Go there, and attack whoever is in the way."],
  march: ["Go there by road, and round any enemy."],
  hold: ["Defend a place.", "Where they stand"],
  support: ["Follow a friend, and go in with him."],
  reserve: ["Wait to be called on.", "Where they stand"],
  withdraw: ["Draw off from the enemy.", "Straight back"],
  screen: ["Watch a place in open order, and give ground.", "Where they stand"],
  bombard: ["Bring the guns into range, and fire."],
  bridge: ["Lay or mend a bridge."],
};
const AT_AN_ENEMY = [undefined, "advance", "bombard"];
const AT_A_POST = ["hold", "reserve", "screen", "withdraw"];
const QUARTERS = "North North-east East South-east South South-west West North-west".split(" ");
const SELF = "self"; // In the list of forces: his own headquarters. A force's value is its JSON.
const THINKS_FOR = 120; // Milliseconds after a change before the staff are asked about it.

const keyOf = (value) => (value === undefined ? "" : JSON.stringify(value));
const fromKey = (key) => (key ? JSON.parse(key) : undefined);

/** The eight quarters, and the bearing of a draft that has another. */
function facings(chosen) {
  const quarters = QUARTERS.map((name, i) => option(keyOf(45 * i), name));
  const other = chosen % 45 ? [option(keyOf(chosen), `${Math.round(chosen)}°`)] : [];
  return [option("", "Toward the enemy"), ...quarters, ...other];
}

export class Composer {
  /** The force that is ringed on the map. */
  chosen;
  #isRide = false;
  #steps = [];
  #current = 0;
  #draft;
  #asked = 0;
  #said = "";

  constructor(page) {
    this.page = page;
    const on = (id, change) => {
      byId(id)[byId(id).matches("button") ? "onclick" : "onchange"] = ({ target }) => {
        change(target.value);
        this.#update();
      };
    };
    on("to", (key) => {
      this.#choose(key === SELF ? page.view.commander : fromKey(key), key === SELF);
      this.#reveal();
    });
    on("verbs", (verb) => this.#setVerb(verb));
    on("where", (key) => {
      this.#setTarget(fromKey(key));
      this.#reveal();
    });
    on("waypoint", () => this.#goOn());
    on("then", () => {
      this.#current = this.#steps.push({}) - 1;
    });
    for (const key of ["start", "until", "facing"])
      on(key, (value) => Object.assign(this.#step, { [key]: fromKey(value) }));
    on("formation", (name) => Object.assign(this.#step, { formation: name || undefined }));
    for (const id of ["copies", "binding"]) on(id, () => {});
    byId("clear").onclick = () => this.clear();
    byId("composer").onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
    const radio = (verb) => html("input", { type: "radio", name: "verb", value: verb });
    const chip = ([verb, [title]]) => html("label", { title }, radio(verb), capital(verb));
    byId("verbs").append(...Object.entries(VERBS).map(chip));
  }

  get #step() {
    return this.#steps[this.#current];
  }

  get #force() {
    return this.page.view.forces.find(({ name }) => name === this.chosen);
  }

  /** The order that is being written, for the map. */
  get inHand() {
    const from = this.#isRide ? this.page.field.headquarters : this.chosen;
    return this.#force && { from, steps: this.#steps };
  }

  show(view, before) {
    if (view.now !== before?.now) this.#said = "";
    this.#update();
  }

  clear(said = "") {
    const hadTheFocus = byId("wording").contains(document.activeElement);
    this.#choose(undefined);
    this.#said = said;
    this.#update();
    if (hadTheFocus) byId("prompt").focus();
  }

  /** Begin from a draft, or from an order that he has been sent. */
  load({ to, copies, binding, ...task }, draft) {
    this.#choose(to);
    const own = ({ then, sent, when, via, ...step }) => ({ ...step, via: via && [...via] });
    this.#steps = stepsOf(task).map(own);
    this.#draft = draft;
    byId("copies").checked = copies > 1;
    byId("binding").checked = Boolean(binding);
    this.#reveal();
    this.#update();
    byId("where").focus();
  }

  /** A click on the map: on a `force` or a named `place` perhaps, and always `at` a point. */
  pointAt({ force, place, at }) {
    const { forces, enemies, commander, waiting } = this.page.view;
    const isOwn = forces.some(({ name }) => name === force);
    const enemy = enemies.find(({ name }) => name === force);
    const verb = this.#step?.do;
    const isChoosing = !this.#force || (!verb && !this.#isRide && !this.#current);
    if (waiting) return;
    if (isOwn && isChoosing)
      this.#choose(force === this.chosen ? undefined : force, force === commander);
    else if (!this.#force) {
      this.chosen = enemy?.name;
      this.#said = enemy ? this.#describeEnemy(enemy) : "";
    } else if (verb === "support") {
      if (force && !enemy && force !== this.chosen) this.#setTarget(force);
    } else if (enemy && !place?.holders && !this.#isRide && AT_AN_ENEMY.includes(verb)) {
      this.#setTarget(force);
    } else this.#setTarget(place ? this.#targetOf(place) : at);
    this.#update();
  }

  #choose(name, isRide = false) {
    this.chosen = name;
    this.#isRide = isRide && Boolean(name);
    [this.#steps, this.#current, this.#draft, this.#said] = [[{}], 0, undefined, ""];
    byId("copies").checked = byId("binding").checked = false;
  }

  #reveal() {
    const { field } = this.page;
    const points = [this.inHand?.from, this.#step.target].map((target) => field.locate(target));
    field.reveal(points.filter(Boolean));
  }

  /** By its name, unless a force has that name too. */
  #targetOf({ text, at }) {
    return this.#isForce(text) ? at : text;
  }

  #isForce(target) {
    const { forces, enemies, friends } = this.page.view;
    return [...forces, ...enemies, ...friends].some(({ name }) => name === target);
  }

  #setVerb(verb) {
    const step = this.#step;
    if ((verb === "support") !== (step.do === "support")) {
      Object.assign(step, { target: undefined, via: undefined, after: undefined });
    } else if (this.#isForce(step.target) && !AT_AN_ENEMY.includes(verb)) {
      step.target = this.page.field.locate(step.target);
    }
    if (!AT_A_POST.includes(verb)) step.facing = undefined;
    step.do = verb;
  }

  #setTarget(target) {
    this.#step.target = target;
    const isBattery = this.#force.arm.endsWith("artillery");
    if (!this.#isRide) this.#step.do ??= isBattery ? "bombard" : "advance";
  }

  /** The place becomes a waypoint. */
  #goOn() {
    const { target, via = [] } = this.#step;
    const point = this.#isForce(target) ? this.page.field.locate(target) : target;
    Object.assign(this.#step, { via: [...via, point], target: undefined });
    byId("where").focus();
  }

  #lacks({ do: verb, target, via }) {
    if (this.#isRide) return false;
    return (
      !verb || (target === undefined && (!VERBS[verb][1] || (via?.length && verb !== "withdraw")))
    );
  }

  #order() {
    const blank = {
      target: null,
      via: null,
      after: null,
      start: null,
      until: null,
      formation: null,
      facing: null,
    };
    const filled = (step) => Object.entries(step).filter(([, value]) => value !== undefined);
    const task = this.#steps.reduceRight(
      (then, step) => ({ ...blank, ...Object.fromEntries(filled(step)), then }),
      null,
    );
    const [copies, binding] = [byId("copies").checked ? 2 : null, byId("binding").checked || null];
    return {
      to: this.chosen,
      ...task,
      copies,
      binding,
      draft: this.#draft,
      sent: null,
      when: null,
    };
  }

  async #send() {
    if (byId("send").disabled) return;
    byId("send").disabled = true;
    const { page } = this;
    const [path, body] = this.#isRide
      ? ["move", { to: this.#step.target ?? null }]
      : ["order", this.#order()];
    if (await page.act(path, body)) {
      this.clear("It is in your order book. Give another, or wait for news.");
      page.papers.open("book");
    } else this.#update();
  }

  // Showing

  #update() {
    const { view, field } = this.page;
    const force = this.#force;
    byId("composer").inert = view.waiting;
    byId("wording").hidden = byId("about").hidden = !force;
    fill(byId("to"), this.#forceOptions(), this.#isRide ? SELF : keyOf(force?.name));
    say(byId("prompt"), this.#prompt());
    field.redraw();
    this.#asked++;
    if (!force) return;
    byId("about").replaceChildren(...this.#about(force));
    this.#showStep(force, this.#step);
    this.#preview();
  }

  #prompt() {
    const step = this.#step;
    if (this.page.view.waiting) return "You can give orders again when the clock stops for you.";
    if (!this.#force) return this.#said || "Pick one of your forces, on the map or in this list.";
    if (this.#isRide) return "Pick where to ride. The nearer you are, the sooner news comes.";
    if (!step.do)
      return this.#current
        ? "What are they to do next?"
        : "Now pick a place on the map, or say what to do.";
    if (!this.#lacks(step)) return VERBS[step.do][0];
    if (step.via?.length) return "Now pick where they go from there.";
    return step.do === "support" ? "Pick the friend to support." : "Now pick a place on the map.";
  }

  #forceOptions() {
    const [own, ...below] = this.page.view.forces;
    const label = ({ name, depth, men, status }) => {
      const state = { absent: "not yet come", steady: number(men) }[status] ?? status;
      return `${"\u2003".repeat(depth - 1)}${name} (${state})`;
    };
    return [
      option("", "Choose…"),
      ...below.map((force) => option(keyOf(force.name), label(force))),
      ...group("Yourself", [
        option(keyOf(own.name), "Your whole command"),
        option(SELF, "Your own headquarters"),
      ]),
    ];
  }

  #ago(seen) {
    const age = this.page.view.now - seen;
    return age < TURN ? "just now" : `${span(age)} ago`;
  }

  #describeEnemy({ name, strength, status, where, seen }) {
    return `${name}, of the enemy: ${strength}, ${status}, ${where}. Seen ${this.#ago(seen)}.`;
  }

  #about({ men, guns, status, seen, doing, parent, hq }) {
    if (this.#isRide) return [];
    const troops = [men && `${number(men)} men`, guns && `${guns} guns`].filter(Boolean).join(", ");
    const state = status === "absent" ? "not yet on the field" : hq ? "" : status;
    const facts = [troops, state, status !== "absent" && `heard of ${this.#ago(seen)}`];
    const up = () => {
      this.#choose(parent);
      this.#update();
      byId("to").focus();
    };
    return [
      `${capital(facts.filter(Boolean).join("; "))}. `,
      doing ? `Last ordered to ${doing}. ` : "No orders that you know of. ",
      parent && parent !== this.page.view.commander
        ? button(`Order all of ${parent}`, up, { class: "link" })
        : "",
    ];
  }

  #showStep(force, step) {
    const isRide = this.#isRide;
    for (const id of ["verbs", "timing", "more", "waypoint"]) byId(id).hidden = isRide;
    const able = { bombard: force.guns > 0, bridge: force.engineers };
    for (const radio of byId("verbs").querySelectorAll("input")) {
      radio.checked = radio.value === step.do;
      radio.parentElement.hidden = !radio.checked && able[radio.value] === false;
    }
    fill(byId("where"), this.#placeOptions(step), keyOf(step.target));
    byId("waypoint").disabled = !this.page.field.locate(step.target) || step.do === "support";
    byId("then").disabled = this.#steps.some((one) => this.#lacks(one));
    fill(byId("start"), this.#hours("At once", step.start), keyOf(step.start));
    fill(byId("until"), this.#hours("No set hour", step.until), keyOf(step.until));
    byId("formation").value = step.formation ?? "";
    fill(byId("facing"), facings(step.facing), keyOf(step.facing));
    byId("facing").parentElement.hidden = !AT_A_POST.includes(step.do);
    byId("copies").parentElement.hidden = force.name === this.page.view.commander;
    say(byId("send"), isRide ? "Ride" : "Send the order");
    this.#showWaypoints(step);
    this.#showSteps();
  }

  #showWaypoints(step) {
    const { via = [] } = step;
    const undo = () => {
      const last = via.pop();
      step.target ??= last;
      this.#update();
      byId("where").focus();
    };
    byId("via").hidden = !via.length;
    byId("via").replaceChildren(
      `By way of ${via.length} waypoint${via.length > 1 ? "s" : ""}. `,
      button("Take out the last", undo, { class: "link" }),
    );
  }

  #showSteps() {
    const steps = this.#steps;
    const go = (index) => {
      this.#current = index;
      this.#update();
      byId("steps").children[index]?.focus();
    };
    const tab = (step, i) =>
      button(`${i + 1}. ${capital(step.do ?? "…")}`, () => go(i), {
        "aria-pressed": i === this.#current,
      });
    const drop = () => {
      steps.splice(this.#current, 1);
      go(Math.max(this.#current - 1, 0));
    };
    byId("steps").hidden = steps.length < 2;
    byId("steps").replaceChildren(
      ...steps.map(tab),
      button("Drop this step", drop, { class: "link" }),
    );
  }

  #placeOptions({ do: verb, target }) {
    const { view, field } = this.page;
    const named = (forces) => forces.map(({ name }) => option(keyOf(name), name));
    const places = (isObjective) =>
      field.places
        .filter(({ holders }) => Boolean(holders) === isObjective)
        .sort((a, b) => a.text.localeCompare(b.text))
        .map((place) => option(keyOf(this.#targetOf(place)), place.text));
    const atEnemies = !this.#isRide && AT_AN_ENEMY.includes(verb);
    const groups =
      verb === "support"
        ? group("Friends", named(view.friends.filter(({ name }) => name !== this.chosen)))
        : [
            ...group("Objectives", places(true)),
            ...group("The enemy", named(atEnemies ? view.enemies : [])),
            ...group("Places", places(false)),
          ];
    const none = this.#isRide ? "Wherever the troops go" : (VERBS[verb]?.[1] ?? "Choose…");
    const isListed = groups.some((one) => [...one.children].some((o) => o.value === keyOf(target)));
    const other = Array.isArray(target) ? "The point on the map" : target;
    return [
      option("", none),
      ...(target && !isListed ? [option(keyOf(target), other)] : []),
      ...groups,
    ];
  }

  /** Every ten minutes at first, and then more thinly. */
  #hours(none, chosen) {
    const { view, sheet, time } = this.page;
    const times = new Set(chosen === undefined ? [] : [chosen]);
    const first = view.now + TURN - ((view.now + sheet.start) % TURN);
    for (let t = first; t < Math.min(sheet.ends, view.now + 48 * HOUR); t += TURN) {
      if (t < view.now + 3 * HOUR || (t + sheet.start) % (30 * MINUTE) === 0) times.add(t);
    }
    const sorted = [...times].sort((a, b) => a - b);
    return [option("", none), ...sorted.map((t) => option(keyOf(t), time(t)))];
  }

  /** The order in words, and when it should arrive; or else why it cannot be given. */
  async #preview() {
    const [asked, preview] = [this.#asked, byId("preview")];
    const isWhole = !this.#steps.some((step) => this.#lacks(step));
    byId("send").disabled = !isWhole;
    if (!isWhole || this.#isRide || this.page.view.waiting) return preview.replaceChildren();
    await new Promise((resolve) => setTimeout(resolve, THINKS_FOR));
    if (asked !== this.#asked) return;
    const words = await ask("preview", this.#order()).then(
      ({ text, fate }) => [html("q", {}, text), " ", html("b", {}, fate)],
      (error) => [html("b", { class: "wrong" }, `${capital(causeOf(error))}.`)],
    );
    if (asked === this.#asked) preview.replaceChildren(...words);
  }
}
