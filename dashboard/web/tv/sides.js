// The two rows of the score, and the boards under them.

import { disc, element, fill, find, write } from "../shared/dom.js";
import { fittedName, fittedSide } from "../shared/fitted-name.js";

const discs = (count, kind, of) => Array.from({ length: of }, (_, n) => disc(n < count ? kind : "down"));

function matchRow(side) {
  const left = side.coins === null ? null : side.colour ? `${side.coins} ${side.colour}` : "Colours open";
  const games = side.games === null ? null : `Games ${side.games}`;
  return {
    ...side,
    names: fittedSide(side),
    discs: side.colour ? discs(side.coins, side.colour, side.of) : [],
    left,
    games,
  };
}

function drillRows({ player, left, of, drill: { marks } }) {
  const own = {
    lit: true,
    names: fittedName(player || "Made"),
    score: marks.filter(Boolean).length,
    games: "made",
  };
  return [
    { ...own, discs: marks.map((made) => disc(made ? "white" : "down")) },
    { lit: false, names: fittedName("Attempts left"), score: left, games: `of ${of}`, discs: [] },
  ];
}

function practiceRows({ player, strokes, left, of, best }) {
  return [
    {
      lit: true,
      names: fittedName(player || "Practice"),
      score: strokes,
      games: "Strokes",
      left: best ? `Personal best ${best}` : "No best yet",
      discs: [],
    },
    { lit: false, names: fittedName("Coins left"), score: left, games: `of ${of}`, discs: discs(left, "white", of) },
  ];
}

function showRow(row, index) {
  if (!find("#sides").children[index])
    find("#sides").append(/** @type {HTMLTemplateElement} */ (find("#side")).content.cloneNode(true));
  const panel = find("#sides").children[index];
  const score = find(".score", panel);
  if (score.textContent && Number(score.textContent) < row.score && !matchMedia("(prefers-reduced-motion)").matches) {
    score.animate({ transform: ["scale(1.5)", "scale(1)"], opacity: [0, 1] }, { duration: 600, easing: "ease-out" });
  }
  panel.classList.toggle("lit", row.lit);
  fill(find(".names", panel), row.names);
  panel.classList.toggle("with-games", Boolean(row.games));
  for (const key of ["status", "score", "games", "left", "dues"]) write(find(`.${key}`, panel), row[key]);
  fill(find(".coins", panel), row.discs).hidden = !row.discs.length;
  find(".holding", panel).hidden = !(row.status || row.left || row.discs.length);
}

export function showSides({ sides, practice }) {
  (practice ? (practice.drill ? drillRows : practiceRows)(practice) : sides.map(matchRow)).forEach(showRow);
}

export function showBoards({ sides, boards }) {
  const cell = ({ winner, points }, side) =>
    winner === side ? element("td.won", points) : element("td", winner ? "0" : "·");
  const row = (side, n) =>
    element(
      "tr",
      element("th", { scope: "row" }, fittedSide(side)),
      boards.map((board) => cell(board, "AB"[n])),
    );
  const head = element(
    "tr",
    element("th", "Board"),
    boards.map(({ number }) => element("th", number)),
  );
  fill(find("#boards"), element("thead", head), element("tbody", sides.map(row)));
}
