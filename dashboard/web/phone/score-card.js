// The score of a match or a practice round, on a phone.

import { disc, element } from "../shared/dom.js";
import { fittedSide } from "../shared/fitted-name.js";

/** Returns the score in two lines, under a caption of two parts. */
export function scoreCard(caption, sides) {
  const line = ({ name, players, lit, status, dues, colour, coins, games = null, score }) =>
    element(
      `div.line.${lit ? "lit" : ""}`,
      element(
        "div",
        fittedSide({ name, players }),
        element(
          "p",
          status && element("span.tag", status),
          colour && [disc(colour), element("span", `${coins} ${colour}`)],
          dues && element("span.tag.dues", dues),
        ),
      ),
      games !== null && element("span.games", element("small", "Games"), games),
      element("b", score),
    );
  return element(
    "div.score",
    element(
      "p.spread",
      caption.map((words) => element("span.clipped", words)),
    ),
    sides.map(line),
  );
}
