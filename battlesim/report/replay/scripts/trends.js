// Strength and odds through the day: a line for each side.

import { inkOf, lastBy } from "./battle.js";
import { Chart, pathOf } from "./chart.js";
import { html, say, svg } from "./dom.js";
import { isFighting, stanceAt } from "./stance.js";
import { number, percent, roundDown, TURN } from "./words.js";

/** Each side's `series` is points with `t` and `value`, and perhaps `low` and `high`. */
class Trend extends Chart {
  #readings = [];

  build(width, height) {
    const { battle, series, most, word } = this;
    const bottom = height - 16;
    this.left = 44;
    const y = (value) => bottom - ((bottom - 7) * value) / most;
    const step = roundDown(most / (height > 110 ? 3 : 2));
    const levels = Array.from({ length: Math.floor(most / step) + 1 }, (_, n) => [
      svg("path", { class: "grid", d: `M${this.left} ${y(n * step)}H${this.right}` }),
      svg("text", { x: this.left - 5, y: y(n * step) + 4, "text-anchor": "end" }, word(n * step)),
    ]);
    const curves = battle.sides.map((side, i) => {
      const colour = battle.colours.get(side);
      const along = (key) => series[i].map((point) => [this.x(point.t), y(point[key])]);
      const band = "low" in series[i][0] && pathOf([...along("low"), ...along("high").reverse()]);
      return [
        band && svg("path", { d: band, style: `fill: ${colour}; opacity: 0.16` }),
        svg("path", { class: "trend", d: pathOf(along("value")), stroke: colour }),
      ];
    });
    this.#readings = battle.sides.map((side) =>
      html("b", { style: `color: ${inkOf(battle.colours.get(side))}` }),
    );
    this.figure.querySelector(".key").replaceChildren(...this.#readings);
    const label = this.figure.querySelector("h2").textContent;
    const turns = (this.turningPoints ?? []).map(({ since, t }) => {
      const place = { x: this.x(since), width: this.x(t) - this.x(since), height: bottom };
      return svg("rect", { class: "turning", ...place }, svg("title", {}, "A turning point"));
    });
    const retreats = battle.sides.flatMap((side) =>
      battle.retreats(side).map(({ since, t }) => {
        const place = { x: this.x(since), width: this.x(t) - this.x(since), y: bottom - 4 };
        const band = { class: "retreat", ...place, height: 4, fill: battle.colours.get(side) };
        return svg("rect", band, svg("title", {}, `The ${side} side is in retreat`));
      }),
    );
    return [
      this.plot(
        { width, height, bottom, label },
        turns,
        levels,
        retreats,
        curves,
        this.hourNames(height - 3),
      ),
    ];
  }

  draw(moment) {
    super.draw(moment);
    this.#readings.forEach((reading, i) => {
      const { value } = lastBy(this.series[i], moment.t) ?? this.series[i][0];
      say(reading, `${this.battle.sides[i]} ${this.word(value)}`);
    });
  }
}

/** The men of the units that are on the field and still obey. */
export class StrengthChart extends Trend {
  word = number;
  series = this.battle.sides.map((side) => {
    const units = this.battle.forceList.filter((force) => force.side === side && !force.hq);
    return Array.from({ length: Math.floor(this.battle.end / TURN) + 1 }, (_, turn) => {
      const fighting = units.map((unit) => stanceAt(unit, turn * TURN)).filter(isFighting);
      return { t: turn * TURN, value: fighting.reduce((sum, { men }) => sum + men, 0) };
    });
  });
  most = Math.max(10, ...this.series.flat().map(({ value }) => value));
}

export class OddsChart extends Trend {
  word = percent;
  most = 1;
  turningPoints = this.battle.odds.turning_points;
  series = this.battle.sides.map((side) =>
    this.battle.odds.points.map(({ t, wins }) => ({ t, ...wins[side], value: wins[side].rate })),
  );
}
