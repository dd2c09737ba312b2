// Who is in a tournament: entering, checking in and withdrawing.

import { ask } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { importList } from "../import-list.js";
import { nameBoxes } from "../names.js";
import { confirmFirst, form, listRow, rowButton } from "../parts.js";
import { changeAndClose, sheet } from "../sheet.js";
import { showError } from "../toast.js";

async function enterOne({ plan, entrants }, enter) {
  const { players } = await ask("/api/club");
  const entered = entrants.flatMap(({ name }) => name.split(" & "));
  const others = players.filter((name) => !entered.includes(name));
  const names = nameBoxes([], others, plan.doubles ? ["Player", "Partner"] : ["Player"]);
  const submit = () => enter([{ players: names.players().map((name) => ({ name })) }], true);
  sheet(plan.doubles ? "Enter a pair" : "Enter a player", form(names, "Enter and check in", submit));
}

function toolsFor({ id: entrant, name, checked_in: here, withdrawn, in_draw: inDraw }, act) {
  const tool = (words, what) => rowButton(words, name, () => act({ do: what, entrant }));
  const why = `The results of ${name} stand. Any match of theirs that has no result becomes a walkover.`;
  const withdraw = () => confirmFirst("Withdraw?", why, "Withdraw them", () => act({ do: "withdraw", entrant }));
  if (withdrawn) return tool("Come back", "come_back");
  if (inDraw) return rowButton("Withdraw", name, withdraw);
  return here ? tool("Not here", "check_out") : [tool("Check in", "check_in"), tool("Remove", "remove_entry")];
}

/** Returns the list of entrants. Without `act` it can only be read. */
export function entrantList(tournament, act) {
  const { id, plan, entrants } = tournament;
  const enter = (entries, here) => changeAndClose(`/api/tournaments/${id}/entries`, { entries, checked_in: here });
  const row = (it) =>
    listRow(
      it.name,
      it.withdrawn ? "Withdrew" : it.checked_in ? "Checked in" : "Not yet here",
      act && toolsFor(it, act),
    );
  return [
    act &&
      element(
        "div.grid",
        button(plan.doubles ? "Enter a pair" : "Enter a player", () => enterOne(tournament, enter).catch(showError)),
        button("Import a list", () => importList(plan.doubles, (entries) => enter(entries, false))),
      ),
    act && entrants.some((it) => !it.checked_in) && button("Check everybody in", () => act({ do: "check_in" })),
    element("ol", entrants.map(row)),
  ];
}
