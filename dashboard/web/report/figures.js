// The result, the statistics and the maps.

import { drawBoard } from "../shared/board.js";
import { element, fill, find, shape, write } from "../shared/dom.js";

const LINE_PARTS = 7;

export function showScoreline({ sides, about, result, boards }) {
  const [a, b] = sides.map(({ side, name, score, games, won }) =>
    element(
      `div.team.${side}.${won ? "won" : ""}`,
      element(
        "p",
        element("bdi", name),
        element("small", [won && "Winner", games !== null && `Games ${games}`].filter(Boolean).join(" · ")),
      ),
      element("b", score),
    ),
  );
  const chips = boards.map(({ name, winner, points, score }) =>
    element(
      `li.${winner}`,
      { title: `${name}: ${sides.find(({ side }) => side === winner)?.name ?? "drawn"}` },
      points === null ? score.join("–") : `${winner} +${points}`,
    ),
  );
  const undecided = !sides.some(({ won }) => won);
  fill(
    find("#scoreline"),
    a,
    b,
    element(
      "div.about",
      element("p", [...about, ...(undecided ? [result] : [])].join(" · ")),
      element("ol", { "aria-label": "Boards" }, chips),
    ),
  );
}

export function showFigures({ players, figures, unseen, reels: segments }) {
  const shown = figures.length > 0 ? [...players.keys()] : [];
  const [ofA, ofB] = ["A", "B"].map((side) => shown.filter((index) => players[index].side === side));
  const across = (middle, cell) => element("tr", ofA.map(cell), middle, ofB.map(cell));
  const names = across(element("td"), (index) =>
    element(`th.${players[index].side}`, { scope: "col" }, players[index].name),
  );
  const rows = figures.map(({ title, cells }) => {
    const most = Math.max(...cells.map(({ size }) => size));
    return across(element("th", { scope: "row" }, title), (index) => {
      const [{ size, words, note }, bar] = [cells[index], element("i")];
      bar.style.width = `${most ? (100 * size) / most : 0}%`;
      return element(
        `td.${players[index].side}.${size ? "" : "nil"}`,
        element("p", element("b", words), element("small", note)),
        element("div.bar", bar),
      );
    });
  });
  fill(find("#head-to-head"), element("thead", names), element("tbody", rows)).hidden = rows.length === 0;
  write(find("#unseen"), unseen);
  find("#figures").classList.toggle("none", rows.length === 0);
  find("#figures").classList.remove("undrawn");
  find("#figures").classList.toggle("doubles", players.length > 2);
  fill(
    find("#maps-A"),
    ofA.map((index) => mapsOf(players[index], segments[0].base_lines)),
  );
  fill(
    find("#maps-B"),
    ofB.map((index) => mapsOf(players[index], segments[0].base_lines)),
  );
}

function mapsOf({ name, side, starts, made, missed }, baseLines) {
  const label = `${made.length} coins made and ${missed.length} missed, seen from the player's seat`;
  const board = drawBoard(shape("svg.map", { role: "img", "aria-label": label }), baseLines);
  board.append(
    ...made.map(([from, to]) => shape("path.pot", { d: `M${from}L${to}` })),
    ...missed.map(([x, y]) => shape("path.miss", { d: `M${x - 12} ${y - 12}l24 24m0-24-24 24` })),
    ...made.map(([[cx, cy]]) => shape("circle.made", { cx, cy, r: 15 })),
  );
  return element(
    `article.panel.${side}`,
    element("h2", element("bdi", name), element("small", "from their own seat")),
    board,
    element(
      "p.key",
      element("span", element("b", "●"), ` ${made.length} made`),
      element("span", `✕ ${missed.length} missed`),
    ),
    element("h3", "Where strokes start on the base line"),
    startsOf(starts),
    element("p.key", element("span", element("b", "■"), " scored"), element("span.grey", "■ did not")),
  );
}

function startsOf(starts) {
  const [parts, wide] = [Array.from({ length: LINE_PARTS }, () => [0, 0]), 760 / LINE_PARTS];
  for (const [along, scored] of starts) {
    const part = parts[Math.max(0, Math.min(Math.floor(((along + 1) / 2) * LINE_PARTS), LINE_PARTS - 1))];
    part[0] += 1;
    part[1] += scored;
  }
  const tall = 110 / Math.max(1, ...parts.map(([all]) => all));
  const label = `From left to right: ${parts.map(([all, scored]) => `${scored} of ${all}`).join(", ")} scored`;
  return shape(
    "svg.starts",
    { viewBox: "-412 -155 824 200", role: "img", "aria-label": label },
    parts.map(([all, scored], index) => {
      const x = (index - LINE_PARTS / 2) * wide;
      const bar = (name, number) =>
        shape(`rect.${name}`, { x: x + 8, width: wide - 16, y: -number * tall, height: number * tall, rx: 5 });
      return shape(
        "g",
        bar("all", all),
        bar("scored", scored),
        all > 0 && shape("text", { x: x + wide / 2, y: -all * tall - 12 }, `${scored}/${all}`),
      );
    }),
    shape("path", { d: "M-380 12H380M-380 40H380" }),
    [-380, 380].map((cx) => shape("circle", { cx, cy: 26, r: 14 })),
  );
}
