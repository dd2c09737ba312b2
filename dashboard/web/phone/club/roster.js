// The roster and the seasons, as a manager changes them.

import { ask, send } from "../../shared/api.js";
import { button, dropDown, field, nameBox } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { day, dayAndTime } from "../../shared/words.js";
import { change } from "../changes.js";
import { importList } from "../import-list.js";
import { nameBoxes } from "../names.js";
import { role } from "../pairing.js";
import { card, form, listRow, rowButton } from "../parts.js";
import { changeAndClose, sheet } from "../sheet.js";
import { showError } from "../toast.js";

function editPlayer({ id, name }, players) {
  const act = (what, body) => changeAndClose(`/api/players/${id}/${what}`, body);
  const others = players.filter((other) => other.id !== id).map((other) => [other.id, other.name]);
  const [box, into] = [nameBox(name), Object.assign(dropDown([["", "Choose"], ...others], ""), { required: true })];
  sheet(
    name,
    element("p.quiet", "A change shows in every match, ladder and practice best. It can be undone."),
    form(field("Name", box), "Rename", () => act("rename", { name: box.value })),
    form(field("Is the same person as", into), "Merge", () => act("merge", { into: into.value })),
    button("Remove this name everywhere", () => act("remove", {}), "danger"),
  );
}

function addPlayer(players) {
  const names = nameBoxes(
    [],
    players.map(({ name }) => name),
    ["Name"],
  );
  sheet(
    "Add a player",
    form(names, "Add", () => changeAndClose("/api/players", { name: names.players()[0] })),
  );
}

function startSeason() {
  const [name, starts] = [nameBox(), element("input", { type: "date", placeholder: "2027-01-31" })];
  const start = () => changeAndClose("/api/seasons", { name: name.value, starts: starts.value || null });
  const about = element("p.quiet", "Its ladder starts afresh. Earlier seasons' ladders are kept.");
  sheet(
    "Start a season",
    form([about, field("Its name", name), field("Its first day, if not today", starts)], "Start it", start),
  );
}

export async function rosterPage() {
  const [{ players, changes }, { seasons }, who] = await Promise.all([ask("/api/players"), ask("/api/club"), role()]);
  const manages = who === "manager";
  const player = (it) =>
    listRow(
      element("a", { href: `#${new URLSearchParams({ player: it.name })}` }, it.name),
      "",
      manages && rowButton("Change", it.name, () => editPlayer(it, players)),
    );
  const made = ({ id, words, at_s: atS }) =>
    listRow(
      words,
      dayAndTime(atS),
      rowButton("Undo", words, () => change(`/api/players/changes/${id}/undo`, {})),
    );
  const drop = (name) => () => send(`/api/seasons?${new URLSearchParams({ name })}`, {}, "DELETE").catch(showError);
  const season = ({ name, starts_s: startsS }) =>
    listRow(name, `From ${day(startsS)}`, manages && rowButton("Join to the one before", name, drop(name)));
  const tools = element(
    "div.grid",
    button("Add a player", () => addPlayer(players)),
    button("Import a list", () => importList(false, (entries) => changeAndClose("/api/players/import", { entries }))),
  );
  const none = (words) => element("p.quiet", words);
  return [
    element("h1.unseen-words", "Players"),
    element(
      "div.columns",
      card("Players", manages && tools, players.length ? element("ol", players.map(player)) : none("None yet.")),
      element(
        "div.stack",
        changes.length > 0 && card("Latest changes", element("ol", changes.map(made))),
        card(
          "Seasons",
          seasons.length ? element("ol", seasons.map(season)) : none("None: the ladder is of all time."),
          manages && button("Start a season", startSeason),
        ),
      ),
    ),
  ];
}
