// The names of places, the objectives, the scale bar and the north point.

import { lastBy } from "../battle.js";
import { FAINT, INK, PAGE, SERIF } from "../dom.js";
import { distance, lengthOf, nearestStretch } from "../view/geometry.js";
import { number, roundDown } from "../words.js";
import { BANK } from "./cover.js";
import { letter } from "./labels.js";
import { box, disc, ink, lines, placed, wash } from "./pen.js";

// A name is set when its feature is `least` pixels across; those of lower `rank` are set first.
const LETTERS = {
  village: { rank: 1, least: 9, size: 14, style: "small-caps", colour: INK },
  place: { rank: 2, least: 0, size: 12, style: "italic", colour: INK },
  river: { rank: 3, least: 120, size: 13, style: "italic", colour: BANK },
  hill: { rank: 4, least: 45, size: 12.5, style: "italic", colour: "#5d4726", over: true },
  lake: { rank: 5, least: 25, size: 12, style: "italic", colour: BANK, over: true },
  woods: { rank: 5, least: 45, size: 12.5, style: "italic", colour: "#3f4f28", over: true },
  marsh: { rank: 5, least: 45, size: 12, style: "italic", colour: BANK, over: true },
  stream: { rank: 6, least: 200, size: 11, style: "italic", colour: BANK },
  road: { rank: 7, least: 260, size: 11, style: "italic", colour: FAINT },
  other: { rank: 8, least: 130, size: 11, style: "italic", colour: FAINT },
};
LETTERS.track = LETTERS.road;

/** Each named place, with the lettering that its feature calls for. The battle is called after
 * those that are `famous`. */
export function gazetteer(battle, features) {
  const sized = features
    .filter(({ name }) => name)
    .map((f) => {
      const across = distance(f.bounds.slice(0, 2), f.bounds.slice(2));
      return { ...f, metres: f.area ? across : lengthOf(f.lines[0] ?? []) };
    });
  const named = new Map(
    sized.sort((a, b) => a.area - b.area || a.metres - b.metres).map((f) => [f.name, f]),
  );
  const wordsOf = (text) => ` ${text.split(/[^\p{L}\p{N}]+/u).join(" ")} `;
  const title = wordsOf(battle.all("battle_begun")[0].scenario);
  const places = battle.all("place").map(({ place, x, y, points }) => {
    const feature = named.get(place);
    const letters = LETTERS[feature?.feature ?? "place"] ?? LETTERS.other;
    const along = feature && !feature.area ? nearestStretch(feature.lines, [x, y]).angle : 0;
    return {
      ...letters,
      text: place,
      at: [x, y],
      feature,
      famous: letters.rank <= 2 && title.includes(wordsOf(place)),
      crossing: battle.all("crossing").some(({ name }) => name === place),
      angle: Math.atan(Math.tan(along)),
      holders:
        points === null ? null : battle.all("objective").filter((o) => o.objective === place),
    };
  });
  return places.sort((a, b) => a.rank - b.rank || b.feature?.metres - a.feature?.metres || 0);
}

/** A star, in the colour of the side that holds it. */
export function drawObjective(pen, [x, y], colour) {
  const point = (_, n) => {
    const [angle, out] = [(n * Math.PI) / 5, n % 2 ? 3.8 : 9];
    return [x + Math.sin(angle) * out, y - Math.cos(angle) * out];
  };
  lines(pen, Array.from({ length: 11 }, point));
  ink(pen, PAGE, 3.5);
  wash(pen, colour ?? PAGE);
  ink(pen, INK, 0.8);
}

/** The marks of places. To a commander, an objective is held by whoever he believes to hold it. */
export function drawPlaces(pen, { battle, view, t, commander }, places) {
  for (const { at, text, holders, feature, crossing } of places) {
    const pixel = view.toScreen(at);
    if (holders) {
      // Beside a bridge and not on it, so that it can be seen whether the bridge stands.
      const seat = crossing ? [pixel[0] + 17, pixel[1] - 13] : pixel;
      const his = (held) => held.headquarters === commander.name && held.objective === text;
      const known = commander ? battle.all("believes_held").filter(his) : holders;
      drawObjective(pen, seat, battle.colours.get(lastBy(known, t)?.side));
    } else if (!feature && !crossing) {
      disc(pen, ...pixel, 1.8);
      wash(pen, INK);
    }
  }
}

/** The boxes of the objectives and the villages that are large enough to be taken for a name's. */
export function sitesOf(places, view) {
  const isPlain = ({ holders, famous, feature, least }) =>
    holders || famous || (feature?.feature === "village" && feature.metres * view.scale >= least);
  return places.filter(isPlain).map((place) => {
    const [x, y] = view.toScreen(place.at);
    const built = place.feature?.feature === "village" ? place.feature.metres * view.scale : 0;
    const half = Math.max(built / 3, 10);
    return { place, box: [x - half, y - half, x + half, y + half] };
  });
}

export function writePlace(pen, lettering, place, sites) {
  const { view } = lettering;
  const { at, feature, holders, famous, least } = place;
  const across = (feature?.metres ?? 0) * view.scale;
  if (!holders && !famous && across < least) return;
  const [x, y] = view.toScreen(at);
  const clear = Math.max(
    holders ? 8 : 2,
    place.crossing && holders ? 22 : 0,
    feature?.feature === "village" ? Math.min(across / 3, 50) : 0,
  );
  const emphasis = (holders || famous) && {
    size: 15,
    style: "small-caps bold",
    colour: INK,
    over: false,
    great: true,
  };
  lettering.write(pen, {
    ...place,
    ...emphasis,
    around: [x - clear, y - clear, x + clear, y + clear],
    // A name on another place would be read as that place's.
    shun: place.over ? [] : sites.filter((site) => site.place !== place).map((site) => site.box),
  });
}

/** Draw the scale bar and the north point, and return the box that they fill. */
export function drawBearings(pen, view) {
  const metres = roundDown(170 / view.scale);
  const [left, top, long] = [58, view.height - 22, metres * view.scale];
  for (let part = 0; part < 4; part++) {
    box(pen, left + (long * part) / 4, top, long / 4, 4);
    wash(pen, part % 2 ? PAGE : INK);
    ink(pen, INK, 0.8);
  }
  const font = `12px ${SERIF}`;
  const length = metres < 1000 ? `${metres} m` : `${number(metres / 1000)} km`;
  placed(pen, [left, top], 0, () => letter(pen, "0", -8, font, INK));
  placed(pen, [left + long, top], 0, () => letter(pen, length, -8, font, INK));
  placed(pen, [28, view.height - 30], 0, () => {
    disc(pen, 0, 0, 9);
    ink(pen, INK, 0.6);
    for (let quarter = 0; quarter < 4; quarter++) {
      for (const hand of [-1, 1]) {
        lines(pen, [
          [0, 0],
          [0, quarter ? -14 : -23],
          [3.2 * hand, -3.2],
          [0, 0],
        ]);
        wash(pen, hand > 0 ? INK : PAGE);
        ink(pen, INK, 0.6);
      }
      pen.rotate(Math.PI / 2);
    }
    letter(pen, "N", -31, font, INK);
  });
  return [10, view.height - 70, left + long + 20, view.height];
}
