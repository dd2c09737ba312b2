// The overlay for a stream. Its address switches each part, such as ?board=1&clocks=0. It never shows the pairing code.

import { ask, pictureIn, request } from "../../shared/api.js";
import { drawBoard, Layers } from "../../shared/board.js";
import { disc, element, fill, find, write } from "../../shared/dom.js";
import { playStroke } from "../../shared/drawn-stroke.js";
import { fittedName, fittedSide } from "../../shared/fitted-name.js";
import { OVERLAY_PARTS } from "../../shared/overlay-parts.js";
import { follow, serverTime } from "../../shared/updates.js";
import { practiceSides } from "../../shared/words.js";
import { holdShotClock, showClocks } from "../clocks.js";
import { fit } from "../fit-box.js";

const RULING_S = 7;
const LOGO_MS = 30000; // A manager may change it while the stream runs.

const asked = new URLSearchParams(location.search);
const on = (part) =>
  asked.has(part) ? !["0", "off", "no", "false"].includes(asked.get(part)) : OVERLAY_PARTS[part].usually;
/** The words that the address gives in place of the tournament's own, or those. */
const worded = (part, own) =>
  on(part) && (["1", "on", "yes", "true", "", null].includes(asked.get(part)) ? own : asked.get(part).slice(0, 200));

/** @type {HTMLImageElement} */
const logo = find("#logo");
const [bed, drawing] = [new Layers(drawBoard(find("#bed"), null)), find("#drawing")];
let [said, timer, heading, isSeen, replayed] = [null, null, "", false, null];

function line(side, queen) {
  const { lit, colour, coins, dues, games, score } = side;
  return element(
    `p.line.${lit ? "lit" : ""}`,
    fittedSide(side),
    dues && element("span.dues", dues),
    queen && element(`span.${queen}`, disc("queen"), queen === "pending" && "To cover"),
    colour && element("span", disc(colour), element("span", coins)),
    games !== null && element("span.games", games),
    element("b", score),
  );
}

function showEvent() {
  find("#event").hidden = logo.hidden && !find("#event-name").firstChild;
}

async function showLogo() {
  const answer = await request("/api/logo").catch(() => null);
  if (answer) logo.hidden = !(answer.status === 200 && (await pictureIn(answer, logo).catch(() => null)));
  showEvent();
}

function showDrawing() {
  drawing.hidden = !(drawing.matches(".replaying") || (on("board") && isSeen));
}

async function replay(id) {
  replayed = id;
  const play = await ask("/replay/last").catch(() => ({}));
  if (play.id !== id || !play.trails.length || drawing.matches(".replaying")) return;
  drawing.classList.add("replaying");
  showDrawing();
  await playStroke(find("#replay"), play.trails);
  drawing.classList.remove("replaying");
  showDrawing();
}

function showRuling({ last, moment }) {
  const news = `${last.id} ${last.title} ${last.ruling}`;
  const isNew = said !== null && news !== said && !(serverTime() - last.at > RULING_S); // An undo uncovers an old one.
  if (news !== said) {
    const banner = moment && [
      [moment.title, moment.detail].filter(Boolean).join(" · "),
      moment.name && fittedSide(moment),
    ];
    fill(find("#ruling"), banner ? [element("span", banner[0]), banner[1]] : last.ruling).hidden = !(
      isNew && on("ruling")
    );
    find("#ruling").classList.toggle("moment", Boolean(moment));
    fit(find("#ruling"));
    clearTimeout(timer);
    timer = setTimeout(() => write(find("#ruling"), null), RULING_S * 1000);
  }
  said = news;
  const isWorthIt = last.stroke && (moment || last.stroke.pocketed.includes("queen"));
  if (isNew && isWorthIt && on("replay") && last.paths.length && replayed !== last.id) replay(last.id);
}

function scoreboard(now) {
  const { phase, paused, event, sides, queen, practice, last, clocks } = now;
  find("main").hidden = phase === "waiting";
  heading = [...now.heading.filter((part) => !event.includes(part)), ...(paused ? ["Paused"] : [])].join(" · ");
  fill(find("h1"), fittedName(heading));
  const title = [worded("title", event[0]), worded("round", event[1])].filter(Boolean).join(" · ");
  fill(find("#event-name"), title && fittedName(title));
  showEvent();
  const isPending = (side) => on("queen") && queen?.status === "pending" && side.lit && "pending";
  const rows = practice
    ? practiceSides(practice).map((side) => line(side, false))
    : sides.map((side, n) => line(side, queen?.covered_by === "AB"[n] ? "covered" : isPending(side)));
  fill(find("#rows"), rows);
  if (on("clocks")) showClocks(clocks);
  bed.showTrails(last.paths);
  showRuling(now);
}

function showBed(seen) {
  isSeen = Boolean(seen);
  bed.showPieces((seen?.pieces ?? []).map((piece) => [piece.id, piece.kind, piece.x_mm, piece.y_mm, piece.radius_mm]));
  if (seen?.moving) bed.showTrails([]);
  holdShotClock(seen?.moving ?? false);
  showDrawing();
}

document.fonts.addEventListener("loadingdone", () => fit(find("#ruling")));
if (on("logo")) {
  showLogo();
  setInterval(showLogo, LOGO_MS);
}
follow({ scoreboard, ...(on("board") || on("clocks") ? { bed: showBed } : {}) }, (stale) => {
  if (stale !== document.body.matches(".stale")) fill(find("h1"), fittedName(stale ? "Not live" : heading));
  document.body.classList.toggle("stale", stale);
});
