// The TV's drawing of the table: the shared board, with what must go back and the players at their seats.

import { drillMarks, dropRing, emptyBoard, Layers, POCKET_MM, POCKETS, USUAL_BASE_LINES } from "../../shared/board.js";
import { fill, find, shape } from "../../shared/dom.js";

const SEAT_WAYS = { bottom: [0, 1], right: [1, 0], top: [0, -1], left: [-1, 0] };
const FRAME_MM = 428; // Wide enough for the names.
const SEAT_MM = 400;
const PLATE_MM = 560;
const NAME_MM = 38; // As bed.css sets it.

const layers = new Layers(find("#layers"));
let printed = "";

/** `seen` is null while the camera sees no board. */
export function showBed(seen) {
  const {
    pieces = [],
    base_lines: lines = [],
    moving = false,
    pocket_mm: pocketMm,
    pocket_radius_mm: pocketRadiusMm,
  } = seen ?? {};
  const baseLines = Object.fromEntries(
    lines.map((line) => [line.seat, [line.middle_mm, line.half_gap_mm, line.end_mm]]),
  );
  const layout = { baseLines: seen ? baseLines : USUAL_BASE_LINES, frameMm: FRAME_MM, pocketMm, pocketRadiusMm };
  if (printed !== JSON.stringify(layout)) fill(find("#print"), emptyBoard(layout));
  printed = JSON.stringify(layout);
  find("#table").classList.toggle("unseen", !seen);
  find("#table").classList.toggle("moving", moving);
  layers.showPieces(pieces.map((piece) => [piece.id, piece.kind, piece.x_mm, piece.y_mm, piece.radius_mm]));
}

export function showStroke({ paths, pockets, returns }) {
  layers.showTrails(paths);
  const radii = new Set(returns.map(({ place }) => (place === "centre_spot" ? 26 : 85)));
  fill(
    find("#rings"),
    [...radii].map((r) => shape("circle.return", { r })),
    pockets.map((name) => dropRing(POCKETS[name].map((way) => way * POCKET_MM))),
  );
}

export function showDrill(drill) {
  find("#table").classList.toggle("drilling", Boolean(drill));
  fill(find("#drill"), drill && drillMarks(drill));
}

export function showSeats(seats) {
  const layer = fill(find("#seats"));
  for (const { seat, name, on_turn: onTurn } of seats) {
    const [x, y] = SEAT_WAYS[seat];
    const plate = shape("rect", { y: -24, height: 48, rx: 8 });
    const words = /** @type {SVGTextElement} */ (shape("text", { y: -2 }, name));
    const pointer = shape("path.pointer", {
      d: "M-16 -23L0 -40L16 -23Z",
      transform: `rotate(${seat === "bottom" ? 0 : 180})`,
    });
    const transform = `translate(${x * SEAT_MM} ${y * SEAT_MM}) rotate(${x * 90})`;
    layer.append(shape(`g.seat.${onTurn ? "lit" : ""}`, { transform }, plate, words, pointer));
    const width = Math.min(PLATE_MM, words.getComputedTextLength());
    if (width === PLATE_MM) words.style.fontSize = `${(NAME_MM * PLATE_MM) / words.getComputedTextLength()}px`;
    plate.setAttribute("x", String(-width / 2 - 24));
    plate.setAttribute("width", String(width + 48));
  }
}
