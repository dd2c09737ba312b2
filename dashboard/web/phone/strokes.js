// Enters and corrects strokes on a phone: with one tap for the usual ones, and piece by piece for any other.

import { ask, send } from "../shared/api.js";
import { button, enabled } from "../shared/controls.js";
import { disc, element, fill } from "../shared/dom.js";
import { consistent, lineOf, NOTHING, questionAbout, strokeEditor } from "../shared/stroke-editor.js";
import { capital, piecesInWords } from "../shared/words.js";
import { paperForms } from "./paper.js";
import { rowButton } from "./parts.js";
import { changeAndClose, sheet } from "./sheet.js";
import { showError } from "./toast.js";

const USUAL = [
  [],
  ["white"],
  ["black"],
  ["white", "white"],
  ["black", "black"],
  ["white", "black"],
  ["queen"],
  ["queen", "white"],
  ["queen", "black"],
  ["striker"],
];

export const discs = (kinds) => element("span.discs", kinds.slice(0, 9).map(disc));

/** Returns a button that shows these pieces. */
export const pick = (kinds, onclick, words = capital(piecesInWords(kinds))) => button([discs(kinds), words], onclick);

/** Returns the stroke editor, over a button that says what it would save. `save` is given the stroke's line. */
export function editor(was, save, words) {
  const done = button("", () => save(line()), "primary");
  const onchange = ({ pocketed, foul }) => fill(done, `${words}: ${piecesInWords(pocketed)}${foul ? ", foul" : ""}`);
  const { fields, line } = strokeEditor(was, { onchange });
  return [fields, done];
}

/** Adds to a match's log. Resolves to whether the change was made. */
export const record = (match, body) => changeAndClose(`/api/matches/${match}/log`, body);

let previewing = false;

/** As `record`; but if the change would alter the result, or who played later strokes, it says so and asks first. */
export async function revise(match, body) {
  if (previewing) return;
  previewing = true;
  const preview = await send(`/api/matches/${match}/log`, { ...body, preview: true }).catch(showError);
  previewing = false;
  if (!preview) return;
  const question = questionAbout(
    preview,
    () => revise(match, { ...body, keep_players: true }),
    () => record(match, body),
  );
  return question ? sheet(question.title, question.content) : record(match, body);
}

/** Undo and Redo, each naming what it would do. */
export function undoButtons({ undo, redo }, act) {
  const one = (words, what, name) =>
    enabled(
      button([words, what && element("small", what)], () => act({ do: name })),
      what,
    );
  return (undo || redo) && element("div.grid.undoing", one("↶ Undo", undo, "undo"), one("Redo ↷", redo, "redo"));
}

/** Corrects, removes or goes before one play of any match. */
export function correct(match, play) {
  const amend = (line) => revise(match, { do: "amend", target: play.id, play: line });
  const insert = (line) => revise(match, { do: "insert", target: play.id, play: line });
  const before = `Before ${play.stroke ? "" : "this "}${play.title.toLowerCase()}`;
  const withPaper = (show) => ask(`/api/matches/${match}/control`).then(({ paper }) => show(paper), showError);
  const rest = element(
    "div.grid.three.otherwise",
    button("Add a missed stroke before it", () => sheet(before, editor(NOTHING, insert, "Add")), "quiet"),
    button("Add a board before it", () => withPaper((paper) => sheet(before, paperForms(paper, insert))), "quiet"),
    button("It never happened", () => revise(match, { do: "delete", target: play.id }), "quiet"),
  );
  const [kind] = play.play.split(" ");
  if (kind === "board" || kind === "result")
    return withPaper((paper) => sheet(play.part, element("p", play.call), paperForms(paper, amend, kind), rest));
  if (!play.stroke) return sheet("Change this call", element("p", play.ruling), rest);
  const { pocketed, jumped, flags, foul } = play.stroke;
  const was = { pocketed, jumped, flags, foul };
  const others = USUAL.filter((kinds) => [...kinds].sort().join() !== [...pocketed].sort().join()).slice(0, 9);
  sheet(
    `${play.title} · ${play.by}`,
    element("p", `Scored as ${play.stroke.words.toLowerCase()}. What really went down?`),
    element(
      "div.grid.three.picks",
      others.map((kinds) => pick(kinds, () => amend(lineOf(consistent({ ...was, pocketed: kinds }))))),
    ),
    element("p.quiet", "Or piece by piece:"),
    editor(was, amend, "Save"),
    rest,
  );
}

/** Every play of a match, board by board, the latest first. With `onPick` each can be corrected, and with `onWatch` seen again. */
export function playList(plays, onPick, onWatch = null) {
  const boards = new Map();
  for (const play of [...plays].reverse()) boards.set(play.part, [...(boards.get(play.part) ?? []), play]);
  const item = (play) =>
    element(
      "li",
      element(
        "div",
        element(
          "b",
          element("span.clipped", play.by ? `${play.title} · ${play.by}` : play.title),
          discs(play.stroke?.pocketed ?? []),
          play.stroke?.pocketed.length > 0 && element("small", play.stroke.words),
          play.doubtful && element("span.tag", "? Doubtful"),
        ),
        element("p.quiet", play.ruling),
      ),
      onWatch && play.followed && rowButton("Watch", play.title.toLowerCase(), () => onWatch(play)),
      onPick &&
        element(
          "button",
          { type: "button", "aria-label": `Change ${play.title.toLowerCase()}`, onclick: () => onPick(play) },
          "Change",
        ),
    );
  return [...boards].map(([part, list]) => [element("h3", part), element("ol.plays", list.map(item))]);
}
