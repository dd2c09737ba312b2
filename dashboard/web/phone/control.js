// The control page: starts a match, keeps its score and puts it right.

import { ask, send } from "../shared/api.js";
import { button, enabled } from "../shared/controls.js";
import { element, fill, find, keepChildren, write } from "../shared/dom.js";
import { lastOf } from "../shared/lists.js";
import { atTable, stayAwake } from "../shared/screen.js";
import { lineOf, NOTHING } from "../shared/stroke-editor.js";
import { follow } from "../shared/updates.js";
import { askForCount, showCalls } from "./calls.js";
import { chooseDrill, drillCards } from "./drills.js";
import { showNavigation } from "./navigation.js";
import { askWhoPractises, editMatch, newMatchForm, startMatch } from "./new-match.js";
import { scoringPad } from "./pad.js";
import { paired } from "./pairing.js";
import { paperForms } from "./paper.js";
import { practiceCards } from "./practice.js";
import { doubtCard, leftCard, notCountedCard, warningCard } from "./questions.js";
import { showQueue } from "./queue.js";
import { scoreCard } from "./score-card.js";
import { sheet } from "./sheet.js";
import { correct, discs, editor, playList, record, revise, undoButtons } from "./strokes.js";
import { offerTables } from "./tables.js";
import { showError } from "./toast.js";
import { showWrongCall } from "./wrong-calls.js";

const view = { scoreboard: null, control: null, news: null };
const version = () => view.control.version;
const act = (body) => record("current", { ...body, after: version() });

// The version is the one at opening, so a stroke that somebody else enters meanwhile is not entered again.
function otherStroke() {
  const after = version();
  sheet(
    `${view.control.on_turn}'s stroke`,
    editor(NOTHING, (play) => record("current", { do: "play", play, after }), "Enter"),
  );
}

function paperEntry() {
  const { paper, version: after } = view.control;
  sheet(
    paper.board,
    paperForms(paper, (play) => record("current", { do: "play", play, after })),
  );
}

const pad = scoringPad((play) => act({ do: "play", play }), otherStroke);

// The same players and rules. The next player breaks.
function rematch({ players }, kind = "") {
  const words = players[1] ? `Rematch: ${players[1]} to break` : "Rematch";
  return button(element("span.clipped", words), () => startMatch({ rematch: true }, view.control), kind);
}

function lastCard({ last, phase }, control) {
  const foul = () =>
    revise(control.match, { do: "amend", target: last.id, play: lineOf({ ...last.stroke, foul: true }) });
  return [
    element("h2.clipped", last.by ? `${last.title} · ${last.by}` : last.title),
    last.stroke?.pocketed.length > 0 && element("p.reading", discs(last.stroke.pocketed), last.stroke.words),
    element("p.ruling", last.ruling),
    last.id &&
      element(
        "div.grid",
        button("Wrong? Fix it", () => correct(control.match, last), phase === "over" ? "" : "primary"),
        enabled(button("It was a foul", foul), last.stroke && !last.stroke.foul),
      ),
    undoButtons(control, act),
    phase === "over" && rematch(control, "primary"),
  ];
}

function allStrokes() {
  const { match } = view.control;
  ask(`/api/matches/${match}`).then(
    ({ plays }) =>
      sheet(
        "Every stroke",
        playList(plays, (play) => correct(match, play)),
      ),
    showError,
  );
}

function askWhoPlays() {
  const { scoreboard, control } = view;
  const handOver = () => act({ do: "new_players", target: control.board_began });
  const above = scoreboard.phase === "playing" && [
    rematch(control),
    control.board_began && button("New players began this board", handOver),
  ];
  newMatchForm(() => view.control).then((form) => sheet("New match", above, form), showError);
}

function moreButtons({ phase, paused, last, sides }, control, byHand) {
  const underWay = phase === "playing" || phase === "ready";
  return [
    underWay && !paused && button("Pause", () => act({ do: "pause" })),
    underWay && !byHand && button("Add a missed stroke", otherStroke),
    underWay && !byHand && button("Enter a board or the final score", paperEntry),
    last.paths.length > 0 && button("Replay on the TV", () => send("/api/screens/replay").catch(showError)),
    last.stroke &&
      last.paths.length > 0 &&
      element("a.button", { href: `/replay/matches/${control.match}/?stroke=${last.id}` }, "Share this stroke"),
    last.id && button("Every stroke", allStrokes),
    control.match && control.calls.length > 0 && button("Umpire's calls", () => showCalls(view.control, sides)),
    control.match && button("Names and rules", () => editMatch(control.match, control)),
    (underWay || view.news.queue.on) && !control.booked && button("New match", askWhoPlays),
    !control.booked && button("Solo practice", askWhoPractises),
    !control.booked && button("Drills", () => chooseDrill()),
  ];
}

