// Draws the board from above, in mm from its centre; and the same pieces and trails over a video. board.css styles it.

import { fill, shape } from "./dom.js";
import { lastOf } from "./lists.js";

/** @typedef {Record<string, number[]>} BaseLines For each seat: the middle, half the gap, and the end, in mm. */
/** @typedef {[id: number, kind: string, xMm: number, yMm: number, radiusMm?: number]} Piece */
/** @typedef {{ kind: string, points: number[][], pocket?: string | null }} Trail A point is seconds, x and y. */
/** @typedef {(xMm: number, yMm: number) => number[]} Place Gives a point in the picture's own units. */

/** Which way each pocket lies from the centre. */
export const POCKETS = { "top-left": [-1, -1], "top-right": [1, -1], "bottom-right": [1, 1], "bottom-left": [-1, 1] };
export const POCKET_MM = 346.5;

/** @type {Record<string, number>} */
const SEAT_DEGREES = { bottom: 0, right: -90, top: 180, left: 90 };
export const USUAL_BASE_LINES = Object.fromEntries(Object.keys(SEAT_DEGREES).map((seat) => [seat, [251, 16, 219]]));
/** @type {Record<string, string>} */
const LETTERS = { queen: "Q", striker: "S" };
const DRAWN_RADIUS = 10; // A piece is drawn once at this size, and then scaled.
const DROP_RING_MM = 32;

/** @param {string} kind */
const radiusMmOf = (kind) => (kind === "striker" ? 20.5 : 15.5);

/**
 * Returns the frame, the bed, the pockets and what is printed.
 * @param {{ baseLines: BaseLines, frameMm?: number, pocketMm?: number, pocketRadiusMm?: number }} layout From the centre.
 */
export function emptyBoard({ baseLines, frameMm = 410, pocketMm = POCKET_MM, pocketRadiusMm = 22 }) {
  /** @type {(kind: string, half: number, rx: number) => SVGElement} */
  const square = (kind, half, rx) =>
    shape(`rect.${kind}`, { x: -half, y: -half, width: 2 * half, height: 2 * half, rx });
  const corners = Object.values(POCKETS);
  const lines = Object.entries(baseLines).map(([seat, [middle, gap, end]]) =>
    shape(
      "g",
      { transform: `rotate(${SEAT_DEGREES[seat]})` },
      shape("path", { d: `M${-end} ${middle - gap}H${end}M${-end} ${middle + gap}H${end}` }),
      [-end, end].map((cx) => shape("circle.red", { cx, cy: middle, r: gap })),
    ),
  );
  const arrows = corners.map(([x, y]) => shape("path", { d: `M${x * 290} ${y * 290}L${x * 120} ${y * 120}` }));
  return [
    square("frame", frameMm, 42),
    square("bed", pocketMm + pocketRadiusMm, pocketRadiusMm),
    shape(
      "g.print",
      lines,
      arrows,
      shape("circle", { r: 85 }),
      shape("circle", { r: 76 }),
      shape("circle.red", { r: 16 }),
    ),
    corners.map(([x, y]) => shape("circle.hole", { cx: x * pocketMm, cy: y * pocketMm, r: pocketRadiusMm })),
  ];
}

/**
 * Fills the picture with an empty board, and returns it. A base line that is not given is drawn where it usually is.
 * @param {SVGElement} svg
 * @param {BaseLines | null} baseLines
 */
export function drawBoard(svg, baseLines) {
  svg.setAttribute("viewBox", "-412 -412 824 824");
  svg.classList.add("top-down");
  return fill(svg, emptyBoard({ baseLines: { ...USUAL_BASE_LINES, ...baseLines } }));
}

/**
 * Returns the ring that marks where a piece dropped.
 * @param {number[]} at
 */
export const dropRing = (at, place = inMm) => ring("drop", at, DROP_RING_MM, place);

/**
 * Returns the marks of a drill: a ring for each coin, the pocket, and where the striker might go.
 * @param {{ coins: [number, number, boolean?][], pocket: number[], striker: number[] }} drill
 */
export const drillMarks = ({ coins, pocket, striker }) => [
  dropRing(pocket),
  ring("suggested", striker, radiusMmOf("striker"), inMm),
  coins.map(([x, y, placed], n) => ring(`wanted.${placed ? "placed" : ""}.${n ? "" : "target"}`, [x, y], 27, inMm)),
];

/** @type {Place} */
const inMm = (x, y) => [x, y];

/**
 * Returns a circle's centre and radius in the picture's own units.
 * @type {(at: number[], radiusMm: number, place: Place) => number[]}
 */
function placed([x, y], radiusMm, place) {
  const [left, top] = place(x, y);
  const [across, down] = [place(x + radiusMm, y), place(x, y + radiusMm)].map((edge) =>
    Math.hypot(edge[0] - left, edge[1] - top),
  );
  return [left, top, (across + down) / 2];
}

