// A player's season: their figures over time, their kinds of stroke, their maps and their rounds of practice.

import { ask } from "../../shared/api.js";
import { drawBoard } from "../../shared/board.js";
import { button, dropDown, field } from "../../shared/controls.js";
import { element, shape } from "../../shared/dom.js";
import { inHall } from "../../shared/screen.js";
import { capital, day } from "../../shared/words.js";
import { startDrill } from "../drills.js";
import { role } from "../pairing.js";
import { card, listRow, rowButton } from "../parts.js";
import { showError } from "../toast.js";
import { showExamples } from "./example.js";
import { trend } from "./trend.js";

const COUNT_ON_MS = 1000;

const percent = (made, strokes) => (strokes ? `${Math.round((100 * made) / strokes)}%` : "–");
const many = (number, one, several = `${one}s`) => `${number} ${number === 1 ? one : several}`;

const inOrder = (from, to) => (to && from > to ? { from: to, to: from } : { from, to });

function spanCard(asked, { seasons, totals, uncounted }, query) {
  const go = (span) => location.assign(`#${new URLSearchParams({ player: asked.get("player"), ...span })}`);
  const list = dropDown([["", "All time"], ...seasons.map(({ name }) => [name, name])], asked.get("season") ?? "");
  list.onchange = () => go(list.value ? { season: list.value } : {});
  const [from, to] = ["from", "to"].map((end) => element("input", { type: "date", value: asked.get(end) ?? "" }));
  const dates = element("div.grid", field("From", from), field("To", to));
  return card(
    "Season",
    seasons.length > 0 && field("Season", list),
    dates,
    element(
      "div.grid",
      button("Show these dates", () => go(inOrder(from.value, to.value))),
      !uncounted &&
        element("a.button", { href: `/api/club/player/season.csv?${query}`, download: "" }, "For a spreadsheet"),
    ),
    uncounted > 0 &&
      element("p.caution", `The figures are not whole yet: ${many(uncounted, "match", "matches")} still to count.`),
    element(
      "p",
      `${many(totals.matches, "match", "matches")}, ${many(totals.strokes, "stroke")} and ${many(totals.coins, "coin")}.`,
    ),
  );
}

function kindRow({
  words,
  strokes,
  made,
  club_strokes: clubs,
  club_made: clubMade,
  made_examples: hits,
  missed_examples: misses,
}) {
  const bar = (kind, share) => {
    const drawn = element(`i.${kind}`);
    drawn.style.width = share === "–" ? "0" : share;
    return drawn;
  };
  const [own, club] = [percent(made, strokes), percent(clubMade, clubs)];
  const watch = (label, examples) => examples.length > 0 && rowButton(label, words, () => showExamples(examples));
  return element(
    "li",
    element("p.spread", element("span", capital(words)), element("b", own), element("small", `Club ${club}`)),
    element("div.bars", bar("own", own), bar("club", club)),
    element(
      "div.spread",
      element("small", `${made} of ${many(strokes, "stroke")}`),
      watch("▶ Made", hits),
      watch("▶ Missed", misses),
    ),
  );
}

async function kindsCard(player, { kinds, strongest, weakest, drill, fewest_of_a_kind: fewest }) {
  const named = (kind) => element("b", kinds.find((each) => each.kind === kind).words);
  const practise = () => startDrill({ drill, player }).catch(showError);
  return card(
    "Kinds of stroke",
    weakest
      ? element("p", "Strongest: ", named(strongest), ". Weakest: ", named(weakest), ".")
      : element(
          "p.quiet",
          `It is too soon to name a strongest and a weakest. That takes ${fewest} strokes of each, and a clear gap.`,
        ),
    drill && !inHall && (await role()) && button(`Practise it: ${drill.replace(/-/g, " ")}`, practise, "primary"),
    element("ul.measures", kinds.map(kindRow)),
  );
}

function map(whose, cells, cellMm) {
  const [made, missed] = [2, 3].map((at) => cells.reduce((sum, cell) => sum + cell[at], 0));
  const most = Math.max(...cells.map((cell) => cell[2] + cell[3]));
  const board = drawBoard(
    shape("svg", { role: "img", "aria-label": `${whose}: ${made} coins made and ${missed} missed` }),
    null,
  );
  for (const [cx, cy, hits, misses] of cells) {
    const radius = (count) => (cellMm / 2) * Math.sqrt(count / most);
    board.append(
      shape("circle.all", { cx, cy, r: radius(hits + misses) }),
      shape("circle.made", { cx, cy, r: radius(hits) }),
    );
  }
  return element(
    "figure",
    board,
    element("figcaption", element("b", whose), element("small", ` ${made} made, ${missed} missed`)),
  );
}

const mapsCard = ({ cell_mm: cellMm, player, club }) =>
  card(
    "Where the coins lay",
    element("div.grid.season-maps", map("Player", player, cellMm), map("Club", club, cellMm)),
    element(
      "p.quiet",
      "From the player's own seat. A white disc is coins made, and the dark ring around it coins missed.",
    ),
  );

async function roundsCard(name) {
  const list = element("ol");
  const older = button("Older rounds", () => load().catch(showError), "quiet");
  async function load() {
    const { rounds, more } = await ask(
      `/api/club/player/rounds?${new URLSearchParams({ name, skip: String(list.children.length) })}`,
    );
    const row = ({ title, started_s: started, words, finished }) =>
      listRow(title, day(started) + (finished ? "" : " · unfinished"), element("b", words));
    list.append(...rounds.map(row));
    older.hidden = !more;
  }
  await load();
  return list.children.length > 0 && card("Practice and drills", list, older);
}

/** Resolves to the cards of the span, the figures, and the rest. `asked` is what follows the # of the address. */
export async function seasonCards(asked) {
  const name = asked.get("player");
  const query = new URLSearchParams([
    ["name", name],
    ...[...asked].filter(([key]) => ["season", "from", "to"].includes(key)),
  ]);
  const [season, rounds] = await Promise.all([ask(`/api/club/player/season?${query}`), roundsCard(name)]);
  if (season.uncounted) setTimeout(() => dispatchEvent(new Event("changed")), COUNT_ON_MS);
  const charts = season.figures.map((figure) => trend(figure, season.periods, season.unit));
  const isSeen = season.kinds.some(({ strokes }) => strokes);
  return {
    span: spanCard(asked, season, query),
    figures:
      season.totals.matches > 0 &&
      card(
        "Over time",
        season.periods.length > 1 && element("p.quiet", "The gold line is the player, and the dashed one the club."),
        element("ul.measures", charts),
      ),
    strokes: isSeen && [await kindsCard(name, season), mapsCard(season.maps)],
    rounds,
  };
}
