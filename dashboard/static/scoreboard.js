// Places the server's words on the page. They are only ever set as text, never as markup.

import { showBed, showSeats, showStroke } from "./bed.js";
import { follow } from "./link.js";

const COINS = 9;
const LETTERS = { queen: "Q", striker: "S" };
const SMALLEST_WORDS = 0.3;
const SPILL = 1.03; // Tall letters reach a little beyond their line.

const find = (selector, within = document) => within.querySelector(selector);

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function write(target, text) {
  target.hidden = text === null;
  if (target.textContent !== String(text ?? "")) target.textContent = text; // A screen reader repeats what is rewritten.
}

const disc = (kind) => element("i", `disc ${kind}`, LETTERS[kind] ?? "");

function showSide(side, index) {
  if (!find("#sides").children[index]) find("#sides").append(find("#side").content.cloneNode(true));
  const panel = find("#sides").children[index];
  const score = find(".score", panel);
  if (score.textContent && Number(score.textContent) < side.score) {
    score.animate({ opacity: [1, 0.15, 1] }, { duration: 900, iterations: 3 });
  }
  panel.classList.toggle("lit", side.lit);
  for (const key of ["name", "status", "score", "games", "dues"]) write(find(`.${key}`, panel), side[key]);
  find(".holding", panel).hidden = side.coins === null;
  write(find(".left", panel), side.colour ? `${side.coins} ${side.colour}` : "Colours open");
  const coins = Array.from({ length: COINS }, (_, n) => disc(n < side.coins ? side.colour : "down"));
  find(".coins", panel).hidden = !side.colour;
  find(".coins", panel).replaceChildren(...coins);
}

function boardBox({ number, winner, points }) {
  const result = element("b", "", winner ? `${winner} +${points}` : "–");
  return element("li", winner ? "played" : "", element("small", "", `Board ${number}`), result);
}

function showLast({ title, ruling, pocketed, marks, doubt }) {
  write(find("#title"), title);
  write(find("#ruling"), ruling);
  write(find("#doubt span"), doubt);
  find("#doubt").hidden = doubt === null;
  find("#last").classList.toggle("doubtful", doubt !== null);
  const dropped = [...new Set(pocketed)].map((kind) => {
    const count = pocketed.filter((each) => each === kind).length;
    return element("li", "", disc(kind), count > 1 ? `${count} ${kind}` : kind);
  });
  find("#pocketed").replaceChildren(...dropped, ...marks.map((mark) => element("li", "mark", mark)));
}

// A television cannot scroll, and its fonts may be wide, so words are set smaller until they fit their box.
function fitWords() {
  for (const box of document.querySelectorAll(".fits")) {
    for (let size = 1; size >= SMALLEST_WORDS; size -= 0.04) {
      box.style.setProperty("--fit", size);
      if (box.scrollHeight <= box.clientHeight * SPILL && box.scrollWidth <= box.clientWidth) break;
    }
  }
}

function showScoreboard({ heading, camera, sides, seats, boards, queen, last, reminders }) {
  find("main").hidden = false;
  find("#heading").replaceChildren(...heading.map((part) => element("li", "", part)));
  write(find("#camera"), camera.words);
  write(find("#no-bed"), camera.words);
  document.body.dataset.camera = camera.status;
  sides.forEach(showSide);
  find("#boards").replaceChildren(...boards.map(boardBox));
  find("#queen").hidden = !queen;
  find("#queen").className = queen?.status ?? "";
  write(find("#queen b"), queen?.words ?? null);
  showLast(last);
  find("#reminders").replaceChildren(...reminders.map((text) => element("li", "", text)));
  showSeats(seats);
  showStroke(last);
  fitWords();
}

function showStale(stale) {
  find("#stale").hidden = !stale;
  document.body.classList.toggle("stale", stale);
}

addEventListener("resize", fitWords);
follow({ bed: showBed, scoreboard: showScoreboard }, showStale);
