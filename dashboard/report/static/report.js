// The report's page. Its data comes as an event from page/data.js, and again whenever the match is corrected.
import { showChart } from "./chart.js";
import { showFigures, showScoreline } from "./figures.js";
import { byId, make } from "./making.js";
import { Watching } from "./watching.js";

const watching = new Watching();
let [report, matchNumber, editor] = [null, 0, null];

// What lies under the pictures is drawn only when somebody scrolls to it, so that a long match opens quickly.
const BELOW = new Map([
  [byId("figures"), showFigures],
  [byId("course"), (match) => showChart(match, (play) => watching.choose(play))],
]);
const onScroll = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) drawBelow(target);
}, { rootMargin: "0px 0px -24px" }); // A panel's blank edge is often just in view.

function drawBelow(section) {
  onScroll.unobserve(section);
  if (report) BELOW.get(section)(report.matches[matchNumber]);
}

function showMatch(number, inPlace) {
  matchNumber = number;
  const match = report.matches[number];
  const tabs = report.matches.map((_, index) =>
    make("button", { "aria-pressed": index === number, click: () => showMatch(index, false) }, `Match ${index + 1}`));
  byId("matches").replaceChildren(...(tabs.length > 1 ? tabs : []));
  byId("downloads").replaceChildren(...match.downloads.map(([name, words]) =>
    make("li", {}, make("a", { href: name, download: name.endsWith(".html") ? null : name }, words, make("small", {}, name)))));
  editor?.use(report, number);
  showScoreline(match);
  watching.use(match, inPlace, number === 0);
  for (const section of BELOW.keys()) onScroll.observe(section);
}

addEventListener("report", async ({ detail }) => {
  const again = report !== null;
  report = detail;
  if (report.editor) editor ??= new (await import(report.editor)).Editor(watching);
  if (report.home) byId("home").href = report.home;
  document.title = `${report.title} · carromcam`;
  byId("title").textContent = report.title;
  Object.assign(byId("warning"), { textContent: report.warning, hidden: !report.warning });
  document.querySelector("main").hidden = false;
  const asked = new URLSearchParams(location.search).get("match") - 1;
  showMatch(!again && asked in report.matches ? asked : matchNumber, again);
});

addEventListener("load", () => {
  if (report) return;
  byId("unloaded").hidden = false;
  if (location.protocol === "file:") byId("unloaded").append("A file of this report is missing: copy its whole folder.");
  else byId("unloaded").append("Only a paired device may see this. ", make("a", { href: "/report/" }, "Pair this one"));
});

addEventListener("resize", () => onScroll.observe(byId("course")));
addEventListener("beforeprint", () => [...BELOW.keys()].forEach(drawBelow));
