// The tournament beside the wall's tiles. What does not fit at once is shown a page at a time.

import { ask } from "../shared/api.js";
import { element, fill, find, write } from "../shared/dom.js";
import { bracketColumns, countdownClock, fixtureBox, openRounds, standingsTable } from "../shared/tournament.js";

const PAGE_MS = 10000;
const BRACKET_PLACES = 8; // A longer column could not be read across a room.

const [panel, sheet, clock] = [find("#tournament"), find("#tournament-page"), countdownClock()];
let tournament = null;
let pages = [];
let at = 0;
let asking = 0;

const overflows = () => sheet.scrollHeight > sheet.clientHeight + 1;

/** Cuts a list into pages, by drawing it: long names take more lines. */
function paged(title, items, draw) {
  const made = [];
  for (let from = 0; from < items.length; ) {
    let count = Math.min(items.length - from, 30);
    for (; count > 1; count -= 1) {
      fill(sheet, draw(items.slice(from, from + count)));
      if (!overflows()) break;
    }
    made.push({ title, content: draw(items.slice(from, from + count)) });
    from += count;
  }
  return made;
}

/** The earliest rounds of a large bracket are left to the list of fixtures. */
function bracketPages(bracket) {
  const rounds = bracket.filter(({ places }) => places.length <= BRACKET_PLACES);
  if (!rounds[0]?.places.some(({ names }) => names.some(Boolean))) return [];
  return [{ title: "Bracket", content: bracketColumns(rounds), shrinks: true }];
}

function pagesOf({ rounds, standings, bracket, plan, champion }) {
  const list = (fixtures) => element("div.fixtures", fixtures.map(fixtureBox));
  const table = (lines) => standingsTable(lines, plan);
  return [
    ...(champion ? [] : openRounds(rounds)).flatMap(({ title, fixtures }) => paged(title, fixtures, list)),
    ...bracketPages(bracket),
    ...(bracket.length ? [] : standings).flatMap(({ title, lines }) => paged(title, lines, table)),
  ];
}

function showPage() {
  if (!pages.length) return;
  at %= pages.length;
  const { title, content, shrinks } = pages[at];
  write(find("#page-title"), pages.length > 1 ? `${title} · ${at + 1} of ${pages.length}` : title);
  fill(sheet, content);
  for (let size = shrinks ? 140 : 100; size >= 40; size -= 5) {
    content.style.fontSize = `${size}%`;
    if (!(overflows() || content.scrollWidth > content.clientWidth + 1)) break;
  }
}

function draw() {
  panel.hidden = !tournament;
  if (!tournament) return;
  const { id, name, champion, outdated, countdown, rounds } = tournament;
  Object.assign(find("h2 a", panel), { href: `tournaments#id=${id}`, textContent: name });
  write(find("#champion"), champion && `Champion: ${champion}`);
  write(find("#outdated"), outdated.find(({ round }) => round === rounds.length)?.words);
  clock.show(countdown);
  write(find("#page-title"), tournament.stage); // It takes room from the pages.
  pages = pagesOf(tournament);
  showPage();
}

function turnPage() {
  at += 1;
  showPage();
}

/** Shows the tournament with this id as it stands now, or with null none. */
export async function showTournament(id) {
  asking += 1;
  const mine = asking;
  const answer = id && (await ask(`/api/tournaments/${id}`).catch(() => undefined));
  if (mine !== asking) return;
  if (answer === undefined) return setTimeout(() => mine === asking && showTournament(id), PAGE_MS / 5);
  if (answer?.stage !== tournament?.stage) at = 0;
  tournament = answer;
  draw();
}

find(".heading", panel).append(clock);
find("#page-title").onclick = turnPage;
setInterval(turnPage, PAGE_MS);
addEventListener("resize", draw);
new ResizeObserver(draw).observe(find("footer"));
document.fonts.addEventListener("loadingdone", draw);
