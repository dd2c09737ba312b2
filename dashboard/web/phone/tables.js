// Chooses which of a computer's tables a page is about.

import { dropDown, field } from "../shared/controls.js";
import { element, fill, find } from "../shared/dom.js";
import { tableAsked } from "../shared/screen.js";

let drawn = "";

/** Offers the tables, if there are several. A phone that a label paired has only its own. */
export function offerTables(tables) {
  const holder = find("#which-table");
  holder.hidden = tables.length < 2;
  if (drawn === JSON.stringify(tables)) return;
  drawn = JSON.stringify(tables);
  const own = tables.find((it) => String(it.number) === document.documentElement.dataset.ownTable);
  if (own)
    return fill(
      holder,
      element("p.quiet", "Scoring ", element("b", element("bdi", own.name)), ". At another table, scan its label."),
    );
  const here =
    tables.find((it) => String(it.number) === tableAsked) ?? tables.find((it) => it.name === tableAsked) ?? tables[0];
  const list = dropDown(
    tables.map(({ number, name }) => [String(number), name]),
    String(here.number),
  );
  list.onchange = () => location.assign(`?table=${list.value}`);
  fill(holder, field("Table", list));
}
