// Times and numbers, worded as the rest of battlesim words them.

export const MINUTE = 60;
export const TURN = 600;
export const HOUR = 3600;
const DAY = 24 * HOUR;

/** Which day of the battle it is at `t`, from 1. */
export const dayOf = (start, t) =>
  Math.floor((Math.round((start + t) / MINUTE) * MINUTE) / DAY) + 1;

/** The time of day at `t`, in a battle that starts `start` seconds after midnight. */
export function clock(start, t) {
  const second = Math.round((start + t) / MINUTE) * MINUTE;
  const day = dayOf(start, t);
  const time = new Date(second * 1000).toISOString().slice(11, 16);
  return day === 1 ? time : `day ${day} ${time}`;
}

/** The date of a battle's `day`, given that of its first as `1809-04-21`. */
export function dateOf(first, day) {
  const date = new Date(Date.parse(first) + (day - 1) * DAY * 1000);
  return date.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
}

export function span(seconds) {
  const minutes = Math.round(seconds / MINUTE);
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  if (!hours) return `${rest} min`;
  return rest ? `${hours} h ${String(rest).padStart(2, "0")} min` : `${hours} h`;
}

export const number = (value) => Math.round(value).toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const spaced = (word) => word.replaceAll("_", " ");

/** The greatest of 1, 2, 5, 10, 20... that is no more than `value`. */
export function roundDown(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((step) => step * power <= value) ?? 1);
}
