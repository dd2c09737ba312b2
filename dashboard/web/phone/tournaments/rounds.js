// A round's fixtures, and a manager's tools for them and for the countdown.

import { button, field } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { lastOf } from "../../shared/lists.js";
import { fixtureBox } from "../../shared/tournament.js";
import { confirmFirst, form } from "../parts.js";
import { changeAndClose, sheet } from "../sheet.js";

function cardForm({ id: fixture, names, games: played, state }, gamesPerMatch, act) {
  const games = Array.from({ length: gamesPerMatch }, (_, game) =>
    names.map((_name, side) =>
      element("input", { type: "number", inputMode: "numeric", min: 0, value: played[game]?.[side] ?? "" }),
    ),
  );
  const filled = () => games.filter((boxes, game) => game === 0 || boxes.some((box) => box.value));
  const require = () => {
    for (const boxes of games) for (const box of boxes) box.required = filled().includes(boxes);
  };
  require();
  const rows = games.map((boxes, game) => [
    gamesPerMatch > 1 && element("h3", `Game ${game + 1}`),
    element(
      "div.grid.final",
      boxes.map((box, side) => field(names[side], box)),
    ),
  ]);
  const submit = () => act({ do: "card", fixture, games: filled().map((it) => it.map((box) => box.valueAsNumber)) });
  const words = state === "played" ? "Correct the result" : "Enter the result";
  const warning = state === "playing" && element("p.quiet", "This takes the place of the match on the table.");
  return Object.assign(form(element("div.stack.paper", rows, warning), words, submit), { oninput: require });
}

function settle(fixture, { started }, { plan }, act) {
  const { id, names, state, match } = fixture;
  const lost = `${state === "playing" ? "The match on the table" : "Its result"} will no longer count.`;
  const tool = (words, body) => {
    const go = () => act({ ...body, fixture: id });
    return button(words, state === "waiting" ? go : () => confirmFirst(`${words}?`, lost, "Yes", go));
  };
  sheet(
    names.join(" v "),
    started && cardForm(fixture, plan.games, act),
    names.map((name, n) => tool(`Walkover to ${name}`, { do: "walkover", winner: n + 1 })),
    element(
      "div.grid",
      tool("Neither came", { do: "walkover", winner: null }),
      state !== "waiting" && tool("Play it again", { do: "reopen" }),
    ),
    match && element("a.button.quiet", { href: `/club#match=${match}` }, "The match, stroke by stroke"),
  );
}

/** Returns a round's fixtures. With `act`, a tap on one settles it. */
export function fixtureList(round, tournament, act) {
  const row = (fixture) => {
    const box = fixtureBox(fixture);
    return element("li", act && fixture.names[1] ? button(box, () => settle(fixture, round, tournament, act)) : box);
  };
  return element("ol.fixtures", round.fixtures.map(row));
}

/** Returns what keeps fixtures waiting: the tables that have other play on them. `mayClear` offers to take it off. */
export function otherPlay({ other_play: tables, rounds }, mayClear) {
  if (!rounds.some((it) => it.started && it.fixtures.some(({ state }) => state === "waiting"))) return [];
  const why = "What is on it is kept, and can be resumed from the history.";
  return tables.map((table) => {
    const clear = () => changeAndClose(`/api/tables/clear?table=${encodeURIComponent(table)}`, {});
    return [
      element("p.caution", element("bdi", table), " has another game on it, so no match can go there."),
      mayClear && button(`Clear ${table}`, () => confirmFirst(`Clear ${table}?`, why, "Clear it", clear)),
    ];
  });
}

/** Returns the button for the next step of the tournament, and any others that are possible. */
export function stepButtons({ id, rounds, next_round: next, unsettled, plan, bracket, entrants }, act) {
  const last = lastOf(rounds);
  const pair = () => act({ do: "pair", round: rounds.length + 1 });
  const absent = entrants.filter((it) => !it.checked_in).length;
  const whoIsOut = `${absent} of the entrants are not checked in. They will be left out of the draw.`;
  const pairFirst = () => (absent && !last ? confirmFirst("Pair without them?", whoIsOut, "Pair", pair) : pair());
  const unpair = () => act({ do: "unpair", round: last.number, confirmed: last.has_begun });
  const begun = "Play has begun. Its results will no longer count here, and its matches will leave the tables.";
  const takeBack = () => (last.has_begun ? confirmFirst("Take it back?", begun, "Take it back", unpair) : unpair());
  const waits = last && !last.started;
  const mayPair = next && !waits && (!unsettled || (plan.system === "round_robin" && !bracket.length));
  return [
    waits && button(`Start: ${last.title}`, () => act({ do: "start" }), "primary"),
    mayPair && button(`Pair: ${next}`, pairFirst, unsettled ? "" : "primary"),
    last && !waits && !unsettled && button("Finish the tournament", () => act({ do: "finish" }), next ? "" : "primary"),
    last &&
      element(
        "div.grid",
        element("a.button", { href: `/print#cards=${id}` }, "Print cards"),
        button("Take back the pairing", takeBack),
      ),
  ];
}

export function countdownButtons({ countdown, plan }, clock, act) {
  const tool = (words, what) => button(words, () => act({ do: `${what}_countdown` }));
  const add = () => act({ do: "set_countdown", minutes: Math.max(clock.leftS(), 0) / 60 + 5 });
  if (!countdown) return tool(`Start the countdown: ${plan.countdown_minutes} minutes`, "start");
  return element(
    "div.grid.three",
    countdown.ends_s ? tool("Pause", "pause") : tool("Run on", "resume"),
    button("5 more", add),
    tool("Stop", "stop"),
  );
}
