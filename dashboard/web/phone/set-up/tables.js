// The set-up page's tables: adding, renaming and removing them, their labels, and the queue.

import { send } from "../../shared/api.js";
import { button, choices, field, nameBox } from "../../shared/controls.js";
import { element, fill, find } from "../../shared/dom.js";
import { confirmFirst, form, listRow, rowButton } from "../parts.js";
import { closeSheet, sheet } from "../sheet.js";
import { showError, toast } from "../toast.js";

function editTable({ number, name }) {
  const [box, url] = [nameBox(name), `/api/tables?table=${number}`];
  const remove = () => send(url, {}, "DELETE").then(() => location.assign("/set-up"), showError);
  sheet(
    name,
    form(field("Its name", box), "Rename", () => send(url, { name: box.value }, "PUT").then(closeSheet, showError)),
    number > 1 && button("Remove this table. Its matches stay", remove, "danger"),
  );
}

function voidLabels() {
  const done = () => {
    closeSheet();
    toast("The old labels no longer work. Print new ones.");
  };
  confirmFirst("Void the labels?", "Do this if one is lost, or was photographed by a stranger.", "Void them", () =>
    send("/api/labels", {}, "DELETE").then(done, showError),
  );
}

let drawn = "";

export function showTables({ tables, queue }) {
  const chosen = queue.on ? (queue.doubles ? "doubles" : "singles") : "off";
  if (drawn === JSON.stringify([tables, chosen])) return;
  drawn = JSON.stringify([tables, chosen]);
  const setQueue = (to) => send("/api/queue", { on: to !== "off", doubles: to === "doubles" }, "PUT").catch(showError);
  /** @type {[string, string][]} */
  const queues = [
    ["off", "Off"],
    ["singles", "Singles"],
    ["doubles", "Doubles"],
  ];
  const row = (table) =>
    listRow(
      table.name,
      "",
      rowButton("Change", table.name, () => editTable(table)),
    );
  fill(
    find("#tables"),
    element("h2", "Tables"),
    element("ol", tables.map(row)),
    element(
      "div.grid",
      button("Add a table", () => send("/api/tables").catch(showError)),
      element("a.button", { href: "/wall" }, "The wall"),
      element("a.button", { href: "/print#labels" }, "Print labels"),
      button("Void the labels", voidLabels),
    ),
    field("Winner stays on, with a queue", choices("Winner stays on", queues, chosen, setQueue)),
  );
}
