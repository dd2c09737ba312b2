// The fields that say what a stroke did, piece by piece, and the question that a correction may raise.
// A stroke is sent as a line of the typed notation.

import { button, choices, dropDown, field, numbers, tick } from "./controls.js";
import { disc, element, fill } from "./dom.js";
import { countOf } from "./lists.js";
import { capital, piecesInWords } from "./words.js";

/** @typedef {{ pocketed: string[], jumped: string[], flags: string[], foul: boolean, seat?: string }} Stroke */
/** @typedef {"pocketed" | "jumped" | "flags"} List */

/** @type {Stroke} */
export const NOTHING = { pocketed: [], jumped: [], flags: [], foul: false };

const KINDS = ["white", "black", "queen", "striker"];
const FLAGS = { no_contact: "No contact", short: "Too short", off_baseline: "Off the lines" };
const SEATS = [["", "Whoever is on turn"], ...["bottom", "right", "top", "left"].map((seat) => [seat, `The ${seat}`])];
const MOST_COINS = 9;
const USUAL_MOST_COINS = 4; // Higher numbers are behind a button.

/**
 * Returns the stroke as a line of the notation.
 * @param {Stroke} stroke
 */
export function lineOf({ pocketed, jumped, flags, foul, seat }) {
  const words = [...pocketed, ...jumped.map((kind) => `jumped_${kind}`), ...flags, ...(foul ? ["foul"] : [])];
  return `${words.join(" ") || "-"}${seat ? ` from_${seat}` : ""}`;
}

/**
 * Returns what a person can change of a line that the server wrote.
 * @param {string} line
 * @returns {Stroke}
 */
export function strokeOf(line) {
  const words = line.split(" ");
  const after = (/** @type {string} */ prefix) =>
    words.filter((word) => word.startsWith(prefix)).map((word) => word.slice(prefix.length));
  return {
    pocketed: words.filter((word) => KINDS.includes(word)),
    jumped: after("jumped_"),
    flags: words.filter((word) => word in FLAGS),
    foul: words.includes("foul"),
    seat: after("from_")[0],
  };
}

/**
 * Returns the stroke without the flags that its pieces rule out: if it moved a coin, it was neither short nor without contact.
 * @param {Stroke} stroke
 */
export function consistent(stroke) {
  const moved = [...stroke.pocketed, ...stroke.jumped].some((kind) => kind !== "striker");
  return { ...stroke, flags: stroke.flags.filter((flag) => !moved || !["short", "no_contact"].includes(flag)) };
}

/**
 * Returns the editor's `fields`, and `line()`, which gives the stroke as they now have it.
 * @param {Stroke} was
 * @param {object} options
 * @param {Stroke[]} [options.readings] The camera's other readings, each of which one tap takes.
 * @param {boolean} [options.withSeat] Whether it asks which seat the stroke came from.
 * @param {(stroke: Stroke) => unknown} [options.onchange] It is also called at once.
 */
export function strokeEditor(was, { readings = [], withSeat = false, onchange = () => {} } = {}) {
  const fields = element("div.stack");
  let stroke = was;

  /** @param {Partial<Stroke>} part */
  function change(part) {
    stroke = { ...stroke, ...part };
    onchange(stroke);
  }

  /** @type {(list: List, word: string, count: number) => void} */
  const setCount = (list, word, count) =>
    change({ [list]: [...stroke[list].filter((each) => each !== word), ...Array(count).fill(word)] });

  /** @type {(label: string, list: List, word: string) => HTMLElement} */
  const member = (label, list, word) =>
    tick(label, stroke[list].includes(word), (on) => setCount(list, word, Number(on)));

  /** @type {(list: List, colour: string, most: number) => HTMLElement} */
  function counter(list, colour, most) {
    const label = `${capital(colour)} coins ${list}`;
    const row = choices(label, numbers(0, most), countOf(stroke[list], colour), (count) =>
      setCount(list, colour, count),
    );
    if (most < MOST_COINS) row.append(button("+", () => row.replaceWith(counter(list, colour, MOST_COINS)), "quiet"));
    return row;
  }

  /** @type {(list: List, ...more: HTMLElement[]) => HTMLElement} */
  function pieces(list, ...more) {
    const coins = ["white", "black"].map((colour) => {
      const most = countOf(stroke[list], colour) > USUAL_MOST_COINS ? MOST_COINS : USUAL_MOST_COINS;
      return element("div.count", element("span", disc(colour), capital(colour)), counter(list, colour, most));
    });
    const others = element("div.choices", member("Queen", list, "queen"), member("Striker", list, "striker"), more);
    return element("div.stack", { role: "group", "aria-label": capital(list) }, coins, others);
  }

  function rarities() {
    return element(
      "details",
      { open: stroke.jumped.length + stroke.flags.length > 0 },
      element("summary", "Jumped off the board, or not a proper stroke"),
      element(
        "div.stack",
        field("Jumped off", pieces("jumped")),
        field(
          "Not a proper stroke",
          element(
            "div.choices",
            Object.entries(FLAGS).map(([flag, label]) => member(label, "flags", flag)),
          ),
        ),
      ),
    );
  }

  function draw() {
    const foul = tick("Foul", stroke.foul, (on) => change({ foul: on }));
    fill(fields, pieces("pocketed", foul), rarities());
  }

  /** @param {Stroke} reading */
  function take({ pocketed, jumped }) {
    change({ pocketed, jumped });
    draw();
  }

  const seat = dropDown(SEATS, was.seat ?? "");
  seat.onchange = () => change({ seat: seat.value });
  draw();
  onchange(stroke);
  return {
    fields: [fields, readings.length > 0 && readingButtons(readings, take), withSeat && field("Played from", seat)],
    line: () => lineOf(consistent(stroke)),
  };
}

/**
 * Returns a button for each reading that differs in its pieces.
 * @param {Stroke[]} readings
 * @param {(reading: Stroke) => void} take
 */
function readingButtons(readings, take) {
  const named = new Map(
    readings.map((it) => [piecesInWords([...it.pocketed, ...it.jumped.map((kind) => `jumped ${kind}`)]), it]),
  );
  const buttons = [...named].map(([words, reading]) => button(capital(words), () => take(reading)));
  return field("The camera's other readings", element("div.row", buttons));
}

/**
 * Returns what to ask before a correction that alters the result, or who played later strokes; or null if it alters neither.
 * @param {{ result?: string, turns?: string }} consequences As the server's preview words them.
 * @param {() => unknown} keepPlayers Called if the later strokes should stay with who played them.
 * @param {() => unknown} goOn Called if the correction should be made as it is.
 */
export function questionAbout({ result, turns }, keepPlayers, goOn) {
  if (!result && !turns) return null;
  if (!turns)
    return {
      title: "Change the result?",
      content: [element("p", result), button("Change the result", goOn, "primary")],
    };
  const content = [
    element("p", turns),
    button("Keep them with who played them", keepPlayers, "primary"),
    element("p.quiet", "Or let them follow the turn as it now runs."),
    result && element("p", result),
    button("Let them follow the turn", goOn),
  ];
  return { title: "Who played the later strokes?", content };
}
