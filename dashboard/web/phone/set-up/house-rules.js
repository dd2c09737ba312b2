// The form for a club's own rules: a rule set to start from, and its settings.

import { ask, send } from "../../shared/api.js";
import { choices, field, submitting } from "../../shared/controls.js";
import { element, fill, find } from "../../shared/dom.js";
import { showError, toast } from "../toast.js";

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
  const { choices: offered, labels, ranges, next } = await ask("/api/rules");
  const [form, settings, start] = [find("#rules"), element("div"), offered.house ?? offered[next]];
  const load = (rules) =>
    fill(
      settings,
      labels.map(([key, words]) => element("label.setting", words, input(key, rules[key], ranges[key]))),
    );
  const base = choices(
    "Start from",
    [
      ["club", "Club"],
      ["home", "Home"],
      ["icf", "ICF"],
    ],
    start.name,
    (key) => load(offered[key]),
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
