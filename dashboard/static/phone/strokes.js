// Says what a stroke did: with one tap for the usual ones, and piece by piece for any other.
// A stroke is sent as a line of the typed notation.

import { change, report, send } from "../api.js";
import { disc, element, fill } from "../dom.js";
import { button, choices, closeSheet, discs, sheet } from "./parts.js";

export const NOTHING = { pocketed: [], jumped: [], flags: [], foul: false };
const COLOURS = ["white", "black"];
const USUAL = [[], ["white"], ["black"], ["white", "white"], ["black", "black"], ["white", "black"], ["queen"], ["queen", "white"], ["queen", "black"], ["striker"]];
const COUNTS_SHOWN = 5;

const capital = (words) => words[0].toUpperCase() + words.slice(1);
const count = (kinds, kind) => kinds.filter((each) => each === kind).length;
const withCount = (kinds, kind, number) => [...kinds.filter((each) => each !== kind), ...Array(number).fill(kind)];

export const lineOf = ({ pocketed, jumped, flags, foul }) => [...pocketed, ...jumped.map((kind) => `jumped_${kind}`), ...flags, ...(foul ? ["foul"] : [])].join(" ") || "-";

const wordsOf = (kinds) => capital([...new Set(kinds)].map((kind) => (count(kinds, kind) > 1 ? `${count(kinds, kind)} ${kind}` : kind)).join(" + ") || "nothing");

export const pick = (kinds, onclick, words = wordsOf(kinds)) => button([discs(kinds), words], onclick);

// A stroke that moved a coin was neither short nor without contact.
function tidy(stroke) {
  const moved = [...stroke.pocketed, ...stroke.jumped].some((kind) => kind !== "striker");
  return { ...stroke, flags: stroke.flags.filter((flag) => !moved || !["short", "no_contact"].includes(flag)) };
}

/** `save` is given the stroke's line. */
export function editor(was, save, words) {
  const stroke = structuredClone(was);
  const done = button("", () => save(lineOf(tidy(stroke))), "primary");
  const redraw = () => fill(done, `${words}: ${wordsOf(stroke.pocketed).toLowerCase()}${stroke.foul ? ", foul" : ""}`);
  const set = (list, kind) => (number) => {
    stroke[list] = withCount(stroke[list], kind, Number(number));
    redraw();
  };
  const tick = (label, checked, onchange) =>
    element("label", element("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) }), element("span.clipped", label));
  const member = (label, list, kind) => tick(label, stroke[list].includes(kind), set(list, kind));
  const counter = (kind, from, to) => {
    const numbers = Array.from({ length: to - from }, (_, n) => [from + n, String(from + n)]);
    return choices(`${capital(kind)} coins pocketed`, numbers, count(stroke.pocketed, kind), set("pocketed", kind));
  };
  const row = (kind) => {
    const many = count(stroke.pocketed, kind) >= COUNTS_SHOWN;
    const line = element("div.count", element("span", disc(kind), capital(kind)), counter(kind, 0, many ? 10 : COUNTS_SHOWN));
    if (!many) line.lastChild.append(button("+", () => line.lastChild.replaceWith(counter(kind, 0, 10)), "quiet"));
    return line;
  };
  const foul = tick("Foul", stroke.foul, (on) => redraw((stroke.foul = on)));
  const rare = element(
    "details",
    { open: stroke.jumped.length + stroke.flags.length > 0 },
    element("summary", "Jumped off the board, or not a proper stroke"),
    element(
      "div.stack",
      element("div.count", element("span", "Jumped"), element("div.choices", [...COLOURS, "queen", "striker"].map((kind) => member(capital(kind), "jumped", kind)))),
      element("div.choices", member("No contact", "flags", "no_contact"), member("Too short", "flags", "short"), member("Off the lines", "flags", "off_baseline")),
    ),
  );
  redraw();
  return [COLOURS.map(row), element("div.choices", member("Queen", "pocketed", "queen"), member("Striker", "pocketed", "striker"), foul), rare, done];
}

/** Resolves to whether the change was made, and then closes the sheet that asked for it. */
export const record = (match, body) => change(`/api/matches/${match}/log`, body).then((made) => (made && closeSheet(), made));

let previewing = false;

/** As `record`; but if the change would alter the result, or who played later strokes, it says so and asks first. */
export async function revise(match, body) {
  if (previewing) return;
  previewing = true;
  const preview = await send(`/api/matches/${match}/log`, { ...body, preview: true }).catch(report);
  previewing = false;
  if (!preview) return;
  const { result, turns } = preview;
  if (!result && !turns) return record(match, body);
  const keep = () => revise(match, { ...body, keep_players: true });
  sheet(
    turns ? "Who played the later strokes?" : "Change the result?",
    turns && [element("p", turns), button("Keep them with who played them", keep, "primary"), element("p.quiet", "Or let them follow the turn as it now runs.")],
    result && element("p", result),
    button(turns ? "Let them follow the turn" : "Change the result", () => record(match, body), turns ? "" : "primary"),
  );
}

/** Undo and Redo, each naming what it would do. */
export function undoButtons({ undo, redo }, act) {
  const one = (words, what, name) => Object.assign(button([words, what && element("small", what)], () => act({ do: name })), { disabled: !what });
  return (undo || redo) && element("div.grid.undoing", one("↶ Undo", undo, "undo"), one("Redo ↷", redo, "redo"));
}

/** Corrects, removes or goes before one play of any match. */
export function correct(match, play) {
  const amend = (line) => revise(match, { do: "amend", target: play.id, play: line });
  const insert = () => sheet(`Before ${play.title.toLowerCase()}`, editor(NOTHING, (line) => revise(match, { do: "insert", target: play.id, play: line }), "Add"));
  const rest = element("div.grid", button("Add a missed stroke before it", insert, "quiet"), button("It never happened", () => revise(match, { do: "delete", target: play.id }), "quiet"));
  if (!play.stroke) return sheet("Change this call", element("p", play.ruling), rest);
  const { pocketed, jumped, flags, foul } = play.stroke;
  const was = { pocketed, jumped, flags, foul };
  const others = USUAL.filter((kinds) => [...kinds].sort().join() !== [...pocketed].sort().join()).slice(0, 9);
  sheet(
    `${play.title} · ${play.by}`,
    element("p", `Scored as ${play.stroke.words.toLowerCase()}. What really went down?`),
    element("div.grid.three.picks", others.map((kinds) => pick(kinds, () => amend(lineOf(tidy({ ...was, pocketed: kinds })))))),
    element("p.quiet", "Or piece by piece:"),
    editor(was, amend, "Save"),
    rest,
  );
}

/** Every play of a match, board by board, the latest first. With `onPick`, each can be corrected. */
export function playList(plays, onPick) {
  const boards = new Map();
  for (const play of [...plays].reverse()) boards.set(play.board, [...(boards.get(play.board) ?? []), play]);
  const item = (play) =>
    element(
      "li",
      element(
        "div",
        element("b", element("span.clipped", play.by ? `${play.title} · ${play.by}` : play.title), discs(play.stroke?.pocketed ?? []), play.stroke?.pocketed.length > 0 && element("small", play.stroke.words), play.doubtful && element("span.tag", "? Doubtful")),
        element("p.quiet", play.ruling),
      ),
      onPick && element("button", { type: "button", "aria-label": `Change ${play.title.toLowerCase()}`, onclick: () => onPick(play) }, "Change"),
    );
  return [...boards].map(([board, list]) => [element("h3", `Board ${board}`), element("ol.plays", list.map(item))]);
}
