// Plays a reel: its video if it has one, and otherwise only its clock. Times are the reel's.

const INTO_FRAME_S = 0.002; // A seek to a frame's very start may round down to the frame before.
const LONGEST_LAG_S = 0.5; // A hidden tab shows no frames at all.

export class Projector {
  time = 0; // Of the picture on the screen.
  playing = false;
  reel = null;
  #video;
  #changed;
  #rate = 1;
  #broken = new Set();
  #tick = 0;
  #sought = 0;

  constructor(video, changed) {
    [this.#video, this.#changed] = [video, changed];
    const shown = (_, { mediaTime }) => {
      if (this.filmed) this.#reached(mediaTime + this.reel.zero_s);
      video.requestVideoFrameCallback(shown);
    };
    video.requestVideoFrameCallback?.(shown);
    video.addEventListener("loadedmetadata", changed);
    video.addEventListener("seeked", () => (video.requestVideoFrameCallback ? changed() : this.#reached(this.wanted)));
    video.addEventListener("pause", () => this.filmed && this.playing && video.paused && this.pause(video.ended ? this.wanted : null));
    video.addEventListener("error", () => {
      this.#broken.add(this.reel.source);
      this.seek(this.#sought);
    });
  }

  get filmed() {
    return Boolean(this.reel?.source) && !this.#broken.has(this.reel.source);
  }

  // Where it is going: the picture lags behind during a seek.
  get wanted() {
    if (!this.filmed) return this.time;
    return this.#video.readyState ? this.#video.currentTime + this.reel.zero_s : this.#sought;
  }

  get end() {
    const length = this.filmed && Number.isFinite(this.#video.duration) ? this.#video.duration : this.time + 60;
    return this.reel.to_s ?? length + this.reel.zero_s;
  }

  get rate() {
    return this.#rate;
  }

  set rate(rate) {
    this.#rate = this.#video.playbackRate = this.#video.defaultPlaybackRate = rate;
    this.#changed();
  }

  load(reel) {
    const same = reel.source === this.reel?.source;
    this.reel = reel;
    if (same) return;
    this.#video.pause();
    this.playing = false;
    if (this.filmed) this.#video.src = reel.source;
  }

  seek(time) {
    this.#sought = Math.max(this.reel.from_s, Math.min(time, this.reel.to_s ?? Infinity));
    if (this.filmed) this.#video.currentTime = this.#sought - this.reel.zero_s + INTO_FRAME_S;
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

  // A slow computer's picture lags behind the video's own clock, which is put back to the frame that was seen.
  pause(at = null) {
    const lagging = this.playing && this.filmed && !this.#video.seeking && Math.abs(this.wanted - this.time) < LONGEST_LAG_S;
    this.playing = false;
    this.#video.pause();
    if (at !== null || lagging) this.seek(at ?? this.time);
    else this.#changed();
  }

  #run(last) {
    this.#tick = requestAnimationFrame((now) => {
      if (!this.playing) return;
      this.#run(now);
      if (!this.filmed) this.#reached(this.time + (Math.min(Math.max(now - last, 0), 100) / 1000) * this.#rate);
      else if (!this.#video.requestVideoFrameCallback) this.#reached(this.wanted);
    });
  }

  #reached(time) {
    this.time = time;
    if (this.playing && this.wanted >= this.end) this.pause(this.end - 2 * INTO_FRAME_S);
    else this.#changed();
  }
}
