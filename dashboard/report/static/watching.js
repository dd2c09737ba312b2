// The pictures and their controls: which stroke is on, and what is drawn at each moment.
import { bareBoard, Layers, piecesAlong, showOver } from "./board.js";
import { byId, clockTime, make } from "./making.js";
import { PlayList, showCaption, showMarks } from "./plays.js";
import { Projector } from "./projector.js";
import { Tracks } from "./tracks.js";

const [LEAD_IN_S, HOLD_S, LINGER_S] = [0.8, 0.5, 2.5]; // Before the flick; after rest; and until the paths fade.
const RATES = new Map([[1, "1×"], [0.5, "½"], [0.25, "¼"], [0.1, "⅒"]]);
const pressed = (id) => byId(id).getAttribute("aria-pressed") === "true";

export class Watching {
  play = null;
  captionExtra = () => [];
  #match = null;
  #chosen = null; // It stays the current one while it is shown, even if another has the same time.
  #stopAt = null;
  #marked = "";
  #board = null;
  #overlay = new Layers(byId("overlay"));
  #projector = new Projector(byId("video"), () => this.#show());
  #tracks = new Tracks(() => this.#show());
  #list = new PlayList((play) => this.choose(play), () => this.#refresh());

  constructor() {
    const toggle = (id, then) => () => {
      byId(id).setAttribute("aria-pressed", !pressed(id));
      then?.();
      this.#show();
    };
    const actions = {
      previous: ["ArrowLeft", () => this.#chooseBeside(-1)],
      next: ["ArrowRight", () => this.#chooseBeside(1)],
      back: [",", () => this.#step(-1)],
      forward: [".", () => this.#step(1)],
      play: [" ", () => this.#playOrPause()],
      film: [null, () => this.#playOrPause()],
      skip: ["w", toggle("skip")],
      tracks: ["t", toggle("tracks")],
      sound: ["m", toggle("sound", () => (byId("video").muted = !pressed("sound")))],
    };
    const keys = new Map([...Object.values(actions), ["r", () => this.play && this.choose(this.play)], ["s", () => this.#slower()]]);
    for (const [id, [, act]] of Object.entries(actions)) byId(id).addEventListener("click", act);
    addEventListener("keydown", (event) => {
      const act = keys.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
      const taken = event.target.closest("dialog, select") || (event.key === " " && event.target.closest("a, :is(#tools, #filters, .choices, #keep) button"));
      if (!act || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
    byId("rates").append(...[...RATES].map(([rate, words]) =>
      make("button", { "data-rate": rate, "aria-label": `Speed ${rate}`, click: () => (this.#projector.rate = rate) }, words)));
    byId("scrub").addEventListener("input", ({ target }) => this.#roam(Number(target.value)));
  }

  get time() {
    return this.#projector.time;
  }

  // With `inPlace` it is the same match, corrected, and the picture stays where it is.
  use(match, inPlace, isFirst) {
    this.#match = match;
    this.#chosen = match.plays.find(({ id }) => id === this.#chosen?.id) ?? null;
    this.#list.use(match);
    // A seek may cost hundreds of frames' decoding, so a video of its own opens at its start.
    const first = isFirst && match.reels[0].chunks_s.length ? null : match.plays.find((play) => play.number);
    this.#load(match.reels[inPlace ? 0 : first?.reel ?? 0]);
    if (!inPlace) this.#projector.seek(first ? first.at_s + first.lasts_s + HOLD_S : 0);
    this.#refresh();
  }

  // Plays it from just before the flick until all is still.
  choose(play) {
    [this.#chosen, this.#stopAt] = [play, play.at_s + play.lasts_s + HOLD_S];
    this.#load(this.#match.reels[play.reel]);
    this.#projector.seek(play.at_s - LEAD_IN_S);
    this.#projector.play();
    if (byId("pictures").getBoundingClientRect().top < 0) byId("stage").scrollIntoView({ behavior: "smooth" });
  }

  pause() {
    this.#projector.pause();
  }

  #load(reel) {
    if (reel === this.#projector.reel) return;
    this.#tracks.use(reel);
    this.#board = new Layers(bareBoard(byId("board"), reel.base_lines));
    this.#projector.load(reel);
  }

  #roam(time) {
    this.#chosen = this.#stopAt = null;
    this.#projector.seek(time);
  }

  #playOrPause() {
    if (this.#projector.playing) return this.#projector.pause();
    if (this.#projector.wanted >= this.#projector.end - 0.1) this.#roam(0);
    this.#stopAt = null;
    this.#projector.play();
  }

  #step(way) {
    this.#projector.pause();
    const { wanted } = this.#projector;
    this.#stopAt = null;
    this.#projector.seek(this.#tracks.frameAt(wanted, way)?.time ?? wanted + way / 30);
  }

  #slower() {
    const rates = [...RATES.keys()];
    this.#projector.rate = rates[(rates.indexOf(this.#projector.rate) + 1) % rates.length];
  }

  // A call that was made at a listed stroke's moment is passed over: it would only show that stroke twice.
  #beside(way) {
    const [{ plays }, { shown }] = [this.#match, this.#list];
    const [here, listed] = [plays.indexOf(this.play), new Set(shown)];
    const repeats = (call) => !call.number && shown.some(({ number, reel, at_s }) => number && reel === call.reel && at_s === call.at_s);
    return plays[way > 0 ? "find" : "findLast"]((play, index) => (index - here) * way > 0 && listed.has(play) && !repeats(play));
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
    if (!this.#match?.reels.includes(this.#projector.reel)) return;
    const { reel, time, wanted, playing, end, filmed, rate } = this.#projector;
    const here = (play) => this.#match.reels[play.reel] === reel;
    const at = (moment) => this.#match.plays.findLast((play) => here(play) && play.at_s - LEAD_IN_S <= moment + 0.01) ?? null;
    const [latest, onScreen] = [at(wanted), at(time)];
    const play = this.#chosen && (latest?.at_s === this.#chosen.at_s || this.#stopAt !== null) ? this.#chosen : latest;
    if (play !== this.play) {
      this.play = play;
      showCaption(play, this.captionExtra(play));
      this.#list.mark(play);
    }
    if (this.#marked !== `${reel.source} ${end}`) showMarks(this.#list.shown.filter(here), reel.from_s, end);
    this.#marked = `${reel.source} ${end}`;
    this.#draw(play && time >= play.at_s - LEAD_IN_S - 0.1 && time <= play.at_s + play.lasts_s + 1 ? play : onScreen, time);
    Object.assign(byId("scrub"), { min: reel.from_s, max: end, value: wanted }).ariaValueText = clockTime(wanted);
    byId("clock").textContent = clockTime(time, 2);
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("stage").classList.toggle("drawn", !filmed);
    byId("no-video").hidden = filmed || !reel.source;
    for (const button of byId("rates").children) button.setAttribute("aria-pressed", Number(button.dataset.rate) === rate);
    if (playing) this.#moveOn(play, wanted);
  }

  #draw(play, time) {
    const [frame, video] = [this.#tracks.frameAt(time), byId("video")];
    const [trails, sinceFlick] = [play?.trails ?? [], time - (play?.at_s ?? 0)];
    const fresh = play && sinceFlick < play.lasts_s + LINGER_S;
    const tracked = this.#projector.reel.chunks_s.length > 0;
    const pieces = tracked ? frame?.pieces ?? [] : piecesAlong(trails, sinceFlick);
    this.#board.show(pieces, trails, sinceFlick);
    const pose = pressed("tracks") && (tracked ? frame?.pose : fresh && play.pose);
    showOver(byId("overlay"), this.#overlay, video, pose, pieces, fresh ? trails : [], sinceFlick);
    if (video.videoWidth) byId("pictures").style.setProperty("--shape", Math.max(video.videoWidth / video.videoHeight, 0.56));
  }

  #moveOn(play, time) {
    const next = pressed("skip") && this.#beside(1);
    const over = !this.#list.shown.includes(play) || time >= play.at_s + play.lasts_s + HOLD_S;
    if (next && over) {
      this.choose(next);
    } else if (this.#stopAt !== null && time >= this.#stopAt) {
      const at = this.#stopAt;
      this.#stopAt = null;
      this.#projector.pause(at);
    }
  }
}
