// Uploads a video in pieces, and lists those that are here.
import { ask, report, send } from "/static/api.js";
import { frame, paired } from "/static/frame.js";
import { byId, make } from "./making.js";

const PIECE_BYTES = 4 * 2 ** 20;
const [REFRESH_MS, RETRY_MS, RETRIES] = [1000, 2000, 30];

const sending = new Map(); // The share that has gone, of each upload from this page.
const rows = new Map();
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

// Cameras number the parts of a recording.
const chosenFiles = () => [...byId("files").files].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

async function upload(files) {
  const parts = files.map(({ name, size }) => ({ name, size }));
  const { id } = await send("videos/", { parts, rules: byId("rules").value, doubles: Boolean(byId("format").value) });
  const total = files.reduce((sum, { size }) => sum + size, 0);
  sending.set(id, 0);
  byId("files").value = "";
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
  return send(`videos/${id}/`, {}, "DELETE").then(refresh, report);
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
    const erase = () => (!ready || confirm(`Delete “${title}”? A match that is in the history stays there.`)) && remove(id);
    const buttons = make("div", { class: "row" },
      ready && make("a", { class: "button primary", href: `videos/${id}/` }, "Open"),
      again && own && make("button", { click: () => send(`videos/${id}/jobs/analyse`).then(refresh, report) }, "Try again"),
      mayDelete && make("button", { class: "quiet", click: erase }, busy ? "Cancel" : "Delete"));
    const heading = make("div", { class: "spread" }, make("h3", { class: "clipped" }, title), buttons);
    rows.set(id, { sort, row: make("li", {}, heading, busy && make("progress", { "aria-label": "Progress" }), make("p", { class: "quiet" })) });
  }
  const { row } = rows.get(id);
  const added = new Date(video.added_s * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  row.lastChild.textContent = ready ? added : share ? `${words} · ${Math.floor(share * 100)}%` : words;
  if (share) row.querySelector("progress").value = share;
  return row;
}

async function refresh() {
  const answer = await ask("videos/").catch(() => null);
  if (!answer) return;
  if (!byId("rules").length) {
    byId("rules").append(...Object.entries(answer.rules).map(([value, words]) => make("option", { value }, words)));
    byId("rules").value = "house" in answer.rules ? "house" : "club";
  }
  const [list, wanted] = [byId("videos"), answer.videos.map(rowOf)];
  if (wanted.length !== list.children.length || wanted.some((row, index) => row !== list.children[index])) list.replaceChildren(...wanted);
  byId("who").hidden = answer.videos.every((video) => video.may_delete);
  byId("shelf").hidden = !wanted.length;
  document.querySelector("main").hidden = false;
}

function showChosen() {
  byId("chosen").textContent = chosenFiles().map(({ name }) => name).join(", then ") || "Choose a video, or drop it here";
}

frame();
await paired();
byId("files").addEventListener("change", showChosen);
byId("offer").addEventListener("submit", (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  setTimeout(() => (event.submitter.disabled = false), REFRESH_MS);
  upload(chosenFiles()).catch(report);
});
addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
for (;;) {
  await refresh();
  await pause(REFRESH_MS);
}
