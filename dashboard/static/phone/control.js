// The control page: starts a match, keeps its score and puts it right.

import { ask, report, send } from "../api.js";
import { element, fill, find, write } from "../dom.js";
import { frame, paired } from "../frame.js";
import { follow, stayAwake } from "../link.js";
import { askForCount, showCalls } from "./calls.js";
import { askWhoPractises, editMatch, newMatchForm, startMatch } from "./new-match.js";
import { button, discs, scoreCard, sheet } from "./parts.js";
import { practiceCards } from "./practice.js";
import { doubtCard, warningCard } from "./questions.js";
import { correct, editor, lineOf, NOTHING, pick, playList, record } from "./strokes.js";

const view = { scoreboard: null, control: null };
const version = () => view.control.version;
const act = (body) => record("current", { ...body, after: version() });
const enabled = (made, on) => Object.assign(made, { disabled: !on });

// The version is the one at opening, so a stroke that somebody else enters meanwhile is not entered again.
function otherStroke() {
  const after = version();
  sheet(`${view.control.on_turn}'s stroke`, editor(NOTHING, (play) => record("current", { do: "play", play, after }), "Enter"));
}

function pad({ on_turn: player, colour, on_bed: bed, broken }) {
  const [own, other] = colour === "black" ? ["black", "white"] : ["white", "black"];
  const enter = (play) => () => act({ do: "play", play });
  const drop = (...kinds) => enabled(pick(kinds, enter(kinds.join(" ") || "-")), kinds.every((kind) => !(kinds.filter((each) => each === kind).length > bed[kind])));
  return [
    element("h2.clipped", `${player}: what went down?`),
    element("div.grid.picks", drop(), drop(own)),
    element(
      "div.grid.three.picks",
      [drop(own, own), drop(other), drop("striker"), drop("queen")],
      broken ? button("Foul", enter("foul")) : button("No contact", enter("no_contact")),
      button("Something else", otherStroke),
    ),
  ];
}

// The side that did not break first does now.
function rematch(sides, { players, doubles }, kind) {
  const words = players.length ? `Rematch: ${sides[1].name} to break` : "Rematch";
  return button(element("span.clipped", words), () => startMatch({ players, doubles, breaker: "B" }, version()), kind);
}

function lastCard({ last, phase, sides }, control) {
  const foul = () => record(control.match, { do: "amend", target: last.id, play: lineOf({ ...last.stroke, foul: true }) });
  return [
    element("h2.clipped", last.by ? `${last.title} · ${last.by}` : last.title),
    last.stroke?.pocketed.length > 0 && element("p.reading", discs(last.stroke.pocketed), last.stroke.words),
    element("p.ruling", last.ruling),
    last.id && element("div.grid", button("Wrong? Fix it", () => correct(control.match, last), phase === "over" ? "" : "primary"), enabled(button("It was a foul", foul), last.stroke && !last.stroke.foul)),
    (control.can_undo || control.can_redo) &&
      element("div.grid", enabled(button("↶ Undo", () => act({ do: "undo" })), control.can_undo), enabled(button("Redo ↷", () => act({ do: "redo" })), control.can_redo)),
    phase === "over" && rematch(sides, control, "primary"),
  ];
}

function allStrokes() {
  const { match } = view.control;
  ask(`/api/matches/${match}`).then(({ plays }) => sheet("Every stroke", playList(plays, (play) => correct(match, play))), report);
}

function moreButtons({ phase, paused, last, sides }, control, byHand) {
  const underWay = phase === "playing" || phase === "ready";
  const above = phase === "playing" && [element("p", "The match in play is kept, as unfinished."), rematch(sides, control)];
  return [
    underWay && !paused && button("Pause", () => act({ do: "pause" })),
    underWay && !byHand && button("Add a missed stroke", otherStroke),
    last.paths.length > 0 && button("Replay on the TV", () => send("/api/screens/replay").catch(report)),
    last.id && button("Every stroke", allStrokes),
    control.match && control.calls.length > 0 && button("Umpire's calls", () => showCalls(view.control, sides)),
    control.match && button("Names and rules", () => editMatch(control.match, control)),
    underWay && button("New match", () => newMatchForm(version).then((form) => sheet("New match", above, form), report)),
    button("Solo practice", askWhoPractises),
  ];
}

function matchCards(scoreboard, control) {
  const { phase, paused, heading, camera, sides, queen } = scoreboard;
  const byHand = camera.status !== "watching";
  const underWay = phase === "playing" || phase === "ready";
  const resume = [element("h2", "Paused"), element("p", "The clocks are stopped, and the camera scores nothing."), button("Play on", () => act({ do: "resume" }), "primary")];
  const caption = [heading.slice(phase === "over" ? 0 : 1, -1).join(" · ") || heading.at(-1), queen ? `Queen ${queen.words.toLowerCase()}` : "Final score"];
  return {
    score: phase !== "waiting" && scoreCard(caption, sides),
    pad: paused ? resume : underWay && byHand && pad(control),
    last: phase !== "waiting" && lastCard(scoreboard, control),
    more: moreButtons(scoreboard, control, byHand),
  };
}

// The form is made once each time it comes up, so that news from the table does not wipe what is being typed.
let formIsUp = false;

function showNext(wanted) {
  if (wanted && !formIsUp) newMatchForm(version).then((form) => fill(find("#next"), element("h2", "New match"), form), (error) => report(error, (formIsUp = false)));
  if (!wanted) fill(find("#next"));
  formIsUp = wanted;
  find("#next").hidden = !wanted;
}

// Likewise the questions, whose pictures would flicker.
let asked = "";

function showQuestions({ match, doubts, warnings }) {
  const recount = () => askForCount(view.control, view.scoreboard.sides);
  if (asked === (asked = JSON.stringify([doubts, warnings]))) return;
  fill(find("#questions"), doubts.length > 0 && doubtCard(match, doubts[0], doubts.length > 1), warnings.map((warning) => warningCard(match, warning, version, recount)));
}

function draw() {
  const { scoreboard, control } = view;
  if (!scoreboard || !control) return;
  const { phase, camera, troubles } = scoreboard;
  const focused = document.activeElement.matches("main button") && document.activeElement.textContent;
  for (const [id, content] of Object.entries((phase === "practice" ? practiceCards : matchCards)(scoreboard, control))) {
    fill(find(`#${id}`), content).hidden = !content;
  }
  const unwell = ["lost", "looking"].includes(camera.status) ? [`${camera.words}.`, camera.detail] : [];
  write(find("#health"), [...unwell, ...troubles].join(" ").trim());
  write(find("#revisions"), scoreboard.revisions.join(" "));
  showQuestions(control);
  showNext(phase === "waiting" || phase === "over");
  find("main").hidden = false;
  if (focused) [...document.querySelectorAll("main button")].find((each) => each.textContent === focused)?.focus({ preventScroll: true });
}

function showStale(stale) {
  find("#stale").hidden = !stale;
  document.body.classList.toggle("stale", stale);
}

frame();
paired().then(() => {
  const take = (part) => (value) => draw((view[part] = value));
  addEventListener("changed", follow({ scoreboard: take("scoreboard"), control: take("control") }, showStale));
  stayAwake();
});
