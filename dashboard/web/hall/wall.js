// The wall: every table on one screen, which never scrolls unless it is a phone's.

import { ask, send } from "../shared/api.js";
import { element, fill, find, keepChildren, write } from "../shared/dom.js";
import { fittedName } from "../shared/fitted-name.js";
import { inHall, offerFullScreen, stayAwake } from "../shared/screen.js";
import { follow } from "../shared/updates.js";
import { queueInWords } from "../shared/words.js";
import { drawTile } from "./tile.js";
import { showTournament } from "./tournament-panel.js";

const TILE_SHAPE = 1.6; // Width over height, as tile.css lays one out.
const SMALL_TILE_REM = { width: 21, height: 13 };

const tables = new Map(); // By key: what was last heard, which may come before the hall lists it.
const places = new Map(); // By key: its element.
let hall = null;
let counted = "";
let stale = false;
let mayForget = false;

function forget(table) {
  if (!confirm(`Take ${table} off the wall? Its matches stay in the club's history.`)) return;
  send(`/api/tables?table=${encodeURIComponent(table)}`, {}, "DELETE").catch((error) => alert(error.message));
}

function drawTable(key) {
  const [table, place] = [tables.get(key), places.get(key)];
  if (table && place) drawTile(place, table, mayForget && hall.broker.connected && forget);
}

/** Sets as many columns as make the tiles largest. */
function arrange() {
  const { clientWidth: width, clientHeight: height } = find("main");
  const size = (columns) => Math.min(width / columns / TILE_SHAPE, height / Math.ceil(places.size / columns));
  let best = 1;
  for (let columns = 2; columns <= places.size; columns += 1) if (size(columns) > size(best)) best = columns;
  find("#tiles").style.setProperty("--columns", String(best));
  find("#tiles").style.setProperty("--rows", String(Math.ceil(places.size / best) || 1));
  if (places.size) scaleTiles(find(".place").getBoundingClientRect());
}

/** Tells tile.css the size that all the tiles have. The oldest browsers have no container queries. */
function scaleTiles({ width, height }) {
  const remPx = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  find("#tiles").style.setProperty("--tile-em", `${Math.min(width / TILE_SHAPE, height) / 10}px`);
  find("#tiles").classList.toggle(
    "small",
    width <= SMALL_TILE_REM.width * remPx || height <= SMALL_TILE_REM.height * remPx,
  );
}

function drawCounts() {
  const listed = [...places.keys()].map((key) => tables.get(key)).filter(Boolean);
  const count = (test) => listed.filter(test).length;
  /** @type {[kind: string, number: number, words: string][]} */
  const counts = [
    ["playing", count((table) => table.online && ["ready", "playing", "practice"].includes(table.phase)), "in play"],
    ["free", count((table) => table.online && ["waiting", "over"].includes(table.phase)), "free"],
    ["needy", count((table) => table.needs.length), "to check"],
    ["offline", count((table) => !table.online), "offline"],
  ];
  if (String(counts) === counted) return;
  counted = String(counts);
  fill(
    find("#counts"),
    counts.map(([kind, number, words]) => number > 0 && element(`li.${kind}`, element("b", number), words)),
  );
}

function drawLost() {
  const lost = stale
    ? `Not live: this screen has lost the ${inHall ? "hall" : "scoreboard"}'s computer.`
    : hall?.broker.trouble && `Not live. ${hall.broker.trouble}`;
  write(find("#lost"), lost);
  document.body.classList.toggle("lost", Boolean(lost));
}

function showStale(now) {
  if (now === stale) return;
  stale = now;
  drawLost();
}

const show = {
  hall(now) {
    hall = now;
    for (const key of places.keys()) if (!now.keys.includes(key)) places.delete(key);
    for (const key of now.keys) if (!places.has(key)) places.set(key, element("li.place"));
    keepChildren(
      find("#tiles"),
      now.keys.map((key) => places.get(key)),
    );
    now.keys.forEach(drawTable);
    find("#empty").hidden = now.keys.length > 0;
    fill(
      find("#notices"),
      now.notices.map((notice) => element("li", notice)),
    );
    drawLost();
    drawCounts();
    arrange();
  },
  tiles(changed) {
    for (const table of changed) {
      tables.set(table.key, table);
      drawTable(table.key);
    }
    drawCounts();
  },
  news({ tournament, queue }) {
    write(find("#queue"), queueInWords(queue));
    showTournament(tournament);
  },
  club({ ladder }) {
    find("#ladder").hidden = ladder.length === 0;
    fill(
      find("#ladder ol"),
      ladder.map((line) =>
        element("li", element("span", line.place), fittedName(line.name), element("b", line.rating)),
      ),
    );
  },
};

function allowForgetting({ paired }) {
  mayForget = paired && inHall;
  hall?.keys.forEach(drawTable);
}

new ResizeObserver(arrange).observe(find("main"));
offerFullScreen(find("#full-screen"));
ask("/api/pairing").then(allowForgetting, () => {}); // A lost connection shows as staleness.
follow(show, showStale);
stayAwake();
