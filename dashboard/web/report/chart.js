// The course of a match, stroke by stroke: its points above, and each board's race below.

import { fill, find, shape } from "../shared/dom.js";
import { lastOf } from "../shared/lists.js";

const [CHART_LEFT, CHART_RIGHT, CHART_HEIGHT] = [34, 40, 340];
const POINTS = { title: "Points", key: "score", top: 30, height: 120 };
const RACE = { title: "Coins down on each board", key: "coins_down", top: 204, height: 108, afresh: true };

export function showChart({ plays, sides, most_coins: coins }, choose) {
  const svg = find("#chart");
  const { width } = svg.getBoundingClientRect();
  const x = (index) => CHART_LEFT + ((width - CHART_LEFT - CHART_RIGHT) * index) / Math.max(plays.length, 1);
  const openings = [...plays.keys()].filter((index) => plays[index].board !== plays[index - 1]?.board);
  const boards = openings.map((index, number) => {
    const wide = x(openings[number + 1] ?? plays.length) - x(index);
    const name = plays[index].board;
    return shape(
      "g",
      number % 2 === 1 && shape("rect.shade", { x: x(index), width: wide, y: 22, height: CHART_HEIGHT - 22 }),
      shape(
        "text.middle",
        { x: x(index) + wide / 2, y: CHART_HEIGHT - 8 },
        wide > 7 * name.length ? name : wide > 18 ? number + 1 : "",
      ),
    );
  });
  // Points only come as a board ends, so a single board has no course but its race.
  // Boards from a paper card have no race.
  const onPaper = plays.filter((play) => !play.coins_down).length;
  const wanted = [
    (openings.length > 1 || onPaper > 0) && POINTS,
    (onPaper === 0 || onPaper < plays.length) && { ...RACE, most: coins },
  ].filter(Boolean);
  const bands = wanted.length > 1 ? wanted : [{ ...wanted[0], top: 30, height: 282 }];
  svg.setAttribute("viewBox", `0 0 ${width} ${CHART_HEIGHT}`);
  fill(
    svg,
    boards,
    bands.map((band) => chartBand(band, plays, sides, openings, x)),
  );
  svg.onclick = ({ clientX }) => {
    const index = Math.round((clientX - svg.getBoundingClientRect().left - x(0)) / (x(1) - x(0)));
    if (plays.length) choose(plays[Math.max(0, Math.min(index - 1, plays.length - 1))]);
  };
}

function chartBand(band, plays, sides, openings, x) {
  const { title, key, top, height, most, afresh = false } = band;
  const highest = Math.ceil((most ?? Math.max(1, ...plays.flatMap((play) => play[key]))) / 3) * 3;
  const y = (value) => top + height * (1 - value / highest);
  const grid = [0, 1, 2, 3]
    .map((step) => (step * highest) / 3)
    .map((value) =>
      shape(
        "g",
        shape("path.rule", { d: `M${x(0)} ${y(value)}H${x(plays.length)}` }),
        shape("text.end", { x: x(0) - 9, y: y(value) + 4 }, value),
      ),
    );
  const ends = lastOf(plays) ? lastOf(plays)[key] : [0, 0];
  const starts = (index) => openings.includes(index) || !plays[index][key] || !plays[index - 1][key];
  const lines = sides.map(({ side }, number) => {
    const steps = plays.map((play, index) => {
      const move = index === 0 || (afresh && starts(index)) ? `M${x(index)} ${y(0)}` : "";
      return play[key] ? `${move}H${x(index + 1)}V${y(play[key][number])}` : move;
    });
    const area =
      afresh &&
      steps.map((step, index) => `${step}${index === plays.length - 1 || starts(index + 1) ? `V${y(0)}Z` : ""}`);
    const apart = ends && Math.abs(y(ends[0]) - y(ends[1])) < 14 ? (ends[0] >= ends[1] === (number === 0) ? -7 : 7) : 0;
    return shape(
      `g.${side}`,
      area && shape("path.area", { d: area.join("") }),
      shape("path.line", { d: steps.join("") }),
      ends &&
        shape("text.value", { x: x(plays.length) + 10, y: y(ends[number]) + 5 + apart }, `${side} ${ends[number]}`),
    );
  });
  const covers = plays.map(
    ({ covers: covered, side, coins_down: down }, index) =>
      afresh &&
      covered &&
      shape(
        "g.cover",
        { transform: `translate(${x(index + 1)} ${y(down["AB".indexOf(side)])})` },
        shape("circle", { r: 8 }),
        shape("text", { y: 4 }, "Q"),
      ),
  );
  return shape("g", shape("text.band", { x: x(0), y: top - 14 }, title), grid, lines, covers);
}
