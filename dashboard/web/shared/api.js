// Calls to the HTTP API. Each throws an Error whose message is a sentence for the user.

import { atTable } from "./screen.js";

const PATIENCE_MS = 8000;

/** @param {number} ms */
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** Returns a key for a change. The server makes a change once, however often it is sent with the same key. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Resolves to the server's answer, whatever its status. If none comes, the error has `lost` set.
 * @param {string} url
 * @param {RequestInit & { patienceMs?: number | null }} options With a `patienceMs` of null it waits for ever.
 */
export async function request(url, { patienceMs = PATIENCE_MS, ...options } = {}) {
  const patience = new AbortController();
  if (patienceMs !== null) setTimeout(() => patience.abort(), patienceMs);
  const answer = await fetch(atTable(url), { ...options, signal: patience.signal }).catch(() => {
    throw Object.assign(new Error("The scoreboard does not answer. Check the Wi-Fi, and try again."), { lost: true });
  });
  if (answer.status === 401) dispatchEvent(new Event("unpaired"));
  return answer;
}

/**
 * Resolves to the answer's JSON.
 * @param {string} url
 * @param {Parameters<typeof request>[1]} [options]
 */
export async function ask(url, options) {
  const answer = await request(url, options);
  const body = await answer.json().catch(() => ({}));
  const { ok, status } = answer;
  if (!ok) throw Object.assign(new Error(body.error ?? `The scoreboard refused that (${status}).`), { status });
  return body;
}

/**
 * Sends JSON, or a Blob, which may take as long as it needs. Resolves to the answer's JSON.
 * @param {string} url
 * @param {object} body
 */
export function send(url, body = {}, method = "POST") {
  if (body instanceof Blob)
    return ask(url, { method, body, headers: { "Content-Type": "application/octet-stream" }, patienceMs: null });
  return ask(url, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
}

/**
 * Resolves to the picture in an answer, ready to be drawn.
 * @param {Response} answer
 */
export async function pictureIn(answer, image = new Image()) {
  image.src = URL.createObjectURL(await answer.blob());
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}
