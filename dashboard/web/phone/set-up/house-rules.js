// The form for a club's own rules: a rule set to start from, and its settings.

import { ask, send } from "../../shared/api.js";
import { choices, field, submitting } from "../../shared/controls.js";
import { element, fill, find } from "../../shared/dom.js";
import { showError, toast } from "../toast.js";

const SETTINGS = {
  target_points: "Points that win a game",
  board_limit: "Most boards in a game",
  games_per_match: "Games in a match",
  queen_points: "The queen's value",
  queen_cutoff: "She is worth nothing from a score of",
  time_limit_minutes: "Minutes for a game",
  shot_clock_seconds: "Seconds on the shot clock",
  white_coins: "White coins in the set",
  black_coins: "Black coins in the set",
  draw_when_level: "A level game is drawn",
  both_colours_keep_turn: "Own and opposing coins together keep the turn",
  queen_covered_at_once: "A coin in the same stroke covers the queen",
  queen_needs_earlier_coin: "A coin must be down before the queen",
  dues_carry: "A due that cannot be paid stays owed",
  last_coin_costs_flat_3: "Sinking their last coin costs a flat 3",
};

function input(key, value, range) {
  if (!range) return element("input", { name: key, type: "checkbox", checked: value });
  const limits = {
    min: range.lowest,
    max: range.highest,
    required: !range.may_be_none,
    placeholder: range.may_be_none ? "None" : "",
  };
  return element("input", { name: key, type: "number", inputMode: "numeric", value: value ?? "", ...limits });
}

export async function showHouseRules() {
  const { choices: books, ranges, next } = await ask("/api/rules");
  const [form, settings, start] = [find("#rules"), element("div"), books.house ?? books[next]];
  const load = (rules) =>
    fill(
      settings,
      Object.entries(SETTINGS).map(([key, words]) =>
        element("label.setting", words, input(key, rules[key], ranges[key])),
      ),
    );
  const base = choices(
    "Start from",
    [
      ["club", "Club"],
      ["home", "Home"],
      ["icf", "ICF"],
    ],
    start.name,
    (key) => load(books[key]),
  );
  fill(
    form,
    element("h2", "House rules"),
    field("Start from", base),
    load(start),
    element("button.primary", "Save house rules"),
  );
  form.onsubmit = submitting(() => {
    const values = [...settings.querySelectorAll("input")].map((each) => [
      each.name,
      each.type === "checkbox" ? each.checked : each.value || null,
    ]);
    send("/api/rules/house", { rules: base.value, settings: Object.fromEntries(values) }, "PUT").then(
      () => toast("Saved. The next match is played by them."),
      showError,
    );
  });
}
