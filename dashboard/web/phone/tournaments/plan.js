// The form for a new tournament, or for changing one's plan.

import { ask } from "../../shared/api.js";
import { choices, field, nameBox, tick } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { RULE_WORDS } from "../new-match.js";
import { form } from "../parts.js";
import { sheet } from "../sheet.js";

const USUAL = {
  name: "",
  doubles: false,
  system: "swiss",
  groups: 1,
  swiss_rounds: 5,
  knock_out_size: null,
  seeding: "random",
  countdown_minutes: 45,
  warning_minutes: 5,
  draws: false,
  tables: [],
  on_paper: false,
};
export const SYSTEMS = { swiss: "Swiss", round_robin: "Groups", knock_out: "Knock-out" };

/** `save` is given the plan. With no `earlier` one, it is for a new tournament. */
export async function askForPlan(earlier, save) {
  const [{ rules: offered }, { tables }] = await Promise.all([ask("/api/tournaments"), ask("/api/tables")]);
  const was = earlier ?? USUAL;
  const plan = Object.fromEntries(Object.keys(USUAL).map((key) => [key, was[key]]));
  const set = (key) => (value) => {
    plan[key] = value;
    showParts();
  };
  const pick = (words, key, options) => field(words, choices(words, options, plan[key], set(key)));
  const number = (words, key, min, placeholder = "") => {
    const box = element("input", { type: "number", inputMode: "numeric", min, placeholder, value: plan[key] ?? "" });
    box.required = !placeholder;
    box.oninput = () => set(key)(box.value ? box.valueAsNumber : null);
    return field(words, box);
  };
  const name = Object.assign(nameBox(plan.name), { required: true });
  const [rounds, groups] = [number("Swiss rounds", "swiss_rounds", 1), number("Groups", "groups", 1)];
  const through = number("Then a knock-out of", "knock_out_size", 2, "None");
  const showParts = () => {
    rounds.hidden = plan.system !== "swiss";
    groups.hidden = plan.system !== "round_robin";
    through.hidden = plan.system === "knock_out";
  };
  showParts();
  // A match at home rules has no end, so it could settle nothing.
  const books = offered.filter((key) => key !== "home" && key !== "last").map((key) => [key, RULE_WORDS[key]]);
  const book = choices("Rules", earlier ? [[undefined, "As now"], ...books] : books, earlier ? undefined : "club");
  const names = tables.map((table) => table.name);
  const used = new Set(was.on_paper ? [] : was.tables.length ? was.tables : names);
  const use = (table) => tick(table, used.has(table), (on) => (on ? used.add(table) : used.delete(table)));
  const yesOrNo = (no, yes) => [
    [false, no],
    [true, yes],
  ];
  const content = [
    field("Its name", name),
    pick("Format", "doubles", yesOrNo("Singles", "Doubles")),
    pick("System", "system", Object.entries(SYSTEMS)),
    element("div.grid", rounds, groups, through),
    field("Rules", book),
    pick("A level game, before any knock-out", "draws", yesOrNo("Another board", "Is drawn")),
    pick("First round", "seeding", Object.entries({ random: "By lot", rating: "By rating" })),
    element(
      "div.grid",
      number("Countdown, in minutes", "countdown_minutes", 1),
      number("Warning, in minutes", "warning_minutes", 0),
    ),
    names.length > 0 && [
      element("div.breaker", field("Tables to use", element("div.choices", names.map(use)))),
      element("p.quiet", "With none, every result is entered from a card."),
    ],
  ];
  const submit = () => {
    const onPaper = names.length > 0 && !used.size;
    const tables = names.every((it) => used.has(it)) ? [] : [...used];
    return save({ ...plan, name: name.value, rules: book.value, tables, on_paper: onPaper });
  };
  sheet(earlier ? "The plan" : "New tournament", form(content, earlier ? "Save" : "Create it", submit));
}