/** @type {(kind: string, at: number[], radiusMm: number, place: Place) => SVGElement} */
function ring(kind, at, radiusMm, place) {
  const [cx, cy, r] = placed(at, radiusMm, place);
  return shape(`circle.${kind}`, { cx, cy, r });
}

/** The pieces and their trails, over a drawn board or a video. */
export class Layers {
  #trails = shape("g.trails");
  #pieces = shape("g");
  /** @type {Map<string, SVGElement>} */
  #shown = new Map();
  #svg;

  /** @param {SVGElement} svg */
  constructor(svg) {
    this.#svg = svg;
    svg.append(this.#trails, this.#pieces);
  }

  /**
   * Draws the pieces, and the trails as far as they have come.
   * @type {(pieces: Piece[], trails: Trail[], sinceFlickS: number, place?: Place) => void}
   */
  show(pieces, trails, sinceFlickS, place = inMm) {
    this.showPieces(pieces, place);
    this.showTrails(trails, sinceFlickS, place);
  }

  /**
   * As `show`, over a video. With no pose it draws nothing.
   * @param {HTMLVideoElement} video
   * @param {number[][] | null} pose The homography from mm to shares of the video's width and height.
   * @param {Piece[]} pieces
   * @param {Trail[]} trails
   * @param {number} sinceFlickS
   */
  showOver({ videoWidth: width, videoHeight: height }, pose, pieces, trails, sinceFlickS) {
    if (!pose || !width) return this.show([], [], 0);
    this.#svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.show(pieces, trails, sinceFlickS, (x, y) => {
      const [across, down, depth] = pose.map(([a, b, c]) => a * x + b * y + c);
      return [(width * across) / depth, (height * down) / depth];
    });
  }

  /**
   * Draws the pieces. Each keeps its element, so that it can glide from one sighting to the next.
   * @param {Piece[]} pieces
   */
  showPieces(pieces, place = inMm) {
    const gone = new Map(this.#shown);
    for (const [id, kind, x, y, radiusMm = radiusMmOf(kind)] of pieces) {
      const key = `${id} ${kind}`;
      const piece = this.#shown.get(key) ?? this.#pieces.appendChild(drawnPiece(kind));
      const [left, top, radius] = placed([x, y], radiusMm, place);
      piece.style.transform = `translate(${left}px, ${top}px) scale(${radius / DRAWN_RADIUS})`;
      this.#shown.set(key, piece);
      gone.delete(key);
    }
    for (const [key, piece] of gone) {
      piece.remove();
      this.#shown.delete(key);
    }
  }

  /**
   * Draws the trails as far as they have come: by default, whole.
   * @param {Trail[]} trails
   */
  showTrails(trails, sinceFlickS = Infinity, place = inMm) {
    fill(
      this.#trails,
      trails.map((trail) => drawnTrail(trail, sinceFlickS, place)),
    );
  }
}

/** @param {string} kind */
function drawnPiece(kind) {
  const face = kind in LETTERS ? shape("text", LETTERS[kind]) : shape("circle.groove", { r: 5.6 });
  return shape(`g.piece.${kind}`, shape("circle", { r: DRAWN_RADIUS }), face);
}

/** @type {(trail: Trail, sinceFlickS: number, place: Place) => SVGElement | null} */
function drawnTrail({ kind, points, pocket }, sinceFlickS, place) {
  const passed = points.filter(([timeS]) => timeS <= sinceFlickS + 0.002);
  if (points.length < 2 || !passed.length || sinceFlickS < 0) return null;
  const head = placeAt(points, sinceFlickS);
  const line = [...passed.map((point) => point.slice(1)), head].map(([x, y]) => place(x, y)).join(" ");
  const start = points[0].slice(1);
  return shape(
    `g.trail.${kind}.${pocket ? "down" : ""}`,
    shape("polyline.edge", { points: line }),
    shape("polyline", { points: line }),
    pocket || kind === "striker" ? ring("start", start, radiusMmOf(kind), place) : ring("dot", start, 6, place),
    pocket && passed.length === points.length && dropRing(head, place),
  );
}

/**
 * Returns where a trail's piece is at a time.
 * @type {(points: number[][], timeS: number) => number[]}
 */
function placeAt(points, timeS) {
  const next = points.findIndex(([atS]) => atS > timeS);
  if (next <= 0) return (next === 0 ? points[0] : lastOf(points)).slice(1);
  const [early, late] = points.slice(next - 1);
  const share = (timeS - early[0]) / (late[0] - early[0]);
  return [1, 2].map((axis) => early[axis] + (late[axis] - early[axis]) * share);
}

/**
 * Returns the pieces at a time, worked out from their trails. It is for a stroke that has no tracks of every frame.
 * @type {(trails: Trail[], sinceFlickS: number) => Piece[]}
 */
export function piecesAlong(trails, sinceFlickS) {
  return trails.flatMap(({ kind, points, pocket }, id) => {
    const [x, y] = placeAt(points, sinceFlickS);
    return pocket && sinceFlickS >= lastOf(points)[0] ? [] : [/** @type {Piece} */ ([id, kind, x, y])];
  });
}
