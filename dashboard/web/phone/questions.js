// The cards that ask a person to settle a doubtful stroke, or to confirm or dismiss a warning.

import { button } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { atTable } from "../shared/screen.js";
import { change } from "./changes.js";
import { correct, record, revise } from "./strokes.js";

function pictures(id) {
  const pair = element("div.grid.pictures");
  for (const when of ["before", "after"]) {
    const image = element("img", {
      src: atTable(`/api/pictures/${id}/${when}.jpg`),
      alt: `The board ${when} the stroke. Tap to enlarge.`,
      width: 480,
      height: 480,
    });
    pair.append(
      element(
        "figure",
        button(image, () => pair.classList.toggle("large")),
        element("figcaption", when === "before" ? "Before" : "After"),
      ),
    );
  }
  return pair;
}

export function doubtCard(match, doubt, othersWaiting) {
  const answer = ({ label, change: body }, n) =>
    button(
      [label, n === 0 && doubt.stroke && doubt.scored && element("small", "as scored")],
      () => (body.do === "new_players" ? record : revise)(match, body),
      n ? "" : "primary",
    );
  return element(
    "section.card.question",
    { "aria-label": "Doubtful call" },
    element("h2", doubt.stroke ? `? ${doubt.title}: what went down?` : "? Is this right?"),
    element("p", doubt.by ? `${doubt.by} played it. ${doubt.why}` : `${doubt.call} ${doubt.why}`),
    doubt.pictures && pictures(doubt.id),
    element(`div.grid.picks.${doubt.answers.length > 2 ? "three" : ""}`, doubt.answers.map(answer)),
    doubt.stroke && button("Something else", () => correct(match, doubt), "quiet"),
    othersWaiting && element("p.quiet", "An earlier call needs checking too. It comes up next."),
  );
}

export function warningCard(match, { id, text, answers }, version, recount) {
  return element(
    "section.card.question",
    element("h2", "! Warning"),
    element("p", text),
    element(
      "div.row",
      answers.map(({ label, change: body }) => button(label, () => record(match, { ...body, after: version() }))),
      answers.length === 0 && button("Count the board", recount),
      button("Dismiss", () => record(match, { do: "dismiss", target: id }), "primary"),
    ),
  );
}

export function leftCard({ match, words }, version) {
  return element(
    "section.card.question",
    { "aria-label": "Unfinished match" },
    element("h2", "A match was left unfinished"),
    element("p", `${words}. It is kept, and another has the table.`),
    button("Go back to that match", () => change(`/api/matches/${match}/resume`, { after: version() })),
  );
}

export function notCountedCard(match) {
  return element(
    "section.card.question",
    element("h2", "Not counted again"),
    element("p", "This game is in the history already, so this copy is left out of it."),
    button("It is another game: count it", () => change(`/api/matches/${match}/bring_back`, {})),
  );
}
