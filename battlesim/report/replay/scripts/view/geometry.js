// Points are [x, y]. On the ground they are metres, with y north; on the screen, pixels.

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const mix = (from, to, share) => from + (to - from) * share;
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const between = (a, b, share) => [mix(a[0], b[0], share), mix(a[1], b[1], share)];

export function lengthOf(path) {
  let length = 0;
  for (let i = 1; i < path.length; i++) length += distance(path[i - 1], path[i]);
  return length;
}

/** The first `share` of a path. */
export function partOf(path, share) {
  let left = lengthOf(path) * share;
  for (let i = 1; i < path.length; i++) {
    const step = distance(path[i - 1], path[i]);
    if (left < step) return [...path.slice(0, i), between(path[i - 1], path[i], left / step)];
    left -= step;
  }
  return path;
}

/** [west, south, east, north]. */
export function boundsOf(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x);
    box[3] = Math.max(box[3], y);
  }
  return box;
}

export const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** Whether a point is inside an area, given as its outlines and its holes. */
export function within(rings, x, y) {
  let inside = false;
  for (const ring of rings) {
    for (let i = 1; i < ring.length; i++) {
      const [a, b] = [ring[i - 1], ring[i]];
      const crosses = a[1] > y !== b[1] > y;
      if (crosses && x < mix(a[0], b[0], (y - a[1]) / (b[1] - a[1]))) inside = !inside;
    }
  }
  return inside;
}

/** How far the nearest of some lines is from a point, and its angle there on the screen. */
export function nearestStretch(lines, point) {
  let best = { metres: Infinity, angle: 0 };
  for (const line of lines) {
    for (let i = 1; i < line.length; i++) {
      const [a, b] = [line[i - 1], line[i]];
      const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
      const along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
      const metres = distance(point, between(a, b, clamp(along, 0, 1)));
      if (metres < best.metres) best = { metres, angle: Math.atan2(-dy, dx) };
    }
  }
  return best;
}

/** A number from 0 up to 1 that looks random, and is the same in every frame. */
export function scatter(a, b, c = 0) {
  let hash = Math.imul(a, 374761393) + Math.imul(b, 668265263) + Math.imul(c, 1274126177);
  hash = Math.imul(hash ^ (hash >>> 13), 1103515245);
  hash = Math.imul(hash ^ (hash >>> 16), 2246822519);
  return ((hash ^ (hash >>> 15)) >>> 0) / 2 ** 32;
}
