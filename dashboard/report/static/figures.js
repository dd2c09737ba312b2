// The result, the statistics and the maps.
import { bareBoard } from "./board.js";
import { byId, figure, make } from "./making.js";

const LINE_PARTS = 7;

export function showScoreline({ sides, about, result, boards }) {
  const [a, b] = sides.map(({ side, name, score, games, won }) =>
    make("div", { class: `team ${side}${won ? " won" : ""}` },
      make("p", {}, make("bdi", {}, name), make("small", {}, [won && "Winner", games !== null && `Games ${games}`].filter(Boolean).join(" · "))),
      make("b", {}, score)));
  const chips = boards.map(({ name, winner, points }) =>
    make("li", { class: winner, title: `${name}: ${sides.find(({ side }) => side === winner).name}` }, `${winner} +${points}`));
  const undecided = !sides.some(({ won }) => won);
  byId("scoreline").replaceChildren(a, b, make("div", { class: "about" },
    make("p", {}, [...about, ...(undecided ? [result] : [])].join(" · ")), make("ol", { "aria-label": "Boards" }, chips)));
}

export function showFigures({ players, figures, reels }) {
  const [ofA, ofB] = ["A", "B"].map((side) => [...players.keys()].filter((index) => players[index].side === side));
  const across = (middle, cell) => make("tr", {}, ofA.map(cell), middle, ofB.map(cell));
  const names = across(make("td"), (index) => make("th", { scope: "col", class: players[index].side }, players[index].name));
  const rows = figures.map(({ title, cells }) => {
    const most = Math.max(...cells.map(({ size }) => size));
    return across(make("th", { scope: "row" }, title), (index) => {
      const [{ size, words, note }, bar] = [cells[index], make("i")];
      bar.style.width = `${most ? (100 * size) / most : 0}%`;
      return make("td", { class: `${players[index].side}${size ? "" : " nil"}` },
        make("p", {}, make("b", {}, words), make("small", {}, note)), make("div", { class: "bar" }, bar));
    });
  });
  byId("head-to-head").replaceChildren(make("thead", {}, names), make("tbody", {}, rows));
  byId("figures").classList.toggle("doubles", players.length > 2);
  byId("maps-A").replaceChildren(...ofA.map((index) => mapsOf(players[index], reels[0].base_lines)));
  byId("maps-B").replaceChildren(...ofB.map((index) => mapsOf(players[index], reels[0].base_lines)));
}

function mapsOf({ name, side, starts, made, missed }, baseLines) {
  const label = `${made.length} coins made and ${missed.length} missed, seen from the player's seat`;
  const board = bareBoard(figure("svg", { class: "map", role: "img", "aria-label": label }), baseLines);
  board.append(
    ...made.map(([from, to]) => figure("path", { class: "pot", d: `M${from}L${to}` })),
    ...missed.map(([x, y]) => figure("path", { class: "miss", d: `M${x - 12} ${y - 12}l24 24m0-24-24 24` })),
    ...made.map(([[cx, cy]]) => figure("circle", { class: "made", cx, cy, r: 15 })),
  );
  return make("article", { class: `panel ${side}` },
    make("h2", {}, make("bdi", {}, name), make("small", {}, "from their own seat")),
    board,
    make("p", { class: "key" }, make("span", {}, make("b", {}, "●"), ` ${made.length} made`), make("span", {}, `✕ ${missed.length} missed`)),
    make("h3", {}, "Where strokes start on the base line"),
    startsOf(starts),
    make("p", { class: "key" }, make("span", {}, make("b", {}, "■"), " scored"), make("span", { class: "grey" }, "■ did not")));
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
  return figure("svg", { class: "starts", viewBox: "-412 -155 824 200", role: "img", "aria-label": label },
    parts.map(([all, scored], index) => {
      const x = (index - LINE_PARTS / 2) * wide;
      const bar = (name, number) => figure("rect", { class: name, x: x + 8, width: wide - 16, y: -number * tall, height: number * tall, rx: 5 });
      return figure("g", {}, bar("all", all), bar("scored", scored), all > 0 && figure("text", { x: x + wide / 2, y: -all * tall - 12 }, `${scored}/${all}`));
    }),
    figure("path", { d: "M-380 12H380M-380 40H380" }),
    [-380, 380].map((cx) => figure("circle", { cx, cy: 26, r: 14 })));
}
