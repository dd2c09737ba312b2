// The control page during solo practice.

import { button, enabled } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { practiceSides } from "../shared/words.js";
import { change } from "./changes.js";
import { scoreCard } from "./score-card.js";
import { pick } from "./strokes.js";

export function practiceCards({ practice, camera, last }, control) {
  const { player, strokes, left, of, best } = practice;
  const act = (body) => () => change("/api/practice", { ...body, after: control.version });
  const stroke = (coins, words) => pick(Array(coins).fill("white"), act({ do: "stroke", coins }), words);
  const [own, coinsLeft] = practiceSides(practice);
  const rows = [{ ...own, status: player && "Strokes" }, coinsLeft];
  return {
    score: scoreCard(["Solo practice", best ? `Best ${best}` : camera.words], rows),
    pad: left > 0 && [
      element("h2", camera.status === "watching" ? "If the camera misses one" : "What went down?"),
      element("div.grid.picks", stroke(0, "Nothing"), stroke(1, "One")),
      element(
        "div.grid.three.picks",
        enabled(stroke(2, "Two"), left > 1),
        enabled(stroke(3, "Three"), left > 2),
        pick(["striker"], act({ do: "stroke", striker: true })),
      ),
    ],
    last: [
      element("h2", last.title),
      element("p.ruling", last.ruling),
      element(
        "div.grid.three",
        enabled(button("Undo", act({ do: "undo" })), control.can_undo),
        enabled(button("One more went down", act({ do: "recount", coins: left - 1 })), strokes > 0 && left > 0),
        enabled(button("One is still up", act({ do: "recount", coins: left + 1 })), strokes > 0 && left < of),
      ),
    ],
    more: [
      button("New round", act({ do: "start", player }), left ? "" : "primary"),
      button("End practice", act({ do: "stop" })),
    ],
  };
}
