// The report's dialogs. A form stays open if what it sends is refused, with the reason, or is not confirmed.

import { button, dropDown, field, nameBox, showDialog, submitting } from "../shared/controls.js";
import { element, write } from "../shared/dom.js";
import { strokeEditor, strokeOf } from "../shared/stroke-editor.js";

const PLAYERS = ["Side A, who plays first", "Side B", "Side A's partner", "Side B's partner"];

/** Runs `act`, during which `part` of the page takes no other tap. If it fails, `notice` says why. */
export async function attempt(part, notice, act) {
  if (part.hasAttribute("aria-busy")) return;
  part.setAttribute("aria-busy", "true");
  write(notice, null);
  await act().catch((error) => showTrouble(notice, error.message));
  part.removeAttribute("aria-busy");
}

export function showTrouble(notice, words) {
  write(notice, words);
  notice.scrollIntoView({ block: "nearest" });
}

export const troubleNotice = () => element("p.notice", { role: "alert", hidden: true });

/** `save` and `remove` resolve to whether the change was made. */
function showForm(title, fields, save, remove = null) {
  const notice = troubleNotice();
  const closing = (act) => () => attempt(form, notice, async () => (await act()) && dialog.close());
  const buttons = [
    remove && button("It never happened", closing(remove), "apart"),
    button("Cancel", () => dialog.close()),
    element("button.primary", "Save"),
  ];
  const form = element(
    "form.stack",
    { onsubmit: submitting(closing(save)) },
    element("h2", title),
    fields,
    notice,
    element("div.row.buttons", buttons),
  );
  const dialog = showDialog("", title, form);
}

/** Shows a question, and resolves to the answer, or to "" for none. `content` is given the function that answers. */
export function question(title, content, refusal = "Cancel") {
  const answer = (value) => dialog.close(value);
  const refuse = button(refusal, () => answer(""));
  const dialog = showDialog("", title, element("div.stack", element("h2", title), content(answer), refuse));
  refuse.focus();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.returnValue)));
}

export function setUpForm({ rules, rules_title: title, doubles, players }, offered, save) {
  const ruleSet = dropDown(
    [...(rules ? [] : [["", `${title}, as they are`]]), ...Object.entries(offered)],
    rules ?? "",
  );
  const format = dropDown(
    [
      ["", "Singles"],
      ["doubles", "Doubles"],
    ],
    doubles ? "doubles" : "",
  );
  const boxes = PLAYERS.map((_, index) => nameBox(players[index]));
  const names = boxes.map((box, index) => field(PLAYERS[index], box));
  const showPartners = () => {
    for (const partner of names.slice(2)) partner.hidden = !format.value;
  };
  format.onchange = showPartners;
  showPartners();
  showForm("Names and rules", element("div.grid", names, field("Rules", ruleSet), field("Format", format)), () =>
    save({
      rules: ruleSet.value || null,
      doubles: Boolean(format.value),
      players: boxes.slice(0, format.value ? 4 : 2).map(({ value }) => value),
    }),
  );
}

/** `save` is given the stroke's line in the notation. */
export function strokeForm(title, { line, alternatives }, save, remove = null) {
  const editor = strokeEditor(strokeOf(line), { readings: alternatives.map(strokeOf), withSeat: true });
  showForm(title, editor.fields, () => save(editor.line()), remove);
}

/** A call or a paper entry is rare in a video, so it is edited as its line in the notation. */
export function callForm({ by, line }, save, remove) {
  const box = element("input", { value: line });
  showForm(`This ${by.toLowerCase()}`, field("As in a typed game", box), () => save(box.value), remove);
}
