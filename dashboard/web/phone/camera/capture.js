// Keeps the phone's camera open, and gives each of its frames with the time when it was taken.

const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const STALLED_MS = 3000;
const FRAME_MS = 1000 / 30;
const TROUBLES = {
  NotAllowedError: "The browser may not use the camera: allow it in the settings beside the address, and try again.",
  NotFoundError: "This device has no camera that the browser can use.",
  NotReadableError: "Another app is using the camera: close it.",
};

/**
 * Calls `onFrame(ms)` while the video shows each frame, and `onState` with the track or with why there is none.
 * Returns a function that tries again after a refusal.
 * @param {HTMLVideoElement} video
 */
export function capture(video, onFrame, onState) {
  let track = null;
  let lastMs = Number.NEGATIVE_INFINITY;
  let busy = false; // Opening, or refused by the person.

  function take(takenMs) {
    if (!track || track.muted || track.readyState !== "live" || video.paused || !video.videoWidth) return;
    lastMs = performance.now();
    onFrame(takenMs);
  }

  function followFrames(own) {
    video.requestVideoFrameCallback((nowMs, { captureTime }) => {
      if (own !== track) return;
      followFrames(own);
      take(captureTime ?? nowMs);
    });
  }

  async function open() {
    busy = true;
    track?.stop();
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
      [track, video.srcObject] = [stream.getVideoTracks()[0], stream];
      video.play().catch(() => {});
      if (video.requestVideoFrameCallback) followFrames(track);
      onState({ track });
      busy = false;
    } catch (error) {
      const insecure = !navigator.mediaDevices && "This browser lends its camera only over HTTPS: use that address.";
      busy = error.name === "NotAllowedError";
      onState({ trouble: insecure || TROUBLES[error.name] || "The camera cannot be opened.", refused: busy });
    }
    lastMs = performance.now();
  }

  // Sleep, a call or another app ends the track or stops it, and the browser does not always say so.
  const check = () => {
    if (!busy && !document.hidden && (track?.readyState === "ended" || performance.now() - lastMs > STALLED_MS)) {
      track?.stop();
      track = null;
      open();
    }
  };
  if (!video.requestVideoFrameCallback) setInterval(() => take(performance.now()), FRAME_MS);
  document.addEventListener("visibilitychange", check);
  setInterval(check, 500);
  check();
  return open;
}
