// Building elements. A string only ever becomes a text node, so players' text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @param {string} name a tag with its classes, such as "p.note"
 * @param {Record<string, any>} [properties] those with a hyphen, and `role`, are attributes
 * @param {...(Child | Child[])} children
 * @returns {any}
 */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else Object.assign(element, { [key]: value });
  }
  fill(element, ...children);
  return element;
}

/**
 * Replace what an element holds. The focus stays on the control with the same `data-key`.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  const nodes = kept.map((child) => (child instanceof Node ? child : String(child)));
  keepingTheFocus(element, () => element.replaceChildren(...nodes));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Give an element one child for each item, drawing only those that have changed. The rest need
 * no new layout, and keep a selection or a finger that is on them.
 * @template T
 * @param {Element} element @param {T[]} items @param {(item: T) => Element} draw
 */
export function fillWithEach(element, items, draw) {
  keepingTheFocus(element, () => {
    for (const [place, item] of items.entries()) {
      const [before, source] = [element.children[place], JSON.stringify(item)];
      if (before && drawnFrom.get(before) === source) continue;
      const now = draw(item);
      drawnFrom.set(now, source);
      if (before) before.replaceWith(now);
      else element.append(now);
    }
    while (element.children.length > items.length) element.lastElementChild?.remove();
  });
}

/** @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} element @param {() => void} redraw */
function keepingTheFocus(element, redraw) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  const key = focused && focused.getAttribute("data-key");
  redraw();
  if (!key) return;
  for (const each of element.querySelectorAll("button")) {
    if (each.dataset.key === key) each.focus({ preventScroll: true });
  }
}

/** @param {string} path @param {number} [size] the side of the square that it is drawn in */
export function drawing(path, size = 24) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", `0 0 ${size} ${size}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", path);
  return svg;
}

const ICONS = {
  send: "M12 19V5M6 11l6-6 6 6",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
};

/** @param {keyof typeof ICONS} icon @param {string} label @param {() => void} onclick */
export function iconButton(icon, label, onclick) {
  return el("button.icon", { type: "button", "aria-label": label, onclick }, drawing(ICONS[icon]));
}

/**
 * Redraw, and stay at the end unless the reader has scrolled back.
 * @param {Element} scroller @param {() => void} redraw
 */
export function keepingToTheEnd(scroller, redraw) {
  const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
  redraw();
  if (following) scroller.scrollTop = scroller.scrollHeight;
}
