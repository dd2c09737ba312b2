// Boxes for players' names, which offer the roster's names so that one person does not become two.

import { ask } from "../shared/api.js";
import { button, field, nameBox } from "../shared/controls.js";
import { element, fill, name } from "../shared/dom.js";

const REGULARS_SHOWN = 12;

/** Returns a box for each label. A tap on a name below them puts it in the box being typed in, or the next empty one. */
export function nameBoxes(players, regulars, labels, onchange = (_names) => {}) {
  const inputs = labels.map((_, n) => nameBox(players[n]));
  const chips = element("div.chips");
  let alike = { typed: "", names: [] };
  const offer = () => {
    const typed = inputs.map((input) => input.value.trim().toLowerCase());
    const typing = inputs.find((input) => input === document.activeElement);
    const begun = typing?.value.trim().toLowerCase() ?? "";
    const target = typing && !regulars.includes(typing.value) ? typing : inputs.find((input) => !input.value.trim());
    const fitting = regulars.filter((each) => target !== typing || each.toLowerCase().includes(begun));
    const misspelt = target && alike.typed === target.value ? alike.names.filter((it) => regulars.includes(it)) : [];
    const free = [...new Set([...fitting, ...misspelt])].filter((each) => !typed.includes(each.toLowerCase()));
    const take = (each) => () => {
      target.value = each;
      target.blur();
      offer();
    };
    fill(chips, target && free.slice(0, REGULARS_SHOWN).map((each) => button(name(each), take(each))));
    onchange(inputs.map((input, n) => input.value.trim() || labels[n]));
  };
  const lookUp = async (input) => {
    offer();
    const typed = input.value;
    if (typed.trim().length < 3) return;
    const { names } = await ask(`/api/players/like?${new URLSearchParams({ name: typed })}`).catch(() => alike);
    if (input.value !== typed || input !== document.activeElement) return;
    alike = { typed, names };
    offer();
  };
  for (const input of inputs) Object.assign(input, { oninput: () => lookUp(input), onfocus: offer });
  offer();
  const boxes = element(
    labels.length > 1 ? "div.grid" : "div",
    inputs.map((input, n) => field(labels[n], input)),
  );
  return Object.assign(element("div.stack", boxes, chips), { players: () => inputs.map((input) => input.value) });
}
