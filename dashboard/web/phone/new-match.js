// The forms that name players: a new match, a practice round, and the names and rules of a match that exists.

import { ask } from "../shared/api.js";
import { button, choices, field, tick } from "../shared/controls.js";
import { element, fill, name } from "../shared/dom.js";
import { nameBoxes } from "./names.js";
import { form } from "./parts.js";
import { changeAndClose, closeSheet, sheet } from "./sheet.js";
import { revise } from "./strokes.js";
import { showError } from "./toast.js";

export const RULE_WORDS = { club: "Club", home: "Home", icf: "ICF", house: "House", last: "As last" };
const RULE_HINTS = {
  club: "One game, to 25 points or four boards.",
  home: "The rules in the box: first to clear their coins wins the board.",
  icf: "The federation's laws: best of three games, with a shot clock.",
  house: "This club's own rules, from Set-up.",
  last: "The same rules as the last match.",
};

const seats = (doubles) => (doubles ? ["Side A", "Side B", "A's partner", "B's partner"] : ["Side A", "Side B"]);
/** @returns {[key: string, words: string][]} */
const ruleOptions = (rules) =>
  Object.keys(RULE_WORDS)
    .filter((key) => key in rules.choices)
    .map((key) => [key, RULE_WORDS[key]]);
const known = () => Promise.all([ask("/api/rules"), ask("/api/club")]);

function friendlyBox(value) {
  const row = Object.assign(element("div.choices"), { value });
  return fill(
    row,
    tick("A friendly: not rated", value, (on) => Object.assign(row, { value: on })),
  );
}

/** `control` is the table as this phone shows it now. A match that is under way is left only after asking. */
export function startMatch(body, { version, under_way: underWay }) {
  const start = () =>
    changeAndClose("/api/matches", { ...body, after: version }).then((made) => made && scrollTo(0, 0));
  if (!underWay) return start();
  const kept = "It is kept unfinished, and can be resumed.";
  sheet(
    "Leave the match in play?",
    element("p", `${underWay}. ${kept}`),
    button("Go on with that match", closeSheet, "primary"),
    button("Start the new match", start),
  );
}

// The turn passes to each player's right.
function seatingPlan(plan, names) {
  const seat = (place, n) => element(`span.${place}`, name(names[n]));
  plan.hidden = names.length < 4;
  fill(
    plan,
    ["near", "right", "far", "left"].map(seat),
    element("span.middle", { "aria-hidden": true }, "↺"),
    element("small.how", "Sit like this: the turn passes to the right."),
  );
}

/** `control()` is the table as this phone shows it. */
export async function newMatchForm(control) {
  let [rules, club] = await known();
  const plan = element("div.seating", { role: "group", "aria-label": "Where to sit" });
  const boxes = (players, doubles) =>
    nameBoxes(players, club.players, seats(doubles), (names) => seatingPlan(plan, names));
  /** @type {(words: string, n: number) => [string | number, string]} */
  const numbered = (words, n) => [n + 1, words];
  const breakers = (doubles) =>
    choices("First break", [["toss", "Toss for it"], ...seats(doubles).map(numbered)], "toss");
  const swap = (old, next) => {
    old.replaceWith(next);
    return next;
  };
  let [names, breaker] = [boxes([], rules.doubles), breakers(rules.doubles)];
  const format = choices(
    "Format",
    [
      [false, "Singles"],
      [true, "Doubles"],
    ],
    rules.doubles,
    (doubles) => {
      names = swap(names, boxes(names.players(), doubles));
      breaker = swap(breaker, breakers(doubles));
    },
  );
  const hint = element("p.quiet");
  let picked = null;
  const books = () => {
    const chosen = picked in rules.choices ? picked : rules.next;
    fill(hint, RULE_HINTS[chosen]);
    return choices("Rules", ruleOptions(rules), chosen, (key) => {
      picked = key;
      fill(hint, RULE_HINTS[key]);
    });
  };
  let book = books();
  const friendly = friendlyBox(false);
  const start = () =>
    startMatch(
      {
        players: names.players(),
        doubles: format.value,
        rules: book.value,
        breaker: breaker.value,
        friendly: friendly.value,
      },
      control(),
    );
  const made = form(
    [
      names,
      plan,
      format,
      field("Rules", book),
      hint,
      element("div.breaker", field("Who breaks first", breaker)),
      friendly,
    ],
    "Start match",
    start,
  );
  made.classList.add("new-match");
  const follow = (now) => {
    rules = now;
    book = swap(book, books());
  };
  made.addEventListener("rules-changed", () => ask("/api/rules").then(follow, showError));
  return made;
}

export function editMatch(match, { players, doubles, booked }) {
  Promise.all([known(), ask(`/api/matches/${match}`)]).then(([[rules, club], now]) => {
    const friendly = friendlyBox(now.friendly);
    const names = nameBoxes(players, club.players, seats(doubles));
    const book = choices("Rules", [[null, "As now"], ...ruleOptions(rules).filter(([key]) => key !== "last")], null);
    const save = () =>
      revise(match, { do: "set_up", players: names.players(), rules: book.value, friendly: friendly.value });
    sheet(
      "Names and rules",
      form(
        [
          names,
          booked
            ? element("p.quiet", "In a tournament's match, the players can only change places.")
            : [
                field("Rules", book),
                element("p.quiet", "Other rules score the whole match again. This match's Undo takes that back."),
                friendly,
              ],
        ],
        "Save",
        save,
      ),
    );
  }, showError);
}

export function askWhoPractises() {
  known().then(([, club]) => {
    const names = nameBoxes([], club.players, ["Your name, to keep your best"]);
    const start = () => changeAndClose("/api/practice", { do: "start", player: names.players()[0] });
    const about =
      "Rack all 19 and clear them, in any order, in as few strokes as you can. A pocketed striker costs a stroke. Any match waits until you end.";
    sheet("Solo practice", form([element("p", about), names], "Start practice", start));
  }, showError);
}
