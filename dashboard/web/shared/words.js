// Puts dates, times, ratings and pieces into words.

import { countOf } from "./lists.js";
import { lettersOf, shorterForms } from "./short-names.js";

/** @type {Intl.DateTimeFormatOptions} */
const DAY = { day: "numeric", month: "short", year: "numeric" };

/** @param {number} unixS */
export const day = (unixS) => new Date(unixS * 1000).toLocaleDateString([], DAY);

/** @param {number} unixS */
export const dayAndTime = (unixS) =>
  new Date(unixS * 1000).toLocaleString([], { ...DAY, hour: "numeric", minute: "2-digit" });

/**
 * Returns a time such as "3:07", "1:03:07" or "3:07.25".
 * @param {number} seconds
 */
export function clockTime(seconds, decimals = 0) {
  const shown = Math.floor((Math.max(seconds, 0) + 0.0005) * 10 ** decimals) / 10 ** decimals;
  const [hours, minutes] = [Math.floor(shown / 3600), Math.floor(shown / 60) % 60];
  const rest = (shown % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/**
 * Returns a rise or a fall, with its arrow.
 * @param {number} number
 */
export const signed = (number) => (number > 0 ? `▲ ${number}` : number < 0 ? `▼ ${-number}` : "–");

/** @param {string} words */
export const capital = (words) => words[0].toUpperCase() + words.slice(1);

/**
 * Returns each kind of piece once, with words such as "2 white".
 * @param {string[]} kinds
 */
export const counted = (kinds) =>
  [...new Set(kinds)].map((kind) => ({
    kind,
    words: countOf(kinds, kind) > 1 ? `${countOf(kinds, kind)} ${kind}` : kind,
  }));

/**
 * Returns words such as "2 white + queen", or "nothing".
 * @param {string[]} kinds
 */
export const piecesInWords = (kinds) =>
  counted(kinds)
    .map(({ words }) => words)
    .join(" + ") || "nothing";

const QUEUED_LETTERS = 24;

/**
 * Returns the head of a pub's queue in words, or "" if there is no queue.
 * @param {{ on: boolean, waiting: { name: string }[] } | null} queue
 */
export function queueInWords(queue) {
  if (!queue?.on) return "";
  const players = queue.waiting.flatMap(({ name }) => name.split(" & "));
  const said = (/** @type {string} */ name) => {
    const forms = [...shorterForms(name, players)];
    return `\u2068${forms.find((form) => lettersOf(form).length <= QUEUED_LETTERS) ?? forms.pop()}\u2069`;
  };
  const names = queue.waiting.slice(0, 4).map(({ name }) => name.split(" & ").map(said).join(" & "));
  while (names.length > 1 && lettersOf(names.join()).length > 4 * QUEUED_LETTERS) names.pop();
  const more = queue.waiting.length > names.length ? `, and ${queue.waiting.length - names.length} more` : "";
  return names.length ? `Next on: ${names.join(", ")}${more}` : "Winner stays on: join the queue from your phone";
}

/**
 * Returns a practice round as two sides, for whatever shows a match's score.
 * @param {{ player: string, strokes: number, left: number, drill?: { marks: boolean[] } | null }} round
 */
export const practiceSides = ({ player, strokes, left, drill }) => [
  {
    name: player || (drill ? "Made" : "Strokes"),
    lit: true,
    score: drill ? drill.marks.filter(Boolean).length : strokes,
    games: null,
  },
  { name: drill ? "Attempts left" : "Coins left", lit: false, score: left, games: null },
];
