// The tournaments' page: their list, or one of them (#id=ID). Anyone may follow, and a manager runs them.

import { ask } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { inHall } from "../../shared/screen.js";
import { bracketColumns, countdownClock, openRounds, standingsTable } from "../../shared/tournament.js";
import { day } from "../../shared/words.js";
import { clubPage } from "../club-page.js";
import { role } from "../pairing.js";
import { card, confirmFirst, listRow } from "../parts.js";
import { changeAndClose } from "../sheet.js";
import { showError } from "../toast.js";
import { entrantList } from "./entrants.js";
import { askForPlan, SYSTEMS } from "./plan.js";
import { countdownButtons, fixtureList, otherPlay, stepButtons } from "./rounds.js";

const STATES = { entries: "Taking entries", resting: "Not finished", finished: "Finished", deleted: "Deleted" };

const clock = countdownClock();
const unfolded = new Set();
const about = ({ date, state, stage }) => `${day(Date.parse(`${date}T12:00`) / 1000)} · ${STATES[state] ?? stage}`;

/** Returns a card that opens on a tap, and stays open when the page is drawn again. */
function folded(title, content) {
  const made = element("details.card", { open: unfolded.has(title) }, element("summary", title), content);
  made.ontoggle = () => (made.open ? unfolded.add(title) : unfolded.delete(title));
  return made;
}

async function create(plan) {
  if (!(await changeAndClose("/api/tournaments", plan))) return;
  location.hash = `id=${(await ask("/api/tournaments")).tournaments[0].id}`;
}

async function listPage(manages) {
  const { tournaments } = await ask("/api/tournaments");
  const rows = (wanted) =>
    tournaments
      .filter(({ state }) => (state === "deleted") === wanted)
      .map((it) => listRow(element("a", { href: `#id=${it.id}` }, it.name), about(it)));
  return [
    element("h1.unseen-words", "Tournaments"),
    card(
      "Tournaments",
      manages && button("New tournament", () => askForPlan(null, create).catch(showError), "primary"),
      rows(false).length ? element("ol", rows(false)) : element("p.quiet", "None yet. A manager can start one."),
    ),
    manages && rows(true).length > 0 && folded("Deleted", element("ol", rows(true))),
  ];
}

function managersCard(tournament, act) {
  const { id, state, plan, rounds } = tournament;
  const tool = (words, what, kind = "") => button(words, () => act({ do: what }), kind);
  const save = (changed) => changeAndClose(`/api/tournaments/${id}/plan`, changed);
  const why = "It leaves the list and the tables. Its matches stay in the history, and it can be brought back.";
  const remove = button("Delete", () => confirmFirst("Delete it?", why, "Delete it", () => act({ do: "delete" })));
  const tools = {
    deleted: () => tool("Bring it back", "bring_back", "primary"),
    resting: () => [tool("Go on with it today", "carry_on", "primary"), remove],
    finished: () => [
      element("a.button.primary", { href: `/api/tournaments/${id}/sol` }, "Export for SoL"),
      element("div.grid", tool("Carry on after all", "carry_on"), remove),
    ],
    open: () => [
      stepButtons(tournament, act),
      rounds.length > 0 && countdownButtons(tournament, clock, act),
      element(
        "div.grid",
        button("Change the plan", () => askForPlan(plan, save).catch(showError)),
        remove,
      ),
    ],
  };
  return card("Run it", (tools[state] ?? tools.open)());
}

async function onePage(id, manages) {
  const tournament = await ask(`/api/tournaments/${encodeURIComponent(id)}`);
  const { name, plan, state, rounds, standings, bracket, champion, outdated, entrants } = tournament;
  const act = (body) => changeAndClose(`/api/tournaments/${id}`, body);
  const mayAct = manages && ["entries", "playing"].includes(state) && act;
  const system = `${SYSTEMS[plan.system]}${plan.knock_out_size ? `, then a knock-out of ${plan.knock_out_size}` : ""}`;
  const [open, here] = [openRounds(rounds), entrants.filter((it) => it.checked_in && !it.withdrawn).length];
  const fixtures = (round) => fixtureList(round, tournament, mayAct);
  const people = [element("p.quiet", `${here} of ${entrants.length} are here.`), entrantList(tournament, mayAct)];
  clock.show(tournament.countdown);
  const left = element(
    "div.stack",
    element(
      "section.card",
      element("div.spread", element("h1", { dir: "auto" }, name), clock),
      element("p.quiet", `${about(tournament)} · ${system} · ${plan.rules_title}`),
      champion && element("p.champion", "Champion: ", element("bdi", champion)),
      outdated.map(({ words }) => element("p.caution", words)),
      otherPlay(tournament, mayAct && !inHall),
    ),
    manages && managersCard(tournament, act),
    open.map((round) => card(round.title, fixtures(round))),
  );
  const right = element(
    "div.stack",
    bracket.length > 0 && card("Bracket", bracketColumns(bracket)),
    standings.map(({ title, lines }) => card(title, standingsTable(lines, plan))),
    rounds
      .filter((round) => !open.includes(round))
      .reverse()
      .map((round) => folded(round.title, fixtures(round))),
    rounds.length ? folded("Entrants", people) : card("Entrants", people),
    rounds.length > 0 && element("a.button.quiet", { href: `/print#results=${id}` }, "Print the results"),
  );
  return element("div.columns", left, right);
}

clubPage("Tournaments", async (asked) => {
  const manages = (await role()) === "manager";
  return asked.has("id") ? onePage(asked.get("id"), manages) : listPage(manages);
});
