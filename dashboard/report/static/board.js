// The board from above, in mm from its centre; and the same pieces and paths laid over a video.
import { figure, LETTERS } from "./making.js";

const POCKET_MM = 346.5;
const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const SEAT_TURNS = { bottom: 0, right: -90, top: 180, left: 90 };
const USUAL_LINE = [251, 16, 219];
const radiusOf = (kind) => (kind === "striker" ? 20.5 : 15.5);

// `baseLines` has each seat's middle, half gap and end.
export function bareBoard(svg, baseLines) {
  const lines = Object.entries(SEAT_TURNS).map(([seat, turn]) => {
    const [middle, gap, end] = baseLines?.[seat] ?? USUAL_LINE;
    return figure("g", { transform: `rotate(${turn})` },
      figure("path", { d: `M${-end} ${middle - gap}H${end}M${-end} ${middle + gap}H${end}` }),
      [-end, end].map((cx) => figure("circle", { class: "red", cx, cy: middle, r: gap })));
  });
  svg.setAttribute("viewBox", "-412 -412 824 824");
  svg.classList.add("top-down");
  svg.replaceChildren(
    figure("rect", { class: "rail", x: -410, y: -410, width: 820, height: 820, rx: 40 }),
    figure("rect", { class: "bed", x: -369, y: -369, width: 738, height: 738, rx: 22 }),
    figure("g", { class: "print" }, lines,
      CORNERS.map(([x, y]) => figure("path", { d: `M${x * 290} ${y * 290}L${x * 120} ${y * 120}` })),
      figure("circle", { r: 85 }), figure("circle", { r: 76 }), figure("circle", { class: "red", r: 16 })),
    ...CORNERS.map(([x, y]) => figure("circle", { class: "hole", cx: x * POCKET_MM, cy: y * POCKET_MM, r: 22 })),
  );
  return svg;
}

// What moves on a board. `place` takes mm to the picture's own units.
export class Layers {
  #trails = figure("g");
  #pieces = figure("g");
  #shown = new Map();

  constructor(svg) {
    svg.append(this.#trails, this.#pieces);
  }

  show(pieces, trails, sinceFlick, place = (x, y) => [x, y]) {
    const sized = (x, y, mm) => {
      const [at, across, down] = [place(x, y), place(x + mm, y), place(x, y + mm)];
      return [...at, (Math.hypot(across[0] - at[0], across[1] - at[1]) + Math.hypot(down[0] - at[0], down[1] - at[1])) / 2];
    };
    this.#showPieces(pieces, sized);
    this.#trails.replaceChildren(...trails.flatMap((trail) => drawnTrail(trail, sinceFlick, sized)));
  }

  #showPieces(pieces, sized) {
    const gone = new Set(this.#shown.keys());
    for (const [id, kind, x, y] of pieces) {
      const key = `${id} ${kind}`;
      if (!gone.delete(key)) {
        const face = kind in LETTERS ? figure("text", {}, LETTERS[kind]) : figure("circle", { class: "groove", r: 5.6 });
        this.#shown.set(key, this.#pieces.appendChild(figure("g", { class: `man ${kind}` }, figure("circle", { r: 10 }), face)));
      }
      const [left, top, radius] = sized(x, y, radiusOf(kind));
      this.#shown.get(key).setAttribute("transform", `translate(${left} ${top}) scale(${radius / 10})`);
    }
    for (const key of gone) {
      this.#shown.get(key).remove();
      this.#shown.delete(key);
    }
  }
}

function drawnTrail({ kind, points, pocket }, sinceFlick, sized) {
  const passed = points.filter(([time]) => time <= sinceFlick + 0.002);
  if (points.length < 2 || !passed.length || sinceFlick < 0) return [];
  const head = placeAt(points, sinceFlick);
  const line = [...passed.map(([, x, y]) => [x, y]), head].map(([x, y]) => sized(x, y, 1).slice(0, 2)).join(" ");
  const ring = (name, [x, y], mm) => {
    const [cx, cy, r] = sized(x, y, mm);
    return figure("circle", { class: name, cx, cy, r });
  };
  return figure("g", { class: `way ${kind}${pocket ? " down" : ""}` },
    figure("polyline", { class: "edge", points: line }),
    figure("polyline", { points: line }),
    (pocket || kind === "striker") && ring("lay", points[0].slice(1), radiusOf(kind)),
    pocket && passed.length === points.length && ring("drop", head, 31));
}

function placeAt(points, time) {
  const next = points.findIndex(([at]) => at > time);
  if (next <= 0) return points.at(next).slice(1);
  const [[early, ...from], [late, ...to]] = points.slice(next - 1);
  return from.map((mm, axis) => mm + ((to[axis] - mm) * (time - early)) / (late - early));
}

// The pieces of a stroke that has no tracks of every frame, worked out from its paths.
export function piecesAlong(trails, sinceFlick) {
  const onBed = ({ points, pocket }) => !(pocket && sinceFlick >= points.at(-1)[0]);
  return trails.flatMap((trail, id) => (onBed(trail) ? [[id, trail.kind, ...placeAt(trail.points, sinceFlick)]] : []));
}

// A pose takes mm to shares of a video's width and height.
export function showOver(svg, layers, video, pose, pieces, trails, sinceFlick) {
  const [width, height] = [video.videoWidth, video.videoHeight];
  if (!pose || !width) return layers.show([], [], 0);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  layers.show(pieces, trails, sinceFlick, (x, y) => {
    const [across, down, depth] = pose.map(([a, b, c]) => a * x + b * y + c);
    return [(width * across) / depth, (height * down) / depth];
  });
}
