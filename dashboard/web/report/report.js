// The report's page. Its data comes as an event from page/data.js, and again whenever the match is corrected.

import { element, fill, find, write } from "../shared/dom.js";
import { showChart } from "./chart.js";
import { Editing } from "./editing.js";
import { showFigures, showScoreline } from "./figures.js";
import { share } from "./sharing.js";
import { Viewer } from "./viewer.js";

const viewer = new Viewer();
let [report, matchNumber, editing] = [null, 0, null];

// What lies under the pictures is drawn only when somebody scrolls to it, so that a long match opens quickly.
/** @type {Map<Element, (match: any) => void>} */
const BELOW = new Map([
  [find("#figures"), (match) => showFigures(match)],
  [find("#course"), (match) => showChart(match, (play) => viewer.choose(play))],
]);
const onScroll = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) drawBelow(target);
  },
  { rootMargin: "0px 0px -24px" },
); // A panel's blank edge is often just in view.

function drawBelow(section) {
  onScroll.unobserve(section);
  if (report) BELOW.get(section)(report.matches[matchNumber]);
}

function showMatch(number, inPlace) {
  matchNumber = number;
  const match = report.matches[number];
  const tabs = report.matches.map((_, index) =>
    element(
      "button",
      { "aria-pressed": index === number, onclick: () => showMatch(index, false) },
      `Match ${index + 1}`,
    ),
  );
  fill(find("#matches"), tabs.length > 1 && tabs);
  fill(
    find("#downloads"),
    match.downloads.map(([name, words]) =>
      element(
        "li",
        element(
          "a",
          name.endsWith(".html") ? { href: name } : { href: name, download: name },
          words,
          element("small", name),
        ),
      ),
    ),
  );
  editing?.use(report.editing, number);
  showScoreline(match);
  viewer.use(match, inPlace, number === 0);
  for (const section of BELOW.keys()) onScroll.observe(section);
}

function openAt(id) {
  const play = report.matches[matchNumber].plays.find((each) => each.id === id);
  if (!play) return write(find("#warning"), "That stroke has been taken out of the match.");
  document.body.classList.add("one-stroke");
  viewer.open(play);
}

viewer.share = (play) => {
  viewer.pause();
  share(play, matchNumber, report.shared_at?.[matchNumber]);
};

addEventListener("report", (/** @type {CustomEvent} */ { detail }) => {
  const again = report !== null;
  report = detail;
  if (report.editing) editing ??= new Editing(viewer);
  if (report.home) find("#home").setAttribute("href", report.home);
  document.title = `${report.title} · carromcam`;
  find("#title").textContent = report.title;
  write(find("#warning"), report.warning);
  find("main").hidden = false;
  const asked = new URLSearchParams(again ? "" : location.search);
  const number = Number(asked.get("match")) - 1;
  showMatch(number in report.matches ? number : matchNumber, again);
  if (asked.has("stroke")) openAt(asked.get("stroke"));
});

addEventListener("load", async () => {
  if (report) return;
  find("#unloaded").hidden = false;
  if (location.protocol === "file:")
    find("#unloaded").append("A file of this report is missing: copy its whole folder.");
  else {
    const answer = await fetch("page/data.js").catch(() => null);
    const why = (await answer?.json().catch(() => null))?.error ?? "The report did not load: try again.";
    const [words, link] =
      answer?.status === 401 ? ["Only a paired device may see this.", "Pair this one"] : [why, "All videos"];
    find("#unloaded").append(`${words} `, element("a", { href: "/replay/" }, link));
  }
});

addEventListener("resize", () => onScroll.observe(find("#course")));
addEventListener("beforeprint", () => [...BELOW.keys()].forEach(drawBelow));
