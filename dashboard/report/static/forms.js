// The editor's dialogs. A form stays open if what it sends is refused, with the reason, or is not confirmed.
import { coin, make } from "./making.js";

const KINDS = ["white", "black", "queen", "striker"];
const SEATS = ["bottom", "right", "top", "left"];
const MARKS = { foul: "Foul", no_contact: "Break touched nothing", short: "Too short", off_baseline: "Off the base line" };

const plain = (words, click, name = "") => make("button", { type: "button", class: `act ${name}`, click }, words);
const labelled = (words, control) => make("label", {}, words, control);

function choice(options, chosen) {
  const select = make("select", {}, options.map(([value, words]) => make("option", { value }, words)));
  return Object.assign(select, { value: chosen });
}

function dialogOf(title, fields, save, remove) {
  const trouble = make("p", { class: "notice", role: "alert", hidden: "" });
  const attempt = async (act) => {
    form.inert = true;
    await act().then((made) => made && dialog.close(), ({ message }) => Object.assign(trouble, { textContent: message, hidden: false }));
    form.inert = false;
  };
  const submit = (event) => {
    event.preventDefault();
    attempt(save);
  };
  const form = make("form", { submit }, make("h2", {}, title), fields, trouble, make("div", { class: "buttons" },
    remove && plain("It never happened", () => attempt(remove), "apart"),
    plain("Cancel", () => dialog.close()),
    make("button", { class: "act main" }, "Save")));
  const dialog = make("dialog", { "aria-label": title, close: () => dialog.remove() }, form);
  document.body.appendChild(dialog).showModal();
}

/** Resolves to the name of the one of `answers` that is chosen, or to "" for none. */
export const question = (title, words, answers, none = "Cancel") => new Promise((done) => {
  const close = () => {
    dialog.remove();
    done(dialog.returnValue);
  };
  const buttons = Object.entries({ "": none, ...answers }).map(([name, label]) => plain(label, () => dialog.close(name), name ? "" : "main"));
  const dialog = make("dialog", { "aria-label": title, close },
    make("form", {}, make("h2", {}, title), make("p", {}, words), make("div", { class: "buttons" }, buttons)));
  document.body.appendChild(dialog).showModal();
  buttons[0].focus();
});

export function setUpForm({ rules, rules_title: title, doubles, players }, offered, save) {
  const ruleSet = choice([...(rules ? [] : [["", `${title}, as they are`]]), ...Object.entries(offered)], rules ?? "");
  const format = choice([["", "Singles"], ["doubles", "Doubles"]], doubles ? "doubles" : "");
  const boxes = [0, 1, 2, 3].map((index) => make("input", { value: players[index], maxlength: 100, dir: "auto", autocomplete: "off" }));
  const titles = ["Side A, who plays first", "Side B", "Side A's partner", "Side B's partner"];
  const names = boxes.map((box, index) => labelled(titles[index], box));
  const showPartners = () => names.slice(2).forEach((name) => (name.hidden = !format.value));
  format.addEventListener("change", showPartners);
  showPartners();
  dialogOf("Names and rules", make("div", { class: "pairs" }, names, labelled("Rules", ruleSet), labelled("Format", format)), () =>
    save({ rules: ruleSet.value || null, doubles: Boolean(format.value), players: boxes.slice(0, format.value ? 4 : 2).map(({ value }) => value) }));
}

// A stroke is edited as the words of its line in the notation; a call, which is rare, as the line itself.
export function strokeForm(title, { line, number, alternatives }, save, remove) {
  if (!number) {
    const box = make("input", { value: line });
    return dialogOf(title, labelled("As in a typed game", box), () => save(box.value), remove);
  }
  const wordsOf = (text) => text.split(" ").filter((word) => !["-", "doubtful", "out_of_turn"].includes(word));
  const isPiece = (word) => KINDS.includes(word.replace("jumped_", ""));
  let pieces = wordsOf(line).filter(isPiece);
  const shown = make("div", { class: "gone", "aria-live": "polite" });
  const use = (words) => {
    pieces = words;
    const chip = (word, index) => make("button", { type: "button", class: "act", "aria-label": `Remove ${word.replace("_", " ")}`, click: () => use(pieces.toSpliced(index, 1)) },
      coin(word.replace("jumped_", "")), word.startsWith("jumped_") && "jumped", "✕");
    shown.replaceChildren(...(pieces.length ? pieces.map(chip) : ["Nothing left the bed."]));
  };
  const adders = (words, prefix) => make("fieldset", {}, make("legend", {}, words), KINDS.map((kind) =>
    make("button", { type: "button", class: "act", "aria-label": `${words}: ${kind}`, click: () => use([...pieces, prefix + kind]) }, coin(kind), kind)));
  const readings = [...new Set(alternatives.map((other) => wordsOf(other).filter(isPiece).join(" ")))].map((words) =>
    plain(words.replaceAll("_", " ") || "nothing", () => use(words.split(" ").filter(Boolean))));
  const ticks = Object.keys(MARKS).map((value) => make("input", { type: "checkbox", value, checked: wordsOf(line).includes(value) ? "" : null }));
  const seat = choice([["", "Whoever is on turn"], ...SEATS.map((it) => [`from_${it}`, `The ${it}`])], line.match(/from_\w+/)?.[0] ?? "");
  use(pieces);
  dialogOf(title, [
    shown, adders("Pocketed", ""), adders("Jumped off", "jumped_"),
    readings.length > 0 && make("fieldset", {}, make("legend", {}, "The camera's other readings"), readings),
    make("div", { class: "pairs" }, ticks.map((tick) => make("label", { class: "tick" }, tick, MARKS[tick.value]))),
    labelled("Played from", seat),
  ], () => save([...(pieces.length ? pieces : ["-"]), ...ticks.filter(({ checked }) => checked).map(({ value }) => value), seat.value].join(" ")), remove);
}
