// Takes a list of players from a file or from pasted text, and shows what was read before anything is added.

import { send } from "../shared/api.js";
import { dropDown, field } from "../shared/controls.js";
import { element, fill } from "../shared/dom.js";
import { form } from "./parts.js";
import { sheet } from "./sheet.js";
import { showError } from "./toast.js";

function entryRow({ players, is_new: isNew, like }) {
  const box = element("input", { type: "checkbox", checked: true });
  const remark = like.length ? `New, but like ${like.join(" and ")}` : isNew ? "New" : "On the roster";
  const words = element("p", element("bdi", players.map(({ name }) => name).join(" & ")), element("small", remark));
  return Object.assign(element("label.spread.listed", words, box), { box });
}

function lookOver(lists, add) {
  const shown = element("div");
  let [list, rows] = [null, []];
  const choose = (index) => {
    list = lists[index];
    rows = list.entries.map(entryRow);
    fill(
      shown,
      list.notes.map((note) => element("p.caution", note)),
      rows,
    );
  };
  const which = dropDown(
    lists.map(({ title }, n) => [String(n), title]),
    "0",
  );
  which.onchange = () => choose(which.value);
  choose(0);
  const ticked = () =>
    list.entries.filter((_, n) => rows[n].box.checked).map(({ players, rating }) => ({ players, rating }));
  sheet(
    "Check the list",
    form([lists.length > 1 && field("Which list", which), shown], "Add those that are ticked", () => add(ticked())),
  );
}

/** `add` is given the entries that were ticked. */
export function importList(doubles, add) {
  const read = (blob) =>
    send(`/api/players/lists?doubles=${Number(doubles)}`, blob).then(({ lists }) => lookOver(lists, add), showError);
  const text = element("textarea", { rows: 7, dir: "auto", required: true, spellcheck: false });
  const file = element("input", { type: "file" });
  file.onchange = () =>
    file.files[0] &&
    read(file.files[0]).then(() => {
      file.value = ""; // Or the same file, once mended, could not be chosen again.
    });
  sheet(
    "Import a list",
    form(
      field(doubles ? "Paste the pairs, one a line, with & between partners" : "Paste the names, one a line", text),
      "Read the list",
      () => read(new Blob([text.value])),
    ),
    field("Or choose a CSV file, or a file from SoL", file),
  );
}
