// The set-up page's health of the equipment: the camera's view, a phone's battery, and the disk.

import { ask } from "../../shared/api.js";
import { element, find } from "../../shared/dom.js";
import { batteryWords, correctionWords, findingList } from "../equipment.js";
import { redraw } from "../polling.js";
import { gigabytes } from "./computer.js";

const LOW_GB = 1;

let corrections = null;

const finding = (subject, seen, advice, grade = "fair") => ({ subject, seen, advice, grade: advice ? grade : "good" });

export async function showHealth(computer) {
  corrections ??= await ask("/api/equipment/corrections"); // It reads many matches, so it is asked for once.
  const [equipment, aim] = await Promise.all([ask("/api/equipment"), ask("/api/camera/aim")]);
  const { camera, health, battery, warnings, notices } = equipment;
  const unwell = camera && !["live", "ended"].includes(health);
  const findings = [
    unwell && finding("Camera", "No picture.", equipment.health_text, "bad"),
    ...warnings.filter((words) => !notices.includes(words)).map((words) => finding("Warning", "", words)),
    ...aim.findings,
    battery &&
      !unwell &&
      finding("Phone's battery", `${batteryWords(battery)}.`, !battery.charging && "Plug the phone in."),
    finding("Disk", `${gigabytes(computer.free_gb)} free.`, computer.free_gb < LOW_GB && "Delete some videos."),
  ].filter(Boolean);
  redraw(find("#health"), findings, () => [
    element("h2", "Health"),
    findingList(findings, true),
    corrections.strokes > 0 && element("p", correctionWords(corrections)),
    element("p.quiet", `carromcam ${computer.version}`),
  ]);
}
