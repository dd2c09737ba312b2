// The set-up page's backups: downloading one, and restoring one.

import { ask, pause, send } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element, fill, find } from "../../shared/dom.js";
import { sendInPieces } from "../../shared/pieces.js";
import { dayAndTime } from "../../shared/words.js";
import { closeSheet, sheet } from "../sheet.js";
import { showError } from "../toast.js";

const LOOK_MS = 500;

const status = element("div.stack", { "aria-live": "polite" });
const slowly = (url, body = {}) =>
  ask(url, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
    patienceMs: null,
  });
const matchesIn = ({ matches }) => `${matches} ${matches === 1 ? "match" : "matches"}`;
const remarks = ({ notes = [], damage = [] }) => [
  damage.map((words) => element("p.caution", words)),
  notes.map((words) => element("p.quiet", words)),
];

async function working(words, work) {
  const buttons = [...find("#backups").querySelectorAll("button")];
  fill(status, element("p", words));
  for (const each of buttons) each.disabled = true;
  await work().catch((error) => {
    fill(status);
    showError(error);
  });
  for (const each of buttons) each.disabled = false;
}

async function download(videos) {
  const made = await slowly("/api/backup", { videos });
  const link = element("a", { href: "/api/backup", download: made.name }, made.name);
  fill(status, element("p", `${matchesIn(made)} saved as `, link, ". Keep it off this computer."), remarks(made));
  link.click();
}

async function restore() {
  const { last: before } = await send("/api/restore");
  let last = before;
  while (last?.id === before?.id) {
    await pause(LOOK_MS);
    last = (await ask("/api/restore").catch(() => ({ last: before }))).last; // It stops for a moment.
  }
  if (last.error) throw new Error(last.error);
  const reload = button("Show the restored set-up", () => location.reload(), "primary");
  fill(status, element("p", `Restored ${matchesIn(last)}, as of ${dayAndTime(last.made_s)}.`), remarks(last), reload);
}

async function offer(file) {
  const progress = status.appendChild(element("progress", { max: file.size || 1, value: 0, "aria-label": "Sent" }));
  await sendInPieces("/api/restore/file", file, (bytes) => {
    progress.value += bytes;
  });
  const found = await slowly("/api/restore/preview");
  const goOn = () => {
    closeSheet();
    working("Restoring. Every table stops for a moment.", restore);
  };
  fill(status);
  sheet(
    "Restore this backup?",
    element(
      "p",
      `It has ${matchesIn(found)}, as of ${dayAndTime(found.made_s)}. It replaces the history and the set-up.`,
    ),
    found.set_aside.length > 0 &&
      element("p.caution", `It lacks what this computer has: ${found.set_aside.join("; ")}.`),
    remarks({ damage: found.damage }),
    element("p.quiet", "What is here now is kept in a folder on this computer."),
    button("Restore it", goOn, "danger"),
  );
}

export function showBackups() {
  const videos = element("input", { type: "checkbox" });
  const chooser = element("input", { type: "file", accept: ".zip,application/zip", hidden: true });
  chooser.onchange = () => {
    const file = chooser.files[0];
    chooser.value = "";
    if (file) working("Checking the backup.", () => offer(file));
  };
  fill(
    find("#backups"),
    element("h2", "Backups"),
    element("label.setting", "With the recordings and uploads", videos),
    element(
      "div.grid",
      button("Download a backup", () => working("Making the backup.", () => download(videos.checked))),
      button("Restore a backup", () => chooser.click()),
    ),
    chooser,
    status,
  );
}
