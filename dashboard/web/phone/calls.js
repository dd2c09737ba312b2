// The calls that only a person can make, and a recount of the bed or of the set.

import { button, choices, field, numbers } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { sheet } from "./sheet.js";
import { revise } from "./strokes.js";

export function askForCount({ match, on_bed: bed, turn: onTurn, version }, sides) {
  const [white, black] = ["white", "black"].map((kind) =>
    choices(`${kind} coins on the bed`, numbers(0, 9), bed[kind]),
  );
  const queen = choices(
    "Queen",
    [
      ["yes", "On the board"],
      ["no", "Down"],
    ],
    bed.queen ? "yes" : "no",
  );
  const turn = choices(
    "Turn",
    sides.map((side, n) => ["AB"[n], side.name]),
    onTurn,
  );
  const line = () => `resync white=${white.value} black=${black.value} queen=${queen.value} turn=${turn.value}`;
  sheet(
    "Count the board",
    element("p", "Say what is really there, and the score will follow."),
    field("White coins", white),
    field("Black coins", black),
    field("Queen", queen),
    field("Whose turn", turn),
    button("Save the count", () => revise(match, { do: "play", play: line(), after: version }), "primary"),
  );
}

function askForSet({ match, coin_set: coins, version }) {
  const [white, black] = ["white", "black"].map((kind) =>
    choices(`${kind} coins in the set`, numbers(1, 9), coins[kind]),
  );
  sheet(
    "Count the set",
    element("p", "Count the pocketed coins too, but not the queen."),
    field("White coins", white),
    field("Black coins", black),
    button(
      "Save the set",
      () => revise(match, { do: "play", play: `coin_set ${white.value} ${black.value}`, after: version }),
      "primary",
    ),
  );
}

export function showCalls(control, sides) {
  const group = ({ title, hint, answers }) =>
    element(
      "div.field",
      { role: "group", "aria-label": title },
      element("h3", title),
      element("p.quiet", hint),
      element(
        "div.row",
        answers.map(({ label, change }) =>
          button(label, () => revise(control.match, { ...change, after: control.version })),
        ),
      ),
    );
  sheet(
    "Umpire's calls",
    button("Wrong count, or wrong side on turn", () => askForCount(control, sides)),
    button("The set has more or fewer coins", () => askForSet(control)),
    control.calls.map(group),
  );
}
