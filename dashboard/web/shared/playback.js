// Plays a segment of a match: its video if it has one, and otherwise only its clock. Times are the segment's.

/** @typedef {{ source: string | null, zero_s: number, from_s: number, to_s: number | null, chunks_s?: number[] }} Segment */

const INTO_FRAME_S = 0.002; // A seek to a frame's very start may round down to the frame before.
const LONGEST_LAG_S = 0.5; // A hidden tab shows no frames at all.
const TELLS_FRAMES = "requestVideoFrameCallback" in HTMLVideoElement.prototype; // Otherwise the video's clock is read.

/** The place in a segment, and whether and how fast it is playing. */
export class Playback {
  time = 0; // Of the picture on the screen.
  playing = false;
  /** @type {Segment} */
  segment = { source: null, zero_s: 0, from_s: 0, to_s: null };
  #video;
  #changed;
  #rate = 1;
  #broken = new Set();
  #tick = 0;
  #sought = 0;

  /**
   * @param {HTMLVideoElement} video
   * @param {() => void} changed Called whenever there is something new to draw.
   */
  constructor(video, changed) {
    this.#video = video;
    this.#changed = changed;
    /** @type {VideoFrameRequestCallback} */
    const shown = (_, { mediaTime }) => {
      if (this.filmed) this.#reached(mediaTime + this.segment.zero_s);
      video.requestVideoFrameCallback(shown);
    };
    if (TELLS_FRAMES) video.requestVideoFrameCallback(shown);
    video.addEventListener("loadedmetadata", changed);
    video.addEventListener("seeked", () => (TELLS_FRAMES ? changed() : this.#reached(this.wanted)));
    video.addEventListener(
      "pause",
      () => this.filmed && this.playing && video.paused && this.pause(video.ended ? this.wanted : null),
    );
    video.addEventListener("error", () => {
      this.#broken.add(this.segment.source);
      this.seek(this.#sought);
    });
  }

  get filmed() {
    return Boolean(this.segment.source) && !this.#broken.has(this.segment.source);
  }

  /** The time that it is going to: the picture lags behind during a seek. */
  get wanted() {
    if (!this.filmed) return this.time;
    return this.#video.readyState ? this.#video.currentTime + this.segment.zero_s : this.#sought;
  }

  get end() {
    const length = this.filmed && Number.isFinite(this.#video.duration) ? this.#video.duration : this.time + 60;
    return this.segment.to_s ?? length + this.segment.zero_s;
  }

  get rate() {
    return this.#rate;
  }

  set rate(rate) {
    this.#rate = this.#video.playbackRate = this.#video.defaultPlaybackRate = rate;
    this.#changed();
  }

  /** @param {Segment} segment */
  load(segment) {
    const same = segment.source === this.segment.source;
    this.segment = segment;
    if (same) return;
    this.#video.pause();
    this.playing = false;
    if (segment.source && this.filmed) this.#video.src = segment.source;
  }

  /** @param {number} time */
  seek(time) {
    this.#sought = Math.max(this.segment.from_s, Math.min(time, this.segment.to_s ?? Infinity));
    if (this.filmed) this.#video.currentTime = this.#sought - this.segment.zero_s + INTO_FRAME_S;
    if (!this.filmed || !this.#video.readyState) this.time = this.#sought;
    this.#changed();
  }

  play() {
    this.playing = true;
    if (this.filmed) this.#video.play().catch(({ name }) => name === "NotAllowedError" && this.pause());
    cancelAnimationFrame(this.#tick);
    this.#run(performance.now());
    this.#changed();
  }

  /**
   * Pauses, at `at` if given. A slow computer's picture lags, so the video is put back to the frame that was seen.
   * @param {number | null} at
   */
  pause(at = null) {
    const lagging =
      this.playing && this.filmed && !this.#video.seeking && Math.abs(this.wanted - this.time) < LONGEST_LAG_S;
    this.playing = false;
    this.#video.pause();
    if (at !== null || lagging) this.seek(at ?? this.time);
    else this.#changed();
  }

  /** @param {number} last */
  #run(last) {
    this.#tick = requestAnimationFrame((now) => {
      if (!this.playing) return;
      this.#run(now);
      if (!this.filmed) this.#reached(this.time + (Math.min(Math.max(now - last, 0), 100) / 1000) * this.#rate);
      else if (!TELLS_FRAMES) this.#reached(this.wanted);
    });
  }

  /** @param {number} time */
  #reached(time) {
    this.time = time;
    if (this.playing && this.wanted >= this.end) this.pause(this.end - 2 * INTO_FRAME_S);
    else this.#changed();
  }
}
