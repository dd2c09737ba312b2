// Draws a tournament for the wall, for phones and for paper: who plays where, the standings, the bracket and the countdown.

import { element, write } from "./dom.js";
import { serverTime } from "./updates.js";
import { clockTime } from "./words.js";

/**
 * @typedef {object} Fixture
 * @property {(string | null)[]} names
 * @property {string} state
 * @property {number[] | null} score
 * @property {number | null} winner
 * @property {string | null} table
 * @property {string | null} [group]
 * @property {number[][]} [games]
 */

/** @type {Record<string, string>} */
const STATES = {
  waiting: "Waiting",
  level: "Drawn: no winner yet",
  lost: "Result missing",
  walkover: "Walkover",
  bye: "Bye",
  played: "Final",
};
// Each column's heading, its full name, and its field.
const COLUMNS = [
  ["P", "Played", "played"],
  ["W", "Won", "won"],
  ["D", "Drawn", "drawn"],
  ["L", "Lost", "lost"],
  ["Pts", "Points", "points"],
  ["Bch", "Buchholz: the opponents' points", "buchholz"],
  ["Net", "Net score", "net"],
  ["For", "Total score", "total"],
];

/** @param {Fixture} fixture */
export const whereOf = ({ state, table }) => (state === "playing" ? table : STATES[state]) ?? "";

/**
 * Returns a fixture as two lines, beside its table or its state.
 * @param {Fixture} fixture
 */
export function fixtureBox(fixture) {
  const { names, state, score, winner, group, games = [] } = fixture;
  const points = (/** @type {number} */ n) => (state === "played" ? score?.[n] : winner === n + 1 && "✓");
  const sides = names.map((who, n) => {
    const won = winner === n + 1 ? "won" : "";
    return [element(`bdi.${won}`, who ?? "…"), element(`b.${won}`, points(n))];
  });
  const detail = [group, games.length > 1 && games.map((game) => game.join("–")).join(", ")].filter(Boolean);
  const where = element("span.where", element("bdi", whereOf(fixture)), element("small", detail.join(" · ")));
  return element(`span.fixture.${state}`, element("span.pair", sides), where);
}

/**
 * Returns a table of these lines of the standings.
 * @param {Record<string, any>[]} lines
 * @param {{ system: string }} plan
 */
export function standingsTable(lines, { system }) {
  const columns = COLUMNS.filter(([, , field]) => field !== "buchholz" || system === "swiss");
  const heads = columns.map(([short, title, field]) => element(`th.${field}`, element("abbr", { title }, short)));
  const rows = lines.map((line) =>
    element(
      "tr",
      element("td", line.place),
      element("td.entrant", element("bdi", line.name), line.withdrawn && element("small", " withdrew")),
      columns.map(([, , field]) => element(`td.${field}`, line[field])),
    ),
  );
  const head = element("tr", element("th", "#"), element("th.entrant", "Player"), heads);
  return element("table.standings", element("thead", head), element("tbody", rows));
}

/**
 * Returns these rounds of the bracket, side by side.
 * @param {{ title: string, places: Fixture[] }[]} rounds
 */
export function bracketColumns(rounds) {
  const column = (/** @type {(typeof rounds)[0]} */ { title, places }) =>
    element("div.stage", element("h3", title), element("div.places", places.map(fixtureBox)));
  return element("div.bracket", { tabIndex: 0, role: "group", "aria-label": "Bracket" }, rounds.map(column));
}

/**
 * Returns the room's clock. Its `show` takes a countdown, or null for none.
 */
export function countdownClock() {
  const face = element("p.countdown", { role: "timer", "aria-label": "Time left", hidden: true });
  /** @type {{ left_s: number, ends_s: number | null, warning_s: number } | null} */
  let countdown = null;
  const leftS = () => Math.ceil(countdown?.ends_s ? countdown.ends_s - serverTime() : (countdown?.left_s ?? 0));
  const draw = () => {
    write(face, countdown && (leftS() > 0 ? `${clockTime(leftS())}${countdown.ends_s ? "" : " paused"}` : "Time"));
    face.classList.toggle("warning", leftS() <= (countdown?.warning_s ?? 0));
  };
  setInterval(draw, 250);
  const show = (/** @type {typeof countdown} */ now) => {
    countdown = now;
    draw();
  };
  return Object.assign(face, { show, leftS });
}

/**
 * Returns the rounds that people need to see now: the last, and any earlier one that is still being played.
 * @param {{ title: string, fixtures: Fixture[] }[]} rounds
 */
export const openRounds = (rounds) =>
  rounds.filter(({ fixtures }, n) => n === rounds.length - 1 || fixtures.some(({ score }) => !score));
