// The set-up page's pocket sensors.

import { send } from "../../shared/api.js";
import { element, find, write } from "../../shared/dom.js";
import { redraw } from "../polling.js";
import { showError } from "../toast.js";

const firstCounts = {};

function beamBox({ number, count, state, pocket, set_aside: setAside }) {
  firstCounts[number] ??= count;
  const drops = count - firstCounts[number];
  const words = setAside ?? { blocked: "Blocked: clear the pocket", unknown: "Not answering" }[state];
  return element(
    `li.${words ? "unwell" : drops ? "passed" : ""}`,
    element("b", `Beam ${number + 1}`),
    element("small", pocket ? `${pocket.replace("-", " ")} pocket` : "pocket not learnt yet"),
    words ?? (drops ? `✓ Felt ${drops}` : "Drop a coin in to test it"),
  );
}

export function showSensors({ sensors_on: on, sensors_text: words, beams }) {
  write(find("#sensors-now"), words);
  write(find("#use-sensors"), on ? "Turn off" : "Turn on");
  find("#use-sensors").onclick = () => send("/api/equipment/sensors", { on: !on }, "PUT").then(showSensors, showError);
  redraw(find("#beams"), beams, () => beams.map(beamBox));
}
