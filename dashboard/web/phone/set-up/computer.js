// The set-up page's choices for the whole computer: recording, and starting at boot.

import { send } from "../../shared/api.js";
import { button, field } from "../../shared/controls.js";
import { element, find, write } from "../../shared/dom.js";
import { confirmFirst, form } from "../parts.js";
import { redraw } from "../polling.js";
import { closeSheet, sheet } from "../sheet.js";
import { showError } from "../toast.js";

export const gigabytes = (size) => `${Number(size.toFixed(size < 10 ? 2 : 0))} GB`;

const put = (what, body) => send(`/api/computer/${what}`, body, "PUT").then(showComputer).then(closeSheet, showError);
const heading = (title, on, turn) =>
  element(
    "div.spread",
    element("h2", title),
    button(on ? "Turn off" : "Turn on", () => turn(!on)),
  );

function askForQuota({ recording: on, quota_gb: quota, recorded_gb: used }) {
  const box = element("input", {
    type: "number",
    min: "0.01",
    max: "1000000",
    step: "any",
    value: quota,
    required: true,
  });
  const save = () => put("recording", { on, quota_gb: box.valueAsNumber });
  const why = `Recordings take ${gigabytes(used)}. The oldest will be deleted for good.`;
  const check = () =>
    box.valueAsNumber < used ? confirmFirst("Delete recordings?", why, "Lower the limit", save) : save();
  sheet("The limit for recordings", form(field("Gigabytes", box), "Save", check));
}

export function showComputer(computer) {
  const { recording, quota_gb: quota, at_boot: atBoot, waits_for_log_in: waits, addresses } = computer;
  const used = gigabytes(computer.recorded_gb);
  redraw(find("#recording"), [recording, quota, used], () => [
    heading("Recording", recording, (on) => put("recording", { on })),
    element("p", recording ? "Every camera's video is kept, with no sound. Tell the players." : "No video is kept."),
    element("p.quiet", `Recordings take ${used}. The oldest are deleted to stay under ${gigabytes(quota)}.`),
    button("Change the limit", () => askForQuota(computer)),
  ]);
  find("#boot").hidden = atBoot === null;
  const when = waits ? "you log in to this computer" : "this computer is switched on";
  redraw(find("#boot"), [atBoot, waits], () => [
    heading("Starting by itself", atBoot, (on) => put("boot", { on })),
    element("p", atBoot ? `carromcam starts whenever ${when}.` : "After a power cut, somebody has to start carromcam."),
  ]);
  write(find("#addresses"), addresses.length > 0 && `On a TV's browser, open ${addresses.join(" or ")}`);
}
