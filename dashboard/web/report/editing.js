// What the dashboard adds to the report of an upload: names, rules, corrections, the history and the films.

import { ask, newKey, send } from "../shared/api.js";
import { button, enabled } from "../shared/controls.js";
import { element, fill, find, runScript } from "../shared/dom.js";
import { questionAbout } from "../shared/stroke-editor.js";
import { dayAndTime } from "../shared/words.js";
import { attempt, callForm, question, setUpForm, showTrouble, strokeForm, troubleNotice } from "./forms.js";

const POLL_MS = 1000;

// The page shows itself again when its data arrives.
const reload = () => runScript(`page/data.js?at=${Date.now()}`);

function managersOnly({ in_history: kept, removed, may_change: own }) {
  const deed = own
    ? "add it to the history"
    : kept || removed
      ? "change a match that was added to the history"
      : "change somebody else's video";
  return element("p.managers", `Only a manager may ${deed}. `, element("a", { href: "/set-up" }, "Become a manager"));
}

/** Asks about a correction's consequences. Resolves to "go on", "keep players", or "" if it should not be made. */
function confirmation(consequences) {
  let answer = (_value) => {};
  const asked = questionAbout(
    consequences,
    () => answer("keep players"),
    () => answer("go on"),
  );
  if (!asked) return "go on";
  return question(asked.title, (close) => {
    answer = close;
    return asked.content;
  });
}

/** The buttons that change an upload's matches and make its films. */
export class Editing {
  #viewer;
  #number = 0;
  #version = null;
  #keys = new Map();
  #films = {};
  #jobs = {};
  #timer = 0;
  #notice = troubleNotice();

  constructor(viewer) {
    this.#viewer = viewer;
    this.#follow(ask("jobs"));
  }

  use({ rules, films, matches, manager }, number) {
    const match = matches[number];
    [this.#number, this.#films, this.#version] = [number, films, match.version];
    this.#viewer.captionExtra = (play) => play && match.may_change && button("Correct", () => this.#amend(play));
    const changes = [
      button("Names and rules", () => setUpForm(match, rules, (choices) => this.#change({ do: "set_up", ...choices }))),
      button("Add a missed stroke here", () => this.#insert()),
      enabled(
        this.#tool(`Undo ${match.undo ?? ""}`, () => this.#change({ do: "undo" })),
        match.undo,
      ),
    ];
    const add =
      manager && this.#tool(match.removed ? "Bring it back to the history" : "Add to the history", () => this.#add());
    fill(
      find("#tools"),
      match.may_change && changes,
      match.in_history ? element("a.button", { href: "/club" }, "✓ In the history") : add,
      !manager && managersOnly(match),
      match.missed && this.#missed(match.missed),
      this.#notice,
    ).hidden = false;
    this.#showFilms();
  }

  #tool(words, act, kind = "") {
    return button(words, () => attempt(find("#tools"), this.#notice, act), kind);
  }

  #missed({ result, changes }) {
    const address = `matches/${this.#number}/missed`;
    const warning = (answer) => [
      element("p", "The match stays as the history has it."),
      button("Forget them", () => answer("yes")),
    ];
    const forget = async () =>
      (await question("Forget these changes?", warning)) && send(address, {}, "DELETE").then(reload);
    return element(
      "section.missed",
      { "aria-label": "Changes that never reached the history" },
      element(
        "p",
        element("b", "Some changes on this page never reached the history. "),
        `With them it was ${result}.`,
      ),
      element(
        "div.row",
        changes.map(({ id, words }) => this.#tool(words, () => this.#change({ do: "missed", play: id }))),
      ),
      element(
        "div.row",
        element("a.button.apart", { href: `${address}.txt`, download: "missed.txt" }, "That version as text"),
        this.#tool("Forget them", forget, "apart"),
      ),
    );
  }

  async #add(choice = {}) {
    const { same_game: same } = await send(`matches/${this.#number}/history`, choice);
    if (!same) return reload();
    const link = element(
      "a",
      { href: `/replay/matches/${same.id}/`, target: "_blank" },
      `the match of ${dayAndTime(same.started_s)}`,
    );
    const content = (answer) => [
      element("p", "Its strokes are those of ", link, ` (${same.words}).`),
      button("It is another game: add it", () => answer("anyway")),
      button("Count this one instead", () => answer("instead")),
    ];
    const answer = await question("The history has this game already", content, "Leave it out");
    return answer && this.#add(answer === "anyway" ? { anyway: true } : { instead_of: same.id });
  }

  #amend(play) {
    this.#viewer.pause();
    const save = (line) => this.#change({ do: "amend", play: play.id, line });
    const remove = () => this.#change({ do: "delete", play: play.id });
    if (play.number) strokeForm(`Stroke ${play.number}`, play, save, remove);
    else callForm(play, save, remove);
  }

  #insert() {
    this.#viewer.pause();
    const { time } = this.#viewer;
    strokeForm("A missed stroke", { line: "-", alternatives: [] }, (line) =>
      this.#change({ do: "insert", time_s: time, line }),
    );
  }

  /** Resolves to whether it was made. It keeps its key until then, so a Save whose answer was lost counts once. */
  async #change(correction) {
    const name = JSON.stringify([this.#number, correction]);
    if (!this.#keys.has(name)) this.#keys.set(name, newKey());
    const body = { ...correction, key: this.#keys.get(name), after: this.#version, keep_players: false };
    const save = (preview) =>
      send(`matches/${this.#number}`, { ...body, preview }).catch(async (error) => {
        if (!error.lost) await reload(); // Somebody else may have changed the match, or who may.
        throw error;
      });
    for (;;) {
      const answer = await confirmation((await save(true)).consequences);
      if (!answer) return false;
      if (answer === "go on") break;
      body.keep_players = true;
    }
    await save(false);
    this.#keys.delete(name);
    await reload();
    return true;
  }

  #showFilms() {
    for (const [name, words] of Object.entries(this.#films)) {
      const job = this.#jobs[name];
      const state = job
        ? `${job.begun ? `Making it: ${Math.floor((job.share ?? 0) * 100)}%` : "Waiting its turn"}. Tap to cancel`
        : "Tap to make it";
      const toggle = () => this.#follow(this.#jobs[name] ? send("jobs", {}, "DELETE") : send(`jobs/${name}`));
      const item =
        document.getElementById(name) ??
        find("#downloads").appendChild(element("li", { id: name }, button([words, element("small")], toggle)));
      find("small", item).textContent = state;
    }
  }

  async #follow(answer) {
    try {
      const [{ jobs, problem }, before] = [await answer, Object.keys(this.#jobs)];
      const ended = before.some((name) => !(name in jobs));
      this.#jobs = jobs;
      this.#showFilms();
      if (ended) await (problem ? showTrouble(this.#notice, problem) : reload());
    } catch ({ message }) {
      showTrouble(this.#notice, message);
    }
    clearTimeout(this.#timer);
    if (Object.keys(this.#jobs).length) this.#timer = setTimeout(() => this.#follow(ask("jobs")), POLL_MS);
  }
}
