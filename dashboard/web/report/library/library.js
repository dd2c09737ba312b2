// Uploads a video in pieces, and lists those that are here.

import { showNavigation } from "../../phone/navigation.js";
import { paired } from "../../phone/pairing.js";
import { showError } from "../../phone/toast.js";
import { ask, pause, send } from "../../shared/api.js";
import { button, dropDown, submitting } from "../../shared/controls.js";
import { element, find, keepChildren } from "../../shared/dom.js";
import { patiently, sendInPieces } from "../../shared/pieces.js";
import { dayAndTime } from "../../shared/words.js";
import { secondsIn, showTheBoard } from "./help.js";

const REFRESH_MS = 1000;

const sending = new Map(); // The share that has gone, of each upload from this page.
const rows = new Map();
/** @type {[HTMLInputElement, HTMLSelectElement, HTMLSelectElement, HTMLButtonElement]} */
const [fileBox, rules, format, submit] = [find("#files"), find("#rules"), find("#format"), find("#offer button")];
/** @type {HTMLInputElement} */
const start = find("#start");

// Cameras number the parts of a recording.
const chosenFiles = () => [...fileBox.files].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

async function upload(files) {
  const parts = files.map(({ name, size }) => ({ name, size }));
  const asked = { parts, rules: rules.value, doubles: Boolean(format.value), start_s: secondsIn(start.value) };
  const { id } = await send("videos/", asked);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  sending.set(id, 0);
  fileBox.value = "";
  start.value = "";
  showChosen();
  refresh();
  const goOn = (bytes) => sending.has(id) && Boolean(sending.set(id, sending.get(id) + bytes / total));
  try {
    for (const [number, file] of files.entries())
      if (sending.has(id)) await sendInPieces(`videos/${id}/parts/${number}`, file, goOn);
    if (sending.has(id)) await patiently(() => send(`videos/${id}/jobs/analyse`));
  } catch (error) {
    if (sending.has(id)) throw error; // Else it was cancelled.
  } finally {
    sending.delete(id);
  }
}

function remove(id) {
  sending.delete(id);
  return send(`videos/${id}/`, {}, "DELETE").then(refresh, showError);
}

function stateOf({ id, ready, whole, problem, needs_help: help, jobs: { analyse } }) {
  if (ready) return { words: "Ready" };
  if (sending.has(id)) return { words: "Uploading: keep this page open", share: sending.get(id), busy: true };
  if (analyse) return { words: analyse.begun ? "Watching" : "Waiting its turn", share: analyse.share, busy: true };
  if (problem) return { words: problem, again: whole && !help, help };
  return whole ? { words: "Stopped before it was scored.", again: true } : { words: "Not all of it has arrived." };
}

// A row is made anew only when its buttons change, so that a tap or the focus is not lost to a refresh.
function rowOf(video) {
  const [{ id, title, ready, own, may_delete: mayDelete }, { words, share, busy, again, help }] = [
    video,
    stateOf(video),
  ];
  const sort = `${ready} ${busy} ${again} ${help} ${own} ${mayDelete}`;
  if (rows.get(id)?.sort !== sort) {
    const erase = () =>
      (!ready || confirm(`Delete “${title}”? A match that is in the history stays there.`)) && remove(id);
    const buttons = element(
      "div.row",
      ready && element("a.button.primary", { href: `videos/${id}/` }, "Open"),
      again && own && button("Try again", () => send(`videos/${id}/jobs/analyse`).then(refresh, showError)),
      help && own && button("Show it the board", () => showTheBoard(video, refresh), "primary"),
      mayDelete && button(busy ? "Cancel" : "Delete", erase, "quiet"),
    );
    const heading = element("div.spread", element("h3.clipped", title), buttons);
    rows.set(id, {
      sort,
      row: element("li", heading, busy && element("progress", { "aria-label": "Progress" }), element("p.quiet")),
    });
  }
  const { row } = rows.get(id);
  const added = dayAndTime(video.added_s);
  row.lastChild.textContent = ready ? added : share ? `${words} · ${Math.floor(share * 100)}%` : words;
  if (share) row.querySelector("progress").value = share;
  return row;
}

async function refresh() {
  const answer = await ask("videos/").catch(() => null);
  if (!answer) return;
  if (!rules.length) dropDown(Object.entries(answer.rules), "house" in answer.rules ? "house" : "club", rules);
  keepChildren(find("#videos"), answer.videos.map(rowOf));
  find("#who").hidden = answer.videos.every((video) => video.may_delete);
  find("#shelf").hidden = !answer.videos.length;
  find("main").hidden = false;
}

function showChosen() {
  find("#chosen").textContent =
    chosenFiles()
      .map(({ name }) => name)
      .join(", then ") || "Choose a video, or drop it here";
}

async function offer() {
  upload(chosenFiles()).catch(showError);
  submit.disabled = true;
  await pause(REFRESH_MS);
  submit.disabled = false;
}

showNavigation();
paired().then(async () => {
  fileBox.addEventListener("change", showChosen);
  find("#offer").onsubmit = submitting(offer);
  addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
  for (;;) {
    await refresh();
    await pause(REFRESH_MS);
  }
});
