// The club's page: the ladder and results (#season=NAME), the roster (#players), one player (#player=NAME), one match
// (#match=ID), or the removed ones (#removed).

import { ask } from "../../shared/api.js";
import { button, dropDown, field } from "../../shared/controls.js";
import { element, name } from "../../shared/dom.js";
import { atTable, inHall } from "../../shared/screen.js";
import { day, signed } from "../../shared/words.js";
import { showCalls } from "../calls.js";
import { change } from "../changes.js";
import { clubPage } from "../club-page.js";
import { editMatch } from "../new-match.js";
import { card } from "../parts.js";
import { scoreCard } from "../score-card.js";
import { changeAndClose, sheet } from "../sheet.js";
import { correct, playList, revise, undoButtons } from "../strokes.js";
import { showError } from "../toast.js";
import { showExamples } from "./example.js";
import { otherVersion } from "./other-version.js";
import { rosterPage } from "./roster.js";
import { seasonCards } from "./season.js";

const playerLink = (player, kind = "a") => element(kind, { href: `#${new URLSearchParams({ player })}` }, name(player));
const HAS_A_WIDE_WORD = /\S{13}|[^ -\u024f]{7}/;
const who = (player) => element(`td.who.${HAS_A_WIDE_WORD.test(player) ? "wide" : ""}`, playerLink(player));
const cells = (...values) => values.map((value) => element("td", value));

/** On a phone, a name that has no room beside its figures has a line of its own above them. */
function tableRows(row) {
  const all = row.flat();
  const at = all.findIndex((cell) => cell.matches(".wide"));
  if (at < 0 || innerWidth > 600) return element("tr", all);
  const named = all.splice(0, at + 1);
  named[at].colSpan = all.length + 1;
  return [element("tr", named), element("tr.under", element("td", { colSpan: at + 1 }), all)];
}

function table(heads, rows, empty) {
  if (!rows.length) return element("p.quiet", empty);
  const head = heads.map((words) => element(["Player", "Against"].includes(words) ? "th.who" : "th", words));
  return element("table", element("thead", element("tr", head)), element("tbody", rows.map(tableRows)));
}

function aboutMatch({
  started_s: started,
  rules_title: rules,
  in_games: inGames,
  winner,
  conceded,
  removed,
  other_version: other,
  superseded,
  friendly,
  table: where,
}) {
  return [
    removed && "Removed",
    other && "Other version",
    superseded && "Replaced",
    day(started),
    where,
    friendly && "Friendly",
    rules,
    inGames && "in games",
    conceded && "conceded",
    winner === "draw" ? "drawn" : !winner && "unfinished",
  ]
    .filter(Boolean)
    .join(" · ");
}

// How many matches each list has been opened to, so that news does not shorten it again.
const opened = new Map();

async function results(filter = {}, title = "Matches", none = "None has been played yet.") {
  const list = element("ol.results");
  const side = ({ name: words, score, won }) => [
    element(`bdi.clipped.${won ? "won" : ""}`, words),
    element(`b.${won ? "won" : ""}`, score),
  ];
  const older = button("Older matches", () => load(), "quiet");
  async function load() {
    const { matches, more } = await ask(
      `/api/matches?${new URLSearchParams({ ...filter, skip: String(list.children.length) })}`,
    );
    list.append(
      ...matches.map((match) =>
        element(
          "li",
          element("a", { href: `#match=${match.id}` }, match.sides.map(side), element("small", aboutMatch(match))),
        ),
      ),
    );
    older.hidden = !more;
  }
  const key = JSON.stringify(filter);
  older.addEventListener("click", () => opened.set(key, list.children.length + 1));
  do await load();
  while (!older.hidden && list.children.length < opened.get(key));
  return card(title, list.children.length ? [list, older] : element("p.quiet", none));
}

function seasonChoice({ season, seasons }) {
  const list = dropDown([...seasons.map((it) => [it.name, it.name]), ["", "All time"]], season ?? "");
  list.onchange = () => location.assign(`#${new URLSearchParams({ season: list.value })}`);
  return seasons.length > 0 && field("Season", list);
}

async function wholeClub(season) {
  const query = season === null ? "" : `?${new URLSearchParams({ season })}`;
  const [club, matches] = await Promise.all([ask(`/api/club${query}`), results()]);
  const { ladder, bests, damaged } = club;
  const rung = (line) => [
    cells(line.place),
    who(line.name),
    cells(line.won, line.drawn, line.lost),
    element("td.aside", signed(line.change)),
    element("td.figure", line.rating),
  ];
  const best = (line, n) => [
    cells(n + 1),
    who(line.name),
    element("td.aside", day(line.started_s)),
    element("td.figure", line.strokes),
  ];
  const left = element(
    "div.stack",
    card(
      "Ladder",
      damaged && element("p.notice", "Part of the roster or of a tournament is damaged: restore a backup."),
      seasonChoice(club),
      table(
        ["#", "Player", "Won", "Drawn", "Lost", "Last", "Rating"],
        ladder.map(rung),
        "Give your names when you start a match, and the winner tops the ladder.",
      ),
    ),
    card(
      "Practice bests",
      table(
        ["#", "Player", "Set on", "Strokes"],
        bests.map(best),
        "Nobody has cleared the board in solo practice yet.",
      ),
    ),
  );
  return [
    element("h1.unseen-words", "Club"),
    element(
      "div.columns",
      left,
      element("div.stack", matches, !inHall && element("a.button.quiet", { href: "#removed" }, "Removed matches")),
    ),
  ];
}

