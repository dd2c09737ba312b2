// Ever shorter forms of a name, by whole words where it has them. Each keeps what tells it from the other names.

// A letter with its marks, and with any consonant that a virama or a joiner ties to it.
const LETTER = /\P{M}(?:[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0c4d\u0ccd\u0d4d\u0dca\u200d]+\P{M}|\p{M})*/gu;
const FEWEST_LETTERS = 3;

/** @type {(text: string) => string[]} */
export const lettersOf = (text) => text.match(LETTER) ?? [];

/**
 * Returns the places of the parts that must stay: the first, and the first in which it differs from each other.
 * @type {(parts: string[], others: string[][]) => Set<number>}
 */
const telling = (parts, others) =>
  new Set([0, ...others.map((other) => parts.findIndex((part, at) => part !== other[at])).filter((at) => at >= 0)]);

/** @type {(parts: string[], kept: (at: number) => boolean, gap: string) => string} */
const joined = (parts, kept, gap) =>
  parts.flatMap((part, at) => (kept(at) ? part : at === 0 || kept(at - 1) ? "…" : [])).join(gap);

/**
 * Yields the forms, the whole name first.
 * @param {string} name
 * @param {string[]} others
 */
export function* shorterForms(name, others) {
  const words = name.split(" ");
  // A name that came shortened already may be the same player's, so it is told only from its like.
  const isRival = (/** @type {string} */ other) => other !== name && other.includes("…") === name.includes("…");
  const rivals = others.filter(isRival).map((other) => other.split(" "));
  const kept = telling(words, rivals);
  const last = words.length - 1;
  /** @type {(parts: string[], isKept: (at: number) => boolean) => string} */
  const only = (parts, isKept) => joined(parts, isKept, " ").replace(/…( …)+/g, "…");
  for (let count = last; count >= 0; count -= 1) yield only(words, (at) => kept.has(at) || at < count || at === last);
  yield only(words, (at) => kept.has(at));
  const later = [...kept].filter((at) => at > 0);
  if (later.length && !rivals.some((other) => later.every((at) => other[at] === words[at]))) {
    kept.delete(0);
    yield only(words, (at) => kept.has(at));
  }
  const letters = words.map(lettersOf);
  for (let most = Math.max(...letters.map(({ length }) => length)); most >= FEWEST_LETTERS; most -= 1) {
    const cut = letters.map((own, at) => {
      const differ = [
        ...telling(
          own,
          rivals.map((other) => lettersOf(other[at] ?? "")),
        ),
      ].filter((place) => place >= most);
      const start = most - 2 * differ.length;
      return joined(
        own,
        (place) => place < Math.max(start, 2) || differ.some((it) => place === it || place === it - 1),
        "",
      );
    });
    yield only(cut, (at) => kept.has(at));
  }
}
