// The caller speaks each ruling. It is off until it is asked for, and then this browser remembers.

import { find } from "../shared/dom.js";

const button = find("#caller");
let on = (new URLSearchParams(location.search).get("caller") ?? localStorage.getItem("caller")) === "on";
let last = null;

// Some browsers' voices send the words away to be spoken, so only those on this device are used.
function say(words) {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
  const english = voices.filter((voice) => voice.lang.startsWith("en"));
  const voice = english.find((each) => each.default) ?? english[0] ?? voices[0];
  button.textContent = voice ? "Caller" : "Caller (no voice installed)";
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

export function call({ last: play, paused, sides, latest }) {
  const now = {
    id: play.id,
    title: play.title,
    ruling: play.ruling,
    paused,
    ids: latest.map(({ id }) => id),
    score: sides.map((side) => side.score).join(),
  };
  if (on && last && paused !== last.paused) say(paused ? "Play is paused." : "Play on.");
  else if (on && last && now.id && now.id !== last.id && last.ids.includes(now.id))
    say(`Taken back. ${play.sequel.split(". ").pop()}`);
  else if (on && last && ["id", "title", "ruling"].some((key) => now[key] !== last[key])) {
    const score = now.score === last.score ? "" : sides.map((side) => ` ${side.name}, ${side.score}.`).join("");
    say(
      `${play.id === last.id && play.id ? "Correction. " : ""}${play.ruling}${score}${play.doubt ? " Please check." : ""}`,
    );
  }
  last = now;
}

button.setAttribute("aria-pressed", String(on));
button.onclick = () => {
  on = !on;
  localStorage.setItem("caller", on ? "on" : "off");
  button.setAttribute("aria-pressed", String(on));
  if (on) say("The caller is on.");
  else window.speechSynthesis?.cancel();
};
window.speechSynthesis?.getVoices(); // They load only once they have been asked for.
