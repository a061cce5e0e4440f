// Making elements. Children are nodes or plain text, so a user's name is never read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Set an element's text, leaving it alone if that is what it says. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const style = getComputedStyle(document.body);
export const SERIF = style.fontFamily;
export const [INK, FAINT, PAPER, PAGE, GOLD] = ["ink", "faint", "paper", "page", "gold"].map(
  (name) => style.getPropertyValue(`--${name}`).trim(),
);

/** Size a canvas for the screen's pixels, clear it, and return a pen that works in CSS pixels. */
export function penFor(canvas, width, height) {
  const ratio = window.devicePixelRatio;
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * ratio)));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(ratio, ratio);
  pen.lineJoin = "round";
  return pen;
}
