// The pictures and their controls: which stroke is on, and what is drawn at each moment.

import { drawBoard, Layers, POCKETS, piecesAlong } from "../shared/board.js";
import { button } from "../shared/controls.js";
import { element, find } from "../shared/dom.js";
import { lastWhere } from "../shared/lists.js";
import { Playback } from "../shared/playback.js";
import { keyOf } from "../shared/screen.js";
import { clockTime } from "../shared/words.js";
import { PlayList, showCaption, showMarks } from "./plays.js";
import { Tracks } from "./tracks.js";

const [LEAD_IN_S, HOLD_S, LINGER_S] = [0.8, 0.5, 2.5]; // Before the flick; after rest; and until the paths fade.
const FRAME_MM = 440;
const RATES = new Map([
  [1, "1×"],
  [0.5, "½"],
  [0.25, "¼"],
  [0.1, "⅒"],
]);
const PRESSED_BY_SPACE = "a, #tools button, .switches button, #keep button";
const pressed = (id) => find(`#${id}`).getAttribute("aria-pressed") === "true";

/** @type {HTMLVideoElement} */
const video = find("#video");
/** @type {HTMLInputElement} */
const scrub = find("#scrub");

/** The video and the drawn board side by side, with the controls and the list that move them. */
export class Viewer {
  play = null;
  captionExtra = (_play) => null;
  share = (_play) => {};
  #match = null;
  #chosen = null; // It stays the current one while it is shown, even if another has the same time.
  #stopAt = null;
  #marked = "";
  #board = null;
  #overlay = new Layers(find("#overlay"));
  #playback = new Playback(video, () => this.#show());
  #tracks = new Tracks(() => this.#show());
  #list = new PlayList(
    (play) => this.choose(play),
    () => this.#refresh(),
  );

  constructor() {
    const toggle = (id) => () => {
      find(`#${id}`).setAttribute("aria-pressed", String(!pressed(id)));
      video.muted = !pressed("sound");
      this.#show();
    };
    /** @type {[id: string | null, key: string | null, act: () => unknown][]} */
    const actions = [
      ["previous", "ArrowLeft", () => this.#chooseBeside(-1)],
      ["next", "ArrowRight", () => this.#chooseBeside(1)],
      ["back", ",", () => this.#step(-1)],
      ["forward", ".", () => this.#step(1)],
      ["play", " ", () => this.#playOrPause()],
      ["film", null, () => this.#playOrPause()],
      ["skip", "w", toggle("skip")],
      ["tracks", "t", toggle("tracks")],
      ["sound", "m", toggle("sound")],
      [null, "r", () => this.play && this.choose(this.play)],
      [null, "s", () => this.#slower()],
    ];
    for (const [id, , act] of actions) if (id) find(`#${id}`).addEventListener("click", act);
    addEventListener("keydown", (event) => {
      const act = actions.find(([, key]) => key !== null && key === keyOf(event))?.[2];
      const target = /** @type {Element} */ (event.target);
      if (!act || target.closest("dialog, select") || (event.key === " " && target.closest(PRESSED_BY_SPACE))) return;
      event.preventDefault();
      act();
    });
    for (const [rate, words] of RATES) {
      const onclick = () => {
        this.#playback.rate = rate;
      };
      find("#rates").append(element("button", { "data-rate": rate, "aria-label": `Speed ${rate}`, onclick }, words));
    }
    scrub.addEventListener("input", () => this.#seekFreely(Number(scrub.value)));
  }

  get time() {
    return this.#playback.time;
  }

  // With `inPlace` it is the same match, corrected, and the picture stays where it is.
  use(match, inPlace, isFirst) {
    this.#match = match;
    this.#chosen = match.plays.find(({ id }) => id === this.#chosen?.id) ?? null;
    this.#list.use(match);
    // A seek may cost hundreds of frames' decoding, so a video of its own opens at its start.
    const first = isFirst && match.reels[0].chunks_s.length ? null : match.plays.find((play) => play.number);
    this.#load(match.reels[inPlace ? 0 : (first?.reel ?? 0)]);
    if (!inPlace) this.#playback.seek(first ? first.at_s + first.lasts_s + HOLD_S : 0);
    this.#refresh();
  }

  // Plays it from just before the flick until all is still.
  choose(play) {
    [this.#chosen, this.#stopAt] = [play, play.at_s + play.lasts_s + HOLD_S];
    this.#load(this.#match.reels[play.reel]);
    this.#playback.seek(play.at_s - LEAD_IN_S);
    this.#playback.play();
    if (find("#pictures").getBoundingClientRect().top < 0) find("#stage").scrollIntoView({ behavior: "smooth" });
  }

  // A browser starts a video by itself only without its sound.
  open(play) {
    find("#sound").setAttribute("aria-pressed", "false");
    video.muted = true;
    this.choose(play);
  }

  pause() {
    this.#playback.pause();
  }

  #load(segment) {
    if (segment === this.#playback.segment) return;
    this.#tracks.use(segment);
    this.#board = new Layers(drawBoard(find("#board"), segment.base_lines));
    this.#playback.load(segment);
  }

  #seekFreely(time) {
    this.#chosen = this.#stopAt = null;
    this.#playback.seek(time);
  }

  #playOrPause() {
    if (this.#playback.playing) return this.#playback.pause();
    if (this.#playback.wanted >= this.#playback.end - 0.1) this.#seekFreely(0);
    this.#stopAt = null;
    this.#playback.play();
  }

  #step(way) {
    this.#playback.pause();
    const { wanted } = this.#playback;
    this.#stopAt = null;
    this.#playback.seek(this.#tracks.frameAt(wanted, way)?.time ?? wanted + way / 30);
  }

  #slower() {
    const rates = [...RATES.keys()];
    this.#playback.rate = rates[(rates.indexOf(this.#playback.rate) + 1) % rates.length];
  }

  // A call that was made at a listed stroke's moment is passed over: it would only show that stroke twice.
  #beside(way) {
    const [{ plays }, { shown }] = [this.#match, this.#list];
    const [here, listed] = [plays.indexOf(this.play), new Set(shown)];
    const repeats = (call) =>
      !call.number && shown.some((play) => play.number && play.reel === call.reel && play.at_s === call.at_s);
    const beside = (play, index) => (index - here) * way > 0 && listed.has(play) && !repeats(play);
    return way > 0 ? plays.find(beside) : lastWhere(plays, beside);
  }

  #chooseBeside(way) {
    const play = this.#beside(way);
    if (play) this.choose(play);
  }

  #refresh() {
    [this.play, this.#marked] = [undefined, ""];
    this.#show();
  }

  #show() {
    if (!this.#match?.reels.includes(this.#playback.segment)) return;
    const { segment, time, wanted, playing, end, filmed, rate } = this.#playback;
    const here = (play) => this.#match.reels[play.reel] === segment;
    const at = (moment) =>
      lastWhere(this.#match.plays, (play) => here(play) && play.at_s - LEAD_IN_S <= moment + 0.01) ?? null;
    const [latest, onScreen] = [at(wanted), at(time)];
    const play = this.#chosen && (latest?.at_s === this.#chosen.at_s || this.#stopAt !== null) ? this.#chosen : latest;
    if (play !== this.play) {
      this.play = play;
      const share = play?.number && button("Share", () => this.share(play));
      showCaption(play, element("div.extra.editing", this.captionExtra(play), share));
      this.#list.mark(play);
    }
    if (this.#marked !== `${segment.source} ${end}`) showMarks(this.#list.shown.filter(here), segment.from_s, end);
    this.#marked = `${segment.source} ${end}`;
    this.#draw(
      play && time >= play.at_s - LEAD_IN_S - 0.1 && time <= play.at_s + play.lasts_s + 1 ? play : onScreen,
      time,
    );
    Object.assign(scrub, { min: segment.from_s, max: end, value: wanted }).setAttribute(
      "aria-valuetext",
      clockTime(wanted),
    );
    find("#clock").textContent = clockTime(time, 2);
    find("#play").setAttribute("aria-label", playing ? "Pause" : "Play");
    find("#stage").classList.toggle("drawn", !filmed);
    find("#no-video").hidden = filmed || !segment.source;
    for (const each of find("#rates").querySelectorAll("button"))
      each.setAttribute("aria-pressed", String(Number(each.dataset.rate) === rate));
    if (playing) this.#moveOn(play, wanted);
  }

  #draw(play, time) {
    const frame = this.#tracks.frameAt(time);
    const [trails, sinceFlickS] = [play?.trails ?? [], time - (play?.at_s ?? 0)];
    const fresh = play && sinceFlickS < play.lasts_s + LINGER_S;
    const tracked = this.#playback.segment.chunks_s.length > 0;
    const pieces = tracked ? (frame?.pieces ?? []) : piecesAlong(trails, sinceFlickS);
    this.#board.show(pieces, trails, sinceFlickS);
    if (play?.pose) this.#zoomTo(play.pose);
    const pose = pressed("tracks") && (tracked ? frame?.pose : fresh && play.pose);
    this.#overlay.showOver(video, pose, pieces, fresh ? trails : [], sinceFlickS);
    if (video.videoWidth)
      find("#pictures").style.setProperty("--shape", String(Math.max(video.videoWidth / video.videoHeight, 0.56)));
  }

  // Where the board is in the video, for the style that shows only that.
  #zoomTo(pose) {
    const corners = Object.values(POCKETS).map((way) =>
      pose.map(([a, b, c]) => FRAME_MM * (a * way[0] + b * way[1]) + c),
    );
    const [across, down] = [0, 1].map((axis) =>
      corners.map((corner) => Math.min(1, Math.max(0, corner[axis] / corner[2]))),
    );
    const [left, top] = [Math.min(...across), Math.min(...down)];
    const box = { left, top, width: Math.max(...across) - left, height: Math.max(...down) - top };
    for (const [name, share] of Object.entries(box))
      find("#pictures").style.setProperty(`--board-${name}`, String(share));
  }

  #moveOn(play, time) {
    const next = pressed("skip") && this.#beside(1);
    const over = !this.#list.shown.includes(play) || time >= play.at_s + play.lasts_s + HOLD_S;
    if (next && over) {
      this.choose(next);
    } else if (this.#stopAt !== null && time >= this.#stopAt) {
      const at = this.#stopAt;
      this.#stopAt = null;
      this.#playback.pause(at);
    }
  }
}
