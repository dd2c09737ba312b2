// The strokes in words: the list, its filters, and the caption under the pictures.

import { element, fill, find, namedDisc } from "../shared/dom.js";
import { clockTime } from "../shared/words.js";

const FILTERS = {
  All: () => true,
  Best: (play) => play.highlight,
  Queen: (play) => play.queen,
  Fouls: (play) => play.foul || play.marks.length,
  Doubt: (play) => play.doubt,
};

const ROWS_AT_A_TIME = 32; // The list grows as it is scrolled: an hour has hundreds of strokes.

const tag = (name, words) => element(`span.tag.${name}`, words);

function tagsOf(play) {
  return [
    play.highlight && tag("best", `★ ${play.highlight}`),
    play.foul && tag("foul", "Foul"),
    ...play.marks.filter((mark) => mark !== "foul").map((mark) => tag("mark", mark)),
    play.doubt && tag("doubt", "? Doubtful"),
  ];
}

const scoreOf = ([a, b]) => element("span.running-score", element("b.A", a), "–", element("b.B", b));

/** The list of a match's strokes and calls, with its filters. */
export class PlayList {
  shown = [];
  #filter = "All";
  #plays = [];
  #segments = [];
  #rows = new Map();
  #choose;
  #filtered;

  constructor(choose, filtered) {
    [this.#choose, this.#filtered] = [choose, filtered];
    find("#plays").addEventListener("scroll", () => {
      const list = find("#plays");
      if (list.scrollHeight - list.scrollTop < 3 * list.clientHeight) this.#grow(this.#rows.size);
    });
  }

  use(match) {
    [this.#plays, this.#segments] = [match.plays, match.reels];
    this.#apply(this.#filter);
  }

  mark(play) {
    this.#grow(this.shown.indexOf(play));
    const [list, row] = [find("#plays"), this.#rows.get(play)];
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
    const focused = find("#filters").contains(document.activeElement);
    fill(
      find("#filters"),
      Object.entries(FILTERS).map(([name, holds]) =>
        element(
          "button",
          { "aria-pressed": name === filter, onclick: () => this.#apply(name) },
          name,
          element("small", this.#plays.filter(holds).length),
        ),
      ),
    );
    if (focused) find("#filters [aria-pressed=true]").focus();
    this.#rows.clear();
    fill(find("#plays"), this.shown.length === 0 && element("li.none", "There are none."));
    this.#grow(0);
    this.#filtered();
  }

  #grow(pastIndex) {
    for (const play of this.shown.slice(this.#rows.size, pastIndex + ROWS_AT_A_TIME)) {
      if (play.board !== this.shown[this.#rows.size - 1]?.board) find("#plays").append(element("li.board", play.board));
      this.#rows.set(play, find("#plays").appendChild(this.#row(play, this.#segments[play.reel])));
    }
  }

  #row(play, segment) {
    return element(
      `li.${play.side ?? ""}`,
      element(
        "button",
        { onclick: () => this.#choose(play) },
        element(
          "span.entry",
          element("span.number", play.number ?? "·"),
          element("span.who", element("bdi", play.by), play.pocketed.map(namedDisc), tagsOf(play)),
          scoreOf(play.score),
          element("span.said", play.ruling),
          element("time", segment.source ? clockTime(play.at_s) : ""),
        ),
      ),
    );
  }
}

export function showCaption(play, extra) {
  const caption = find("#caption");
  caption.className = play?.side ?? "";
  if (!play) return fill(caption, element("p.said", "Choose a stroke, or press play."), extra);
  fill(
    caption,
    element("b.number", play.number ?? "·"),
    element(
      "p.who",
      element("bdi", play.by),
      play.pocketed.map(namedDisc),
      tagsOf(play),
      play.speed && element("span.speed", { title: "The striker's speed" }, play.speed),
    ),
    element("p.said", play.ruling, play.doubt && element("em", ` ${play.doubt}`)),
    extra,
    scoreOf(play.score),
  );
}

export function showMarks(plays, from, to) {
  fill(
    find("#marks"),
    plays.map((play) => {
      const kinds = ["scored", "foul", "covers", "doubt"].filter((name) => play[name]);
      const mark = element(["i", play.side, ...kinds].filter(Boolean).join("."));
      mark.style.left = `${(100 * (play.at_s - from)) / (to - from)}%`;
      return mark;
    }),
  );
}
