// Enters a whole board, or a game's final score. Each form hands a line of the typed notation to its `save`.

import { button, choices, field, submitting } from "../shared/controls.js";
import { element, fill } from "../shared/dom.js";

/** Returns a question with a button for each answer, which stays pressed. `options` are values and their words. */
function question(words, kind, options, onpick) {
  const buttons = options.map(([value, label]) => {
    const pick = ({ currentTarget }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", String(each === currentTarget));
      onpick(value);
    };
    return element("button", { type: "button", "aria-pressed": false, onclick: pick }, label);
  });
  return field(words, element(`div.grid.${kind}`, { role: "group", "aria-label": words }, buttons));
}

/** Returns the form for a whole board. It is saved by the tap that answers its last open question. */
export function boardForm({ sides, coins, points, queen }, save) {
  const form = element("div.stack.paper");
  const eachSide = sides.map((side, n) => ["AB"[n], side]);
  const each = (values) => values.map((value) => [value, String(value)]);

  function ask(byPoints) {
    // Each question's answers are written after its prefix, in this order.
    const questions = [
      ["", "Who won?", "sides", eachSide],
      byPoints && ["", "Their points", "numbers", each(points)],
      !byPoints && coins.length > 0 && ["coins=", "Coins that the loser had left", "numbers", each(coins)],
      !byPoints && queen && ["queen=", "Who covered the queen?", "sides", eachSide],
    ].filter(Boolean);
    const answers = questions.map(() => "");
    const asked = questions.map(([prefix, words, kind, options], n) =>
      question(words, kind, options, (value) => {
        answers[n] = `${prefix}${value}`;
        if (answers.every(Boolean)) save(`board ${answers.join(" ")}`);
      }),
    );
    const other = byPoints ? "Enter the coins and the queen" : "It ended another way: enter its points";
    return fill(form, asked, points.length > 0 && button(other, () => ask(!byPoints), "quiet"));
  }

  return ask(false);
}

/** Returns the form for a game's final score. */
export function resultForm({ sides }, save) {
  const boxes = sides.map(() => element("input", { type: "number", inputMode: "numeric", min: 0, required: true }));
  const [a, b] = boxes;
  return element(
    "form.stack.paper",
    { onsubmit: submitting(() => save(`result A=${a.valueAsNumber} B=${b.valueAsNumber}`)) },
    element(
      "div.grid.final",
      sides.map((side, n) => field(side, boxes[n])),
    ),
    element("button.primary", "Enter the final score"),
  );
}

const FORMS = { board: boardForm, result: resultForm };

/** Returns both forms, under a choice between them. `kind` is "board" or "result". */
export function paperForms(paper, save, kind = "board") {
  const holder = element("div", FORMS[kind](paper, save));
  /** @type {[string, string][]} */
  const kinds = [
    ["board", "A whole board"],
    ["result", "The final score"],
  ];
  return [choices("What to enter", kinds, kind, (chosen) => fill(holder, FORMS[chosen](paper, save))), holder];
}
