// The strokes in words: the list, its filters, and the caption under the pictures.
import { byId, clockTime, coin, make } from "./making.js";

const FILTERS = {
  All: () => true,
  Best: (play) => play.highlight,
  Queen: (play) => play.queen,
  Fouls: (play) => play.foul || play.marks.length,
  Doubt: (play) => play.doubt,
};

const ROWS_AT_A_TIME = 32; // The list grows as it is scrolled: an hour has hundreds of strokes.

const tag = (name, words) => make("span", { class: `tag ${name}` }, words);

function tagsOf(play) {
  return [
    play.highlight && tag("best", `★ ${play.highlight}`),
    play.foul && tag("foul", "Foul"),
    ...play.marks.filter((mark) => mark !== "foul").map((mark) => tag("mark", mark)),
    play.doubt && tag("doubt", "? Doubtful"),
  ];
}

const scoreOf = ([a, b]) => make("span", { class: "tally" }, make("b", { class: "A" }, a), "–", make("b", { class: "B" }, b));

export class PlayList {
  shown = [];
  #filter = "All";
  #plays = [];
  #reels = [];
  #rows = new Map();
  #choose;
  #filtered;

  constructor(choose, filtered) {
    [this.#choose, this.#filtered] = [choose, filtered];
    byId("plays").addEventListener("scroll", ({ target: list }) => {
      if (list.scrollHeight - list.scrollTop < 3 * list.clientHeight) this.#grow(this.#rows.size);
    });
  }

  use(match) {
    [this.#plays, this.#reels] = [match.plays, match.reels];
    this.#apply(this.#filter);
  }

  mark(play) {
    this.#grow(this.shown.indexOf(play));
    const [list, row] = [byId("plays"), this.#rows.get(play)];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row?.firstChild.setAttribute("aria-current", "true");
    if (!row) return;
    // Only the list scrolls: scrollIntoView would move the page too.
    const [above, below] = [row.offsetTop - 40, row.offsetTop + row.offsetHeight + 60 - list.clientHeight];
    list.scrollTop = Math.min(Math.max(list.scrollTop, below), above);
  }

  #apply(filter) {
    this.#filter = filter;
    this.shown = this.#plays.filter(FILTERS[filter]);
    const focused = byId("filters").contains(document.activeElement);
    byId("filters").replaceChildren(...Object.entries(FILTERS).map(([name, holds]) =>
      make("button", { "aria-pressed": name === filter, click: () => this.#apply(name) },
        name, make("small", {}, this.#plays.filter(holds).length))));
    if (focused) byId("filters").querySelector("[aria-pressed=true]").focus();
    this.#rows.clear();
    byId("plays").replaceChildren(...(this.shown.length ? [] : [make("li", { class: "none" }, "There are none.")]));
    this.#grow(0);
    this.#filtered();
  }

  #grow(pastIndex) {
    for (const play of this.shown.slice(this.#rows.size, pastIndex + ROWS_AT_A_TIME)) {
      if (play.board !== this.shown[this.#rows.size - 1]?.board) byId("plays").append(make("li", { class: "board" }, play.board));
      this.#rows.set(play, byId("plays").appendChild(this.#row(play, this.#reels[play.reel])));
    }
  }

  #row(play, reel) {
    return make("li", { class: play.side }, make("button", { click: () => this.#choose(play) },
      make("span", { class: "number" }, play.number ?? "·"),
      make("span", { class: "who" }, make("bdi", {}, play.by), play.pocketed.map(coin), tagsOf(play)),
      scoreOf(play.score),
      make("span", { class: "said" }, play.ruling),
      make("time", {}, reel.source ? clockTime(play.at_s) : "")));
  }
}

export function showCaption(play, extra) {
  const caption = byId("caption");
  caption.className = play?.side ?? "";
  if (!play) return caption.replaceChildren(make("p", { class: "said" }, "Choose a stroke, or press play."), ...extra);
  caption.replaceChildren(
    make("b", { class: "number" }, play.number ?? "·"),
    make("p", { class: "who" }, make("bdi", {}, play.by), play.pocketed.map(coin), tagsOf(play),
      play.speed && make("span", { class: "speed", title: "The striker's speed" }, play.speed)),
    make("p", { class: "said" }, play.ruling, play.doubt && make("em", {}, ` ${play.doubt}`)),
    ...extra,
    scoreOf(play.score),
  );
}

export function showMarks(plays, from, to) {
  byId("marks").replaceChildren(...plays.map((play) => {
    const kinds = ["scored", "foul", "covers", "doubt"].filter((name) => play[name]);
    const mark = make("i", { class: [play.side, ...kinds].join(" ") });
    mark.style.left = `${(100 * (play.at_s - from)) / (to - from)}%`;
    return mark;
  }));
}
