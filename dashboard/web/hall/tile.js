// One table on the wall. The whole tile is a link to its full view.

import { disc, element, fill } from "../shared/dom.js";
import { fittedName, fittedSide } from "../shared/fitted-name.js";
import { practiceSides } from "../shared/words.js";

const LEFT_TO_RIGHT = "\u200e"; // A sentence may begin with an Arabic name.

function sideRow(side) {
  const { lit, colour, coins, games, score } = side;
  const left = colour && element("span.coins", disc(colour), coins, element("span.unseen-words", ` ${colour} left`));
  const won = games !== null && element("span.games", element("small", "Games"), games);
  return element(`p.side.${lit ? "lit" : ""}`, fittedSide(side, "span.who"), left, won, element("b.score", score));
}

function rowsOf({ online, phase, sides, practice }) {
  if (phase === "waiting") return element("p.vacant", online ? "Free" : "No match");
  return (practice ? practiceSides(practice) : sides).map(sideRow);
}

function stageOf({ phase, paused, heading }) {
  if (paused) return "Paused";
  if (phase === "waiting") return "";
  if (phase === "practice") return "Practice";
  return phase === "over" ? "Final" : heading.flatMap((part) => part.match(/^(Game|Board) \d+/)?.[0] ?? []).join(" · ");
}

/** Gives `shown` the content of `fresh`, keeping what is the same: a television's browser is slow to lay a tile out. */
function patch(shown, fresh) {
  const parts = [...fresh.childNodes];
  if (parts.length !== shown.childNodes.length) return fill(shown, parts);
  for (const [n, part] of parts.entries()) {
    const old = shown.childNodes[n];
    if (part.dataset?.names ? part.dataset.names === old.dataset?.names : old.isEqualNode(part)) continue;
    if (!part.tagName || old.tagName !== part.tagName || part.dataset.names || old.dataset.names) old.replaceWith(part);
    else patch(Object.assign(old, { className: part.className }), part);
  }
}

/** `forget` is given the table's name; without it, no such button is offered. */
export function drawTile(place, table, forget) {
  const { name: title, online, needs, phase, last } = table;
  const mark = !online ? "Offline" : needs.length > 0 && needs[0] + (needs.length > 1 ? ` +${needs.length - 1}` : "");
  // The link is kept, so that a stroke neither takes the keyboard's focus nor swallows a click.
  const link = place.firstChild ?? place.appendChild(element("a"));
  link.href = table.number ? `./?table=${table.number}` : `scoreboard?table=${encodeURIComponent(title)}`;
  link.title = `${last.title}: ${last.ruling}`;
  link.className = `tile ${phase} ${online ? (mark ? "needy" : "") : "offline"}`;
  const fresh = element(
    "a",
    element("div.top", fittedName(title, "h2"), element(mark ? "p.mark" : "p.stage", mark || stageOf(table))),
    rowsOf(table),
    element(
      "p.call",
      phase !== "waiting" && fittedName(online ? LEFT_TO_RIGHT + last.call : "The last score that was heard."),
    ),
  );
  patch(link, fresh);
  link.nextSibling?.remove();
  if (!online && forget)
    place.append(element("button.forget", { "aria-label": `Forget ${title}`, onclick: () => forget(title) }, "Forget"));
}
