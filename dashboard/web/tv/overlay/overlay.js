// The overlay for a stream: the score, and each ruling for a few seconds. It never shows the pairing code.

import { disc, element, fill, find, name, write } from "../../shared/dom.js";
import { follow } from "../../shared/updates.js";
import { practiceSides } from "../../shared/words.js";

const RULING_MS = 7000;
let [said, timer, heading] = [null, null, ""];

function line(side, hasQueen) {
  const { name: who, lit, colour, coins, dues, games, score } = side;
  return element(
    `p.line.${lit ? "lit" : ""}`,
    name(who),
    dues && element("span.dues", dues),
    hasQueen && element("span", disc("queen")),
    colour && element("span", disc(colour), element("span", coins)),
    games !== null && element("span.games", games),
    element("b", score),
  );
}

function scoreboard({ phase, paused, heading: parts, sides, queen, practice, last, moment }) {
  find("main").hidden = phase === "waiting";
  heading = [...parts, ...(paused ? ["Paused"] : [])].join(" · ");
  write(find("h1"), heading);
  const rows = practice
    ? practiceSides(practice).map((side) => line(side, false))
    : sides.map((side, n) => line(side, queen?.covered_by === "AB"[n]));
  fill(find("#rows"), rows);
  const news = `${last.id} ${last.title} ${last.ruling}`;
  if (said === null) find("#ruling").hidden = true;
  else if (news !== said) {
    write(
      find("#ruling"),
      moment ? [moment.title, moment.name, moment.detail].filter(Boolean).join(" · ") : last.ruling,
    );
    find("#ruling").classList.toggle("moment", Boolean(moment));
    clearTimeout(timer);
    timer = setTimeout(() => write(find("#ruling"), null), RULING_MS);
  }
  said = news;
}

follow({ scoreboard }, (stale) => {
  document.body.classList.toggle("stale", stale);
  write(find("h1"), stale ? "Not live" : heading);
});
