// Sends a large file in pieces. Pub Wi-Fi drops out, and a long upload should outlast that.

import { pause, send } from "./api.js";

const PIECE_BYTES = 4 * 2 ** 20;
const [RETRY_MS, RETRIES] = [2000, 30];

/**
 * Makes a call, and again while its answer is lost.
 * @type {(call: () => Promise<unknown>, tries?: number) => Promise<unknown>}
 */
export const patiently = (call, tries = RETRIES) =>
  call().catch((error) =>
    error.lost && tries ? pause(RETRY_MS).then(() => patiently(call, tries - 1)) : Promise.reject(error),
  );

/**
 * Sends each piece to the address with its `offset`. `goOn` is told each one's size, and may stop it with false.
 * @param {string} url
 * @param {Blob} file
 * @param {(bytes: number) => unknown} goOn
 */
export async function sendInPieces(url, file, goOn) {
  for (let offset = 0; offset < Math.max(file.size, 1); offset += PIECE_BYTES) {
    const piece = file.slice(offset, offset + PIECE_BYTES);
    await patiently(() => send(`${url}?offset=${offset}`, piece, "PUT"));
    if (goOn(piece.size) === false) return;
  }
}
