// One battle's records, unpacked and sorted by whom they concern.

/** The battles that the page carries. */
export async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json()).map((data) => new Battle(data));
}

/** How many of some records, in order of time, have happened by `t`. */
export function countBy(records, t) {
  let [low, high] = [0, records.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (records[middle].t <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lastBy = (records, t) => records[countBy(records, t) - 1];

/** The records after `from`, up to and including `to`. */
export const during = (records, from, to) =>
  records.slice(countBy(records, from), countBy(records, to));

// For each kind of record, the list of a force that it goes in, and the key that names the force.
const FILES = {
  arrived: ["moves", "force"],
  move: ["moves", "unit"],
  headquarters_moved: ["moves", "headquarters"],
  loss: ["strengths", "unit"],
  stragglers: ["strengths", "unit"],
  status: ["statuses", "unit"],
  halted: ["halts", "unit"],
  logistics: ["supplies", "unit"],
  leader_fell: ["leaders", "headquarters"],
  leader_replaced: ["leaders", "headquarters"],
  roll: ["dice", "actor"],
  ruling: ["dice", "actor"],
  order_settled: ["settled", "to"],
  in_view: ["news", "headquarters"],
  told: ["news", "headquarters"],
  forgot: ["news", "headquarters"],
};
const LISTS = new Set(Object.values(FILES).map(([list]) => list));

/** A side's colour, dark enough for small letters. */
export const inkOf = (colour) => `color-mix(in srgb, ${colour} 72%, black)`;

export class Battle {
  #kinds = new Map();

  constructor({ keys, rows, account, colours, contingents = [], odds }) {
    const records = rows.map((row) => {
      const record = { kind: row[0] };
      keys[row[0]].forEach((key, i) => {
        record[key] = row[i + 1];
      });
      if (!this.#kinds.has(record.kind)) this.#kinds.set(record.kind, []);
      this.#kinds.get(record.kind).push(record);
      return record;
    });
    const [opening] = this.all("battle_begun");
    this.start = opening.start;
    this.opened = opening.t;
    this.end = records.at(-1).t;
    this.sides = opening.sides;
    this.colours = new Map(this.sides.map((side, i) => [side, colours[i]]));
    this.contingents = contingents;
    this.account = account.map(([t, text, rank]) => ({ t, text, rank }));
    this.odds = odds;
    this.#muster(records);
    this.#sortMessages();
  }

  /** The records of one kind, in order of time. */
  all(kind) {
    return this.#kinds.get(kind) ?? [];
  }

  /** The times for which a side or a command had given way: `since`, and until `t`. */
  retreats(name) {
    const own = (kind) => this.all(kind).filter(({ force }) => force === name);
    return own("broke").map(({ t: since, side, cause }) => {
      // A rescued army takes its commands with it, but not those that have quit for good.
      const ends = ({ force, t }) =>
        t > since && (force === name || (force === side && cause !== "losses"));
      const stood = this.all("stood").find(ends);
      return { since, t: stood?.t ?? this.end, cause, forGood: !stood };
    });
  }

  #muster(records) {
    this.forces = new Map();
    for (const listed of this.all("force")) {
      const lists = Object.fromEntries([...LISTS].map((list) => [list, []]));
      const isItsOwn = ({ side, name }) => side === listed.side && name === listed.contingent;
      const colour = this.contingents.find(isItsOwn)?.colour ?? this.colours.get(listed.side);
      const name = listed.force;
      const more = { name, colour, hq: listed.arm === "hq", index: this.forces.size, below: [] };
      this.forces.set(name, { ...listed, ...lists, ...more, ink: inkOf(colour) });
    }
    const all = [...this.forces.values()];
    for (const force of all) this.forces.get(force.parent)?.below.push(force);
    for (const record of records) {
      const [list, key] = FILES[record.kind] ?? [];
      if (list) this.forces.get(record[key])[list].push(record);
    }
    const naturally = new Intl.Collator("en", { numeric: true }).compare;
    const descend = (force, depth) => {
      force.depth = depth;
      force.below.sort((a, b) => a.hq - b.hq || naturally(a.name, b.name));
      const under = force.below.flatMap((next) => descend(next, depth + 1));
      force.commanded = force.below.reduce((men, next) => men + next.commanded, force.men);
      return [force, ...under];
    };
    /** The order of battle: each headquarters, then its units, then its subordinates. */
    this.forceList = this.sides.flatMap((side) =>
      all.filter((top) => top.side === side && !top.parent).flatMap((top) => descend(top, 0)),
    );
  }

  #sortMessages() {
    this.orders = new Map(this.all("order_written").map((order) => [order.order, order]));
    this.messages = new Map();
    for (const entry of this.all("ledger")) {
      this.messages.set(entry.message, { ...entry, name: entry.message, riders: [] });
    }
    /** Each copy of a message has a rider, as has each ADC's errand and each supply train. */
    const riders = new Map();
    const riderOf = ({ order, report, copy }) =>
      copy > 1 ? `${order} (copy ${copy})` : (order ?? report);
    for (const sent of [...this.all("order_sent"), ...this.all("report_sent")]) {
      const message = this.messages.get(sent.order ?? sent.report);
      if (!message) continue;
      const rider = { message, left: sent.t, stretches: [] };
      message.about = sent.about;
      message.riders.push(rider);
      riders.set(riderOf(sent), rider);
    }
    for (const lost of [...this.all("order_lost"), ...this.all("report_lost")]) {
      const rider = riders.get(riderOf(lost));
      if (rider) rider.lost = lost;
    }
    this.riders = [...riders.values()];
    for (const ride of this.all("ride")) {
      const rider = riders.get(ride.message);
      if (rider) rider.stretches.push(ride);
      else this.riders.push({ left: ride.began, stretches: [ride] });
    }
  }
}
