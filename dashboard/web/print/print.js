// Pages for paper: the tables' labels (#labels), a round's cards (#cards=ID, with &blank for no names), and results (#results=ID).

import { role } from "../phone/pairing.js";
import { ask } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { element, fill, find } from "../shared/dom.js";
import { lastOf } from "../shared/lists.js";
import { bracketColumns, fixtureBox, standingsTable } from "../shared/tournament.js";

const BOARDS_WITH_NO_LIMIT = 10;
const BLANK_CARDS = 2;

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const title = (words) => element("h1.unseen-words", words);
const tournamentWith = (id) => ask(`/api/tournaments/${encodeURIComponent(id)}`);

async function labels() {
  await role();
  const { labels: found } = await ask("/api/labels");
  if (!found.length)
    throw new Error("Phones cannot reach this computer, so no label would work: turn on phones in Set-up.");
  const label = ({ name, qr }) =>
    element(
      "section.label",
      element("h2", { dir: "auto" }, name),
      element("img", { src: qr, alt: `QR code for ${name}` }),
      element("p", "Join the club's Wi-Fi, then scan this to keep score at this table."),
    );
  return [title("Labels"), found.map(label)];
}

function gameTable(names, boards, heading) {
  const row = (kind, words) =>
    element(
      `tr.${kind}`,
      element("th", words),
      times(6, () => element("td")),
    );
  const sides = names.map((name) => element("th", { colSpan: 3, dir: "auto" }, name));
  const columns = times(2, () => ["Coins", "Queen", "Total"].map((words) => element("th", words)));
  return element(
    "table",
    element("colgroup", element("col"), element("col", { span: 6 })),
    element(
      "thead",
      element("tr.sides", element("th", heading), sides),
      element("tr", element("th", "Board"), columns),
    ),
    element(
      "tbody",
      times(boards, (n) => row("", n + 1)),
      row("", "Extra"),
      element("tr.total", element("th", "Final"), element("td", { colSpan: 3 }), element("td", { colSpan: 3 })),
    ),
  );
}

function paperCard({ name, plan }, where, names) {
  const boards = Math.min(plan.boards ?? BOARDS_WITH_NO_LIMIT, BOARDS_WITH_NO_LIMIT);
  return element(
    `section.paper-card.${plan.games > 1 ? "several" : ""}`,
    element("h2", element("bdi", name), ` · ${where}`),
    element(
      "p",
      `${plan.rules_title}. The left side breaks first. Under a board's winner, write the loser's coins left.`,
    ),
    times(plan.games, (n) => gameTable(n ? ["", ""] : names, boards, plan.games > 1 ? `Game ${n + 1}` : "")),
    element(
      "div.signed",
      times(2, () => element("span", "Signed")),
    ),
  );
}

async function cards(id, blank) {
  const tournament = await tournamentWith(id);
  const round = lastOf(tournament.rounds);
  const unplayed = blank ? [] : (round?.fixtures ?? []).filter(({ score }) => !score);
  const named = ({ names, table }) => paperCard(tournament, `${round.title} · ${table ?? "Table ____"}`, names);
  const nameless = () => paperCard(tournament, "Round ____ · Table ____", ["", ""]);
  return [title("Cards"), unplayed.length ? unplayed.map(named) : times(BLANK_CARDS, nameless)];
}

async function results(id) {
  const { name, date, plan, champion, standings, bracket, rounds } = await tournamentWith(id);
  const section = (words, content) => element("section", element("h2", words), content);
  return [
    element("h1", { dir: "auto" }, name),
    element("p", `${date} · ${plan.rules_title}`),
    champion && element("h2", "Champion: ", element("bdi", champion)),
    bracket.length > 0 && section("Knock-out", bracketColumns(bracket.slice(-4))),
    standings.map((each) => section(each.title, standingsTable(each.lines, plan))),
    rounds.map((round) => section(round.title, element("div.results", round.fixtures.map(fixtureBox)))),
  ];
}

async function draw() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const [cardsOf, resultsOf] = [asked.get("cards"), asked.get("results")];
  const page = cardsOf ? cards(cardsOf, asked.has("blank")) : resultsOf ? results(resultsOf) : labels();
  fill(
    find("nav"),
    button("Print", () => print()),
    cardsOf && !asked.has("blank") && element("a", { href: `#cards=${cardsOf}&blank` }, "Cards with no names"),
    element("a", { href: cardsOf || resultsOf ? `/tournaments#id=${cardsOf ?? resultsOf}` : "/set-up" }, "Back"),
  );
  fill(find("main"), await page.catch((error) => [title("Print"), element("p", error.message)]));
}

addEventListener("hashchange", draw);
draw();