function matchCards(scoreboard, control) {
  const { phase, paused, heading, camera, sides, queen } = scoreboard;
  const byHand = camera.status !== "watching";
  const underWay = phase === "playing" || phase === "ready";
  const resume = [
    element("h2", "Paused"),
    element("p", "The clocks are stopped, and the camera scores nothing."),
    button("Play on", () => act({ do: "resume" }), "primary"),
  ];
  const caption = [
    heading.slice(phase === "over" ? 0 : 1, -1).join(" · ") || lastOf(heading),
    queen ? `Queen ${queen.words.toLowerCase()}` : "Final score",
  ];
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
  const failed = (error) => {
    formIsUp = false;
    showError(error);
  };
  if (wanted && !formIsUp)
    newMatchForm(() => view.control).then((form) => fill(find("#next"), element("h2", "New match"), form), failed);
  if (!wanted) fill(find("#next"));
  formIsUp = wanted;
  find("#next").hidden = !wanted;
}

// Likewise the questions, whose pictures would flicker.
let asked = "";

function showQuestions({ match, doubts, warnings, left, removed }) {
  const recount = () => askForCount(view.control, view.scoreboard.sides);
  const now = JSON.stringify([doubts, warnings, left, removed]);
  if (asked === now) return;
  asked = now;
  fill(
    find("#questions"),
    removed && notCountedCard(match),
    doubts.length > 0 && doubtCard(match, doubts[0], doubts.length > 1),
    warnings.map((warning) => warningCard(match, warning, version, recount)),
    left && leftCard(left, version),
  );
}

// A form that is open follows the house rules that are saved meanwhile.
let nextRules = "";

function followRules(rules) {
  if (nextRules !== JSON.stringify(rules))
    document.querySelector("form.new-match")?.dispatchEvent(new Event("rules-changed"));
  nextRules = JSON.stringify(rules);
}

// The queue's card has this table's names too.
let queued = "";

function showNews({ tables, tournament, queue }, { sides }) {
  offerTables(tables);
  Object.assign(find("#tournament"), { hidden: !tournament, href: `${atTable("/tournaments")}#id=${tournament}` });
  const now = JSON.stringify([queue, sides.map((side) => side.name)]);
  if (queued !== now) showQueue(queue, view).catch(showError);
  queued = now;
}

function draw() {
  const { scoreboard, control, news } = view;
  if (!scoreboard || !control || !news) return;
  const { phase, camera, troubles } = scoreboard;
  const focused = document.activeElement.matches("main button") && document.activeElement.textContent;
  for (const [id, content] of Object.entries(
    (phase === "practice" ? (scoreboard.practice.drill ? drillCards : practiceCards) : matchCards)(scoreboard, control),
  )) {
    if (content instanceof Element) keepChildren(find(`#${id}`), [content]);
    else fill(find(`#${id}`), content);
    find(`#${id}`).hidden = !content;
  }
  const unwell = ["lost", "looking"].includes(camera.status) ? [`${camera.words}.`, camera.detail] : [];
  write(find("#health"), [...unwell, ...troubles].join(" ").trim());
  write(find("#revisions"), scoreboard.revisions.join(" "));
  showQuestions(control);
  showWrongCall(control.wrong_calls);
  followRules(control.next_rules);
  showNews(news, scoreboard);
  showNext((phase === "waiting" || phase === "over") && !news.queue.on);
  find("main").hidden = false;
  if (location.hash === "#new-match") {
    history.replaceState(null, "", location.pathname + location.search);
    if (!formIsUp && !control.booked) askWhoPlays();
  }
  if (focused && !document.activeElement.matches("main button"))
    [...find("main").querySelectorAll("button")]
      .find((each) => each.textContent === focused)
      ?.focus({ preventScroll: true });
}

function showStale(stale) {
  find("#stale").hidden = !stale;
  document.body.classList.toggle("stale", stale);
}

showNavigation();
paired().then(() => {
  const take = (part) => (value) => {
    view[part] = value;
    draw();
  };
  const parts = { scoreboard: take("scoreboard"), control: take("control"), news: take("news") };
  addEventListener("changed", follow(parts, showStale));
  stayAwake();
});
