// Uploads a video in pieces, and lists those that are here.

import { showNavigation } from "../../phone/navigation.js";
import { paired } from "../../phone/pairing.js";
import { showError } from "../../phone/toast.js";
import { ask, pause, send } from "../../shared/api.js";
import { button, dropDown, submitting } from "../../shared/controls.js";
import { element, find, keepChildren } from "../../shared/dom.js";
import { dayAndTime } from "../../shared/words.js";

const PIECE_BYTES = 4 * 2 ** 20;
const [REFRESH_MS, RETRY_MS, RETRIES] = [1000, 2000, 30];

const sending = new Map(); // The share that has gone, of each upload from this page.
const rows = new Map();
/** @type {[HTMLInputElement, HTMLSelectElement, HTMLSelectElement, HTMLButtonElement]} */
const [fileBox, rules, format, submit] = [find("#files"), find("#rules"), find("#format"), find("#offer button")];

// Cameras number the parts of a recording.
const chosenFiles = () => [...fileBox.files].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

async function upload(files) {
  const parts = files.map(({ name, size }) => ({ name, size }));
  const { id } = await send("videos/", { parts, rules: rules.value, doubles: Boolean(format.value) });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  sending.set(id, 0);
  fileBox.value = "";
  showChosen();
  refresh();
  try {
    for (const [number, file] of files.entries()) {
      for (let offset = 0; offset < file.size; offset += PIECE_BYTES) {
        const piece = file.slice(offset, offset + PIECE_BYTES);
        await patiently(id, () => send(`videos/${id}/parts/${number}?offset=${offset}`, piece, "PUT"));
        if (!sending.has(id)) return;
        sending.set(id, sending.get(id) + piece.size / total);
      }
    }
    await patiently(id, () => send(`videos/${id}/jobs/analyse`));
  } finally {
    sending.delete(id);
  }
}

// Pub Wi-Fi drops out, and a long upload should outlast that.
async function patiently(id, call, tries = RETRIES) {
  try {
    await call();
  } catch (error) {
    if (!sending.has(id)) return;
    if (!error.lost || !tries) throw error;
    await pause(RETRY_MS);
    await patiently(id, call, tries - 1);
  }
}

function remove(id) {
  sending.delete(id);
  return send(`videos/${id}/`, {}, "DELETE").then(refresh, showError);
}

function stateOf({ id, ready, whole, problem, jobs: { analyse } }) {
  if (ready) return { words: "Ready" };
  if (sending.has(id)) return { words: "Uploading: keep this page open", share: sending.get(id), busy: true };
  if (analyse) return { words: analyse.begun ? "Watching" : "Waiting its turn", share: analyse.share, busy: true };
  if (problem) return { words: problem, again: whole };
  return whole ? { words: "Stopped before it was scored.", again: true } : { words: "Not all of it has arrived." };
}

// A row is made anew only when its buttons change, so that a tap or the focus is not lost to a refresh.
function rowOf(video) {
  const [{ id, title, ready, own, may_delete: mayDelete }, { words, share, busy, again }] = [video, stateOf(video)];
  const sort = `${ready} ${busy} ${again} ${own} ${mayDelete}`;
  if (rows.get(id)?.sort !== sort) {
    const erase = () =>
      (!ready || confirm(`Delete “${title}”? A match that is in the history stays there.`)) && remove(id);
    const buttons = element(
      "div.row",
      ready && element("a.button.primary", { href: `videos/${id}/` }, "Open"),
      again && own && button("Try again", () => send(`videos/${id}/jobs/analyse`).then(refresh, showError)),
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
