// Builds and fills elements. Words are only ever set as text, so a player's name cannot become markup.

/** @typedef {unknown} Content A node, text or a number, or a list of them at any depth. What is falsy, but for 0, is left out. */
/**
 * @template {string} Kind
 * @typedef {Kind extends `${infer Tag}.${string}` ? Tag : Kind} TagOf
 */
/**
 * @template {string} Tag
 * @typedef {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : HTMLElement} ElementOf
 */

const SVG = "http://www.w3.org/2000/svg";

/**
 * Returns the first match, which the page must have.
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export const find = (selector, within = document) => /** @type {Found} */ (within.querySelector(selector));

/**
 * Makes an HTML element: `element("p.quiet", { title: "x" }, "words", child)`. The properties may be left out.
 * @template {string} Kind
 * @param {Kind} kind
 * @param {...Content} rest
 */
export function element(kind, ...rest) {
  const made = build(kind, rest, document.createElement.bind(document), (key) => key.includes("-") || key === "role");
  return /** @type {ElementOf<TagOf<Kind>>} */ (made);
}

/**
 * Makes an SVG element, as `element` does.
 * @param {string} kind
 * @param {...Content} rest
 */
export function shape(kind, ...rest) {
  return /** @type {SVGGraphicsElement} */ (
    build(
      kind,
      rest,
      (tag) => document.createElementNS(SVG, tag),
      () => true,
    )
  );
}

/**
 * @param {string} kind
 * @param {Content[]} rest
 * @param {(tag: string) => Element} create
 * @param {(key: string) => boolean} isAttribute
 */
function build(kind, rest, create, isAttribute) {
  const names = kind.split(".");
  const made = create(names[0]);
  const properties = /** @type {object} */ (rest[0]?.constructor === Object ? rest.shift() : {});
  for (const [key, value] of Object.entries(properties)) {
    if (isAttribute(key)) made.setAttribute(key, value);
    else Object.assign(made, { [key]: value });
  }
  for (const each of names.slice(1).filter(Boolean)) made.classList.add(each);
  return fill(made, rest);
}

/**
 * Replaces the target's children, and returns the target.
 * @template {Element} Target
 * @param {Target} target
 * @param {...Content} children
 */
export function fill(target, ...children) {
  const kept = /** @type {(Node | string)[]} */ (children.flat(Infinity).filter((child) => child || child === 0));
  target.textContent = "";
  target.append(...kept);
  return target;
}

/**
 * As `fill`, unless the target has just these children already. That keeps the focus, and a tap that has begun.
 * @param {Element} target
 * @param {Element[]} wanted
 */
export function keepChildren(target, wanted) {
  const { children } = target;
  if (children.length !== wanted.length || wanted.some((child, n) => child !== children[n])) fill(target, wanted);
}

/**
 * Sets the target's text, and hides it when there is nothing to say.
 * @param {HTMLElement} target
 * @param {string | number | null | undefined | false} text
 */
export function write(target, text) {
  target.hidden = !text && text !== 0;
  const words = target.hidden ? "" : String(text);
  if (target.textContent !== words) target.textContent = words; // A screen reader repeats what is rewritten.
}

/**
 * Runs a script, and resolves once it has run or failed. A page on disk may do that, but may not fetch a file.
 * @param {string} src
 */
export function runScript(src) {
  const script = document.head.appendChild(element("script", { src }));
  return new Promise((done) => Object.assign(script, { onload: done, onerror: done })).then(() => script.remove());
}

/**
 * A piece, as an ornament beside words that name it.
 * @param {string} kind
 */
export const disc = (kind) => element(`i.disc.${kind}`, { "aria-hidden": true });

/**
 * A piece that stands in place of its name.
 * @param {string} kind
 */
export const namedDisc = (kind) => element(`i.disc.${kind}`, { role: "img", "aria-label": kind });

/**
 * A name, in whichever direction it is written.
 * @param {string} text
 */
export const name = (text) => element("bdi", text);
