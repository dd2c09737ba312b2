// What the dashboard adds to the report of an upload: names, rules, corrections, the history and the films.
import { ask, send } from "/static/api.js";
import { question, setUpForm, strokeForm } from "./forms.js";
import { byId, make } from "./making.js";

const POLL_MS = 1000;

// The page shows itself again when its data arrives.
const reloaded = () => new Promise((done) => {
  const script = make("script", { src: `page/data.js?at=${Date.now()}`, load: done, error: done });
  document.head.append(script);
  script.remove();
});

const button = (words, click, off = false) => make("button", { class: "act", click, disabled: off ? "" : null }, words);

function managersOnly({ in_history: kept, removed, may_change: own }) {
  const deed = own ? "add it to the history" : kept || removed ? "change a match that was added to the history" : "change somebody else's video";
  return make("p", { class: "managers" }, `Only a manager may ${deed}. `, make("a", { href: "/set-up" }, "Become a manager"));
}

export class Editor {
  #watching;
  #number = 0;
  #version = null;
  #keys = new Map();
  #films = {};
  #jobs = {};
  #timer = 0;
  #trouble = make("p", { class: "notice", role: "alert", hidden: "" });

  constructor(watching) {
    this.#watching = watching;
    document.head.append(make("link", { rel: "stylesheet", href: "/report/static/editor.css" }));
    this.#follow(ask("jobs"));
  }

  use({ editing: { rules, films, matches, manager } }, number) {
    const match = matches[number];
    [this.#number, this.#films, this.#version] = [number, films, match.version];
    const correct = (play) => (play && match.may_change ? [make("button", { class: "extra act", click: () => this.#amend(play) }, "Correct")] : []);
    const changes = [
      button("Names and rules", () => setUpForm(match, rules, (choices) => this.#change({ do: "set_up", ...choices }))),
      button("Add a missed stroke here", () => this.#insert()),
      button(`Undo ${match.undo ?? ""}`, () => this.#attempt(() => this.#change({ do: "undo" })), !match.undo),
    ];
    const add = manager && button(match.removed ? "Bring it back to the history" : "Add to the history", () => this.#attempt(() => this.#add()));
    this.#watching.captionExtra = correct;
    byId("tools").hidden = false;
    byId("tools").replaceChildren(...[
      ...(match.may_change ? changes : []),
      match.in_history ? make("a", { class: "act", href: "/club" }, "✓ In the history") : add,
      !manager && managersOnly(match),
      match.missed && this.#missed(match.missed),
      this.#trouble,
    ].filter(Boolean));
    this.#showFilms();
  }

  #missed({ result, changes }) {
    const address = `matches/${this.#number}/missed`;
    const drop = async () => (await question("Forget these changes?", "The match stays as the history has it.", { yes: "Forget them" }))
      && send(address, {}, "DELETE").then(reloaded);
    return make("section", { class: "missed", "aria-label": "Changes that never reached the history" },
      make("p", {}, make("b", {}, "Some changes on this page never reached the history. "), `With them it was ${result}.`),
      make("div", { class: "offers" }, changes.map(({ id, words }) => button(words, () => this.#attempt(() => this.#change({ do: "missed", play: id }))))),
      make("div", { class: "offers" },
        make("a", { class: "act apart", href: `${address}.txt`, download: "missed.txt" }, "That version as text"),
        make("button", { class: "act apart", click: () => this.#attempt(drop) }, "Forget them")));
  }

  async #add(choice = {}) {
    const { same_game: same } = await send(`matches/${this.#number}/history`, choice);
    if (!same) return reloaded();
    const when = new Date(same.started_s * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const link = make("a", { href: `/report/matches/${same.id}/`, target: "_blank" }, `the match of ${when}`);
    const answer = await question("The history has this game already", ["Its strokes are those of ", link, ` (${same.words}).`],
      { anyway: "It is another game: add it", instead: "Count this one instead" }, "Leave it out");
    return answer && this.#add(answer === "anyway" ? { anyway: true } : { instead_of: same.id });
  }

  #amend(play) {
    this.#watching.pause();
    strokeForm(play.number ? `Stroke ${play.number}` : "This call", play,
      (line) => this.#change({ do: "amend", play: play.id, line }),
      () => this.#change({ do: "delete", play: play.id }));
  }

  #insert() {
    this.#watching.pause();
    const time = this.#watching.time;
    strokeForm("A missed stroke", { line: "-", number: true, alternatives: [] }, (line) => this.#change({ do: "insert", time_s: time, line }));
  }

  // Resolves to whether it was made. It keeps its key until then, so a Save whose answer was lost counts once.
  async #change(correction) {
    const name = JSON.stringify([this.#number, correction]);
    if (!this.#keys.has(name)) this.#keys.set(name, crypto.getRandomValues(new Uint32Array(4)).join("-"));
    const body = { ...correction, key: this.#keys.get(name), after: this.#version };
    const save = (more) => send(`matches/${this.#number}`, { ...body, ...more }).catch(async (error) => {
      if (!error.lost) await reloaded(); // Somebody else may have changed the match, or who may.
      throw error;
    });
    const preview = async (choices) => (await save({ ...choices, preview: true })).consequences;
    const { result, turns } = await preview();
    const choice = turns && (await question("Who played the later strokes?", turns, { keep: "Keep them with who played them", follow: "Let them follow the turn" }));
    if (turns && !choice) return false;
    const choices = { keep_players: choice === "keep" };
    const words = choices.keep_players ? (await preview(choices)).result : result;
    if (words && !(await question("Change the result?", words, { yes: "Change the result" }))) return false;
    await save(choices);
    this.#keys.delete(name);
    await reloaded();
    return true;
  }

  async #attempt(act) {
    this.#trouble.hidden = true;
    byId("tools").inert = true;
    await act().catch(({ message }) => this.#say(message));
    byId("tools").inert = false;
  }

  #say(words) {
    Object.assign(this.#trouble, { textContent: words, hidden: false }).scrollIntoView({ block: "nearest" });
  }

  #showFilms() {
    for (const [name, words] of Object.entries(this.#films)) {
      const job = this.#jobs[name];
      const state = job ? `${job.begun ? `Making it: ${Math.floor((job.share ?? 0) * 100)}%` : "Waiting its turn"}. Tap to cancel` : "Tap to make it";
      const click = () => this.#follow(this.#jobs[name] ? send("jobs", {}, "DELETE") : send(`jobs/${name}`));
      const item = byId(name) ?? byId("downloads").appendChild(make("li", { id: name }, make("button", { click }, words, make("small"))));
      item.querySelector("small").textContent = state;
    }
  }

  async #follow(answer) {
    try {
      const [{ jobs, problem }, before] = [await answer, Object.keys(this.#jobs)];
      const ended = before.some((name) => !(name in jobs));
      this.#jobs = jobs;
      this.#showFilms();
      if (ended) await (problem ? this.#say(problem) : reloaded());
    } catch ({ message }) {
      this.#say(message);
    }
    clearTimeout(this.#timer);
    if (Object.keys(this.#jobs).length) this.#timer = setTimeout(() => this.#follow(ask("jobs")), POLL_MS);
  }
}