const removedMatches = async () => [
  element("h1.unseen-words", "Club"),
  await results({ removed: "1" }, "Removed matches", "None has been removed."),
];

async function onePlayer(asked) {
  const [player, matches, season] = await Promise.all([
    ask(`/api/club/player?${new URLSearchParams({ name: asked.get("player") })}`),
    results({ player: asked.get("player") }, "All matches"),
    seasonCards(asked),
  ]);
  const figure = (value, words) => element("p", element("b", value ?? "–"), element("small", words));
  const figures = element(
    "div.grid.three.figures",
    figure(player.standing?.place, "on the ladder"),
    figure(player.standing?.rating, "ladder rating"),
    figure(player.best?.strokes, "practice best"),
  );
  const rivals = player.head_to_head.map((line) => [who(line.name), cells(line.won, line.drawn, line.lost)]);
  const left = element(
    "div.stack",
    element("section.card", element("h1", { dir: "auto" }, player.name), figures),
    season.span,
    season.figures,
  );
  const met = card(
    "Head to head, all time",
    table(["Against", "Won", "Drawn", "Lost"], rivals, "No finished match yet."),
  );
  return element("div.columns", left, element("div.stack", season.strokes, met, season.rounds, matches));
}

function askToRemove({ match }) {
  const remove = () => changeAndClose(`/api/matches/${match}/remove`, {});
  sheet(
    "Remove this match?",
    element("p", "It leaves the history and the ladder. It stays under Removed matches, and can be brought back."),
    button("Remove it", remove, "primary"),
  );
}

async function resume({ match }) {
  const { version, under_way: underWay } = (await ask("/api/view?parts=control")).control;
  const go = () =>
    change(`/api/matches/${match}/resume`, { after: version }).then(
      (made) => made && location.assign(atTable("/control")),
    );
  if (!underWay) return go();
  sheet(
    "Leave the match in play?",
    element("p", `${underWay}. It is kept unfinished, and can be resumed.`),
    button("Resume this one", go),
  );
}

function matchTools(match, control) {
  if (!control.may_change)
    return element("p.quiet", "Only a manager can change an earlier match. Set-up says how to become one.");
  if (control.removed)
    return (
      control.may_remove && button("Bring it back", () => change(`/api/matches/${match.id}/bring_back`, {}), "primary")
    );
  return [
    undoButtons(control, (body) => revise(match.id, { ...body, after: control.version })),
    element(
      "div.grid",
      !control.over && !control.on_table && button("Resume at the table", () => resume(control).catch(showError)),
      control.calls.length > 0 && button("Calls, or end it", () => showCalls(control, match.sides)),
      button("Names and rules", () => editMatch(match.id, match)),
      control.may_remove && button("Remove this match", () => askToRemove(control)),
    ),
  ];
}

async function oneMatch(id) {
  const [match, { paired }] = await Promise.all([
    ask(`/api/matches/${encodeURIComponent(id)}`),
    inHall ? { paired: false } : ask("/api/pairing"),
  ]);
  const control = paired && (await ask(`/api/matches/${match.id}/control`));
  const boards = match.state.boards.map(({ winner, points }, n) => [
    cells(n + 1),
    element("td.who", name(match.sides["AB".indexOf(winner)].name)),
    element("td.figure", points),
  ]);
  const left = element(
    "div.stack",
    scoreCard(
      [aboutMatch(match)],
      match.sides.map((side) => ({ ...side, lit: side.won, status: side.won && "Winner" })),
    ),
    match.other_version && (await otherVersion(match)),
    card("Boards", table(["#", "Player", "Points"], boards, "None was finished.")),
    !inHall && element("a.button.primary", { href: `/replay/matches/${match.id}/` }, "Report, with statistics"),
    element(
      "div.grid",
      match.players.filter(Boolean).map((player) => playerLink(player, "a.button")),
    ),
    control && matchTools(match, control),
  );
  const strokes = card(
    "Every stroke",
    playList(match.plays, control?.may_change && !control.removed && ((play) => correct(match.id, play)), (play) =>
      showExamples([{ match: match.id, play: play.id }]),
    ),
  );
  return [element("h1.unseen-words", "Match"), element("div.columns", left, strokes)];
}

clubPage("Club", (asked) => {
  if (asked.has("match")) return oneMatch(asked.get("match"));
  if (asked.has("player")) return onePlayer(asked);
  if (asked.has("players")) return rosterPage();
  return asked.has("removed") ? removedMatches() : wholeClub(asked.get("season"));
});
