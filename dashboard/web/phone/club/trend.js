// One figure of a season over time, beside the club's.

import { element, shape } from "../../shared/dom.js";

const [WIDTH, HEIGHT, EDGE, LEFT] = [320, 110, 9, 44];
const PERIODS = {
  day: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

const inWords = (value, isShare) =>
  value === null ? "–" : isShare ? `${Math.round(100 * value)}%` : String(Number(value.toFixed(2)));

export function trend({ label, is_share: isShare, value, club, points }, periods, unit) {
  const dates = periods.map((start) => new Date(`${start}T12:00`));
  const when = (n) => dates[n].toLocaleDateString([], PERIODS[unit]);
  const known = points.flat().filter((each) => each !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const span = Number(dates[dates.length - 1]) - Number(dates[0]);
  const x = (n) => LEFT + (WIDTH - LEFT - EDGE) * (span ? (Number(dates[n]) - Number(dates[0])) / span : 0.5);
  const y = (each) => HEIGHT - EDGE - (HEIGHT - 2 * EDGE) * (most > least ? (each - least) / (most - least) : 0.5);
  const series = (kind, which) => {
    const own = points.flatMap((pair, n) => (pair[which] === null ? [] : [[x(n), y(pair[which]), n, pair[which]]]));
    const dot = ([cx, cy, n, each]) =>
      shape("circle", { cx, cy, r: own.length > 20 ? 2 : 3 }, shape("title", `${when(n)}: ${inWords(each, isShare)}`));
    return shape(
      `g.${kind}`,
      shape("polyline", { points: own.map((point) => point.slice(0, 2)).join(" ") }),
      own.map(dot),
    );
  };
  const ends = [...new Set([0, dates.length - 1])];
  const chart = () =>
    shape(
      "svg.trend",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT + 16}`,
        role: "img",
        "aria-label": `${label}, from ${when(0)} to ${when(dates.length - 1)}`,
      },
      [...new Set([least, most])].map((each) => [
        shape("path", { d: `M${LEFT} ${y(each)}H${WIDTH}` }),
        shape("text.level", { x: LEFT - 6, y: y(each) + 4 }, inWords(each, isShare)),
      ]),
      ends.map((n) => shape(`text.${n ? "level" : span ? "" : "alone"}`, { x: x(n), y: HEIGHT + 12 }, when(n))),
      series("club", 1),
      series("own", 0),
    );
  return element(
    "li",
    element(
      "p.spread",
      element("span", label),
      element("b", inWords(value, isShare)),
      element("small", `Club ${inWords(club, isShare)}`),
    ),
    known.length > 0 && dates.length > 1 && chart(),
  );
}
