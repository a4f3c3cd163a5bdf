// Building elements. A string is always text: nothing in the console parses markup.

/** Only a tabletop's panel is ever in a frame. */
export const IS_FRAMED = globalThis.self !== globalThis.top;

/**
 * `h("p.muted", { id: "note" }, "text", child)`. The attributes may be left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...unknown} rest
 * @returns {ElementFor<Selector extends `${infer Tag}.${string}` ? Tag : Selector>}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(/** @type {any} */ (document.createElement(tag)), classes, rest);
}

/**
 * @template Tag
 * @typedef {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement} ElementFor
 */

/** @param {string} selector @param {...unknown} rest */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/**
 * Replaces the children. Lists are flattened, and blanks dropped, so `test && child` works.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...unknown} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/**
 * Like `fill`, but an element that stays is not touched, and so keeps the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child)
      parent.insertBefore(child, parent.children[place] ?? null);
  });
}

/**
 * Returns a function that calls `draw` only with data that differs from the last, since drawing
 * again would lose the focus, and any press that is under way.
 * @template Data
 * @param {(data: Data) => unknown} draw
 */
export function whenChanged(draw) {
  /** @type {string | null} */
  let drawn = null;
  return (/** @type {Data} */ data) => {
    const wanted = JSON.stringify(data);
    if (wanted === drawn) return;
    drawn = wanted;
    draw(data);
  };
}

/**
 * One of the elements that index.html holds.
 * @param {"page" | "toast" | "announcer" | "icon" | "systems"} id
 */
export const fixture = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let lastId = 0;
export const newId = () => `id-${++lastId}`;

/**
 * A frame's host may forbid it, and nothing says so. So the window gets a `download` event, with the file.
 * @param {string} name @param {string[]} parts @param {string} type
 */
export function download(name, parts, type) {
  dispatchEvent(new CustomEvent("download", { detail: { name, parts } }));
  const href = URL.createObjectURL(new Blob(parts, { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} value */
const isBlank = (value) => value === null || value === undefined || value === false;

/** @param {any[]} children @returns {(Node | string)[]} */
const present = (children) =>
  children.flat(Infinity).filter((each) => !isBlank(each) && each !== "");

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {string[]} classes
 * @param {any[]} rest
 */
function build(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (isBlank(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}
