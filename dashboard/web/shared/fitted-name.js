// A name in a box that cannot grow. It is set smaller, then in two lines, and only then shortened. Partners both stay.
// Words are measured on a canvas, as a TV's browser is slow to lay a page out again and again.

import { element, fill } from "./dom.js";
import { lettersOf, shorterForms } from "./short-names.js";

const SMALLEST = 0.42; // Of the box's own font size.
const SMALLEST_PX = 10;
const BETTER_IN_TWO = 1.1; // Two lines must allow letters so much larger.
const LINE = 1.12; // As base.css sets it.
const SLACK = 0.97;

const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const boxes = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".fitted")]);
/** @type {(box: HTMLElement) => string[]} */
const partnersIn = (box) => JSON.parse(box.dataset.names ?? "[]");

/**
 * Returns the ways to break a name in two: at a space, or in the middle of a word that is too long for any line.
 * @type {(name: string) => string[][]}
 */
function halves(name) {
  const [words, letters] = [name.split(" "), lettersOf(name)];
  const middle = Math.ceil(letters.length / 2);
  const atSpaces = words.slice(1).map((_, at) => [words.slice(0, at + 1).join(" "), words.slice(at + 1).join(" ")]);
  const isOneLongWord = words.some((word) => lettersOf(word).length > 20);
  return [...atSpaces, ...(isOneLongWord ? [[letters.slice(0, middle).join(""), letters.slice(middle).join("")]] : [])];
}

/**
 * Returns what to draw in a box: its lines, and their size.
 * @type {(box: HTMLElement, everybody: string[]) => { lines: string[], size: number, line: number, stacked: boolean }}
 */
function layOut(box, everybody) {
  const { fontWeight, fontSize, fontFamily, textTransform, letterSpacing } = getComputedStyle(box);
  const [em, spacing] = [Number.parseFloat(fontSize), Number.parseFloat(letterSpacing) || 0];
  const [width, height] = [box.clientWidth * SLACK, box.clientHeight];
  pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;

  /** @type {(lines: string[]) => { lines: string[], size: number, line: number, stacked: boolean }} */
  function sized(lines) {
    const measured = lines.map((words) => pen.measureText(textTransform === "uppercase" ? words.toUpperCase() : words));
    const widths = measured.map((each, n) => (width - spacing * lines[n].length) / each.width);
    // Some scripts reach far above and below the line, whose middle is a third of a letter over its base.
    const reach = measured.flatMap((it) => [
      it.actualBoundingBoxAscent / em - 0.38,
      it.actualBoundingBoxDescent / em + 0.4,
    ]);
    const line = Math.max(LINE, 2 * Math.max(...reach));
    return {
      lines,
      line,
      size: Math.min(1, ...widths, (height - 1) / (lines.length * line * em)),
      stacked: lines.length > 1,
    };
  }

  /** @type {(name: string, ways: (form: string) => string[][]) => ReturnType<typeof sized>} */
  function largest(name, ways) {
    let best = sized([name]);
    const least = Math.min(Math.max(SMALLEST, SMALLEST_PX / em), (height - 1) / (best.line * em), 1);
    for (const form of shorterForms(name, everybody)) {
      const worth = (/** @type {typeof best} */ { size, stacked }) => size / (stacked ? BETTER_IN_TWO : 1);
      best = ways(form)
        .map(sized)
        .sort((a, b) => worth(b) - worth(a))[0];
      if (best.size >= least) break;
    }
    return best;
  }

  const partners = partnersIn(box);
  if (partners.length < 2) return largest(partners[0], (form) => [[form], ...halves(form)]);
  const beside = sized([partners.join(" & ")]);
  const stacked = sized(
    partners
      .map((name) => largest(name, (form) => [[`${form} &`]]).lines[0].slice(0, -2))
      .map((form, n) => (n ? form : `${form} &`)),
  );
  return beside.size >= Math.max(SMALLEST, SMALLEST_PX / em) && beside.size * BETTER_IN_TWO >= stacked.size
    ? { ...beside, lines: [`${partners[0]} &`, partners[1]] }
    : stacked;
}

/** @param {HTMLElement[]} changed */
function fit(changed) {
  const everybody = [...new Set(boxes().flatMap(partnersIn))];
  const shown = changed.filter((box) => box.clientWidth > 0);
  for (const [n, { lines, size, line, stacked }] of shown.map((box) => layOut(box, everybody)).entries()) {
    const [box, isPair] = [shown[n], partnersIn(shown[n]).length > 1];
    const parts = lines.map((words, at) =>
      element(
        `span.${isPair && String(at) === box.dataset.up ? "up" : ""}`,
        element("bdi", isPair && !at ? words.slice(0, -2) : words),
        isPair && !at && "\u00a0&\u00a0",
      ),
    );
    const inner = element(`span.${stacked ? "stacked" : ""}`, parts);
    Object.assign(inner.style, { fontSize: `${size}em`, lineHeight: String(line) });
    fill(box, inner);
  }
}

const sizes = new ResizeObserver((entries) => {
  const changed = entries.map(({ target }) => /** @type {HTMLElement} */ (target));
  for (const box of changed) if (!box.isConnected) sizes.unobserve(box);
  fit(changed);
});
document.fonts.addEventListener("loadingdone", () => fit(boxes()));

// A box is watched only once it is on the page, as many are made and never put there.
new MutationObserver((changes) => {
  for (const added of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
    if (!(added instanceof Element)) continue;
    for (const box of added.matches(".fitted") ? [added] : added.querySelectorAll(".fitted")) sizes.observe(box);
  }
}).observe(document.documentElement, { childList: true, subtree: true });

/**
 * Returns the box for a name, or for two partners'. Its style must give it a width and a height.
 * @param {string | string[]} names
 * @param {number} up Which partner is on turn, if either.
 */
export function fittedName(names, kind = "span", up = -1) {
  const partners = [names].flat();
  const whole = partners.join(" & ");
  const known = { "data-names": JSON.stringify(partners), "data-up": up, title: whole };
  return element(`${kind}.fitted`, known, element("span", element("bdi", whole)));
}

/**
 * As `fittedName`, for a side of the scoreboard or of a result.
 * @param {{ name: string, players?: { name: string, on_turn: boolean }[] }} side
 */
export function fittedSide({ name, players }, kind = "span") {
  if (!players) return fittedName(name.split(" & ").length === 2 ? name.split(" & ") : name, kind);
  const up = players.findIndex((player) => player.on_turn);
  return players.length > 1
    ? fittedName(
        players.map((player) => player.name),
        kind,
        up,
      )
    : fittedName(name, kind);
}
