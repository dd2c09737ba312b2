// The TV view: places the server's words on the page.

import { disc, element, fill, find, write } from "../shared/dom.js";
import { fittedName } from "../shared/fitted-name.js";
import { stayAwake } from "../shared/screen.js";
import { follow } from "../shared/updates.js";
import { counted, queueInWords } from "../shared/words.js";
import { call } from "./caller.js";
import { holdShotClock, showClocks } from "./clocks.js";
import { fitWords } from "./fit.js";
import { fit } from "./fit-box.js";
import { showInvitation } from "./invitation.js";
import { showMoment } from "./moment.js";
import { showBoards, showSides } from "./sides.js";
import { showBed, showDrill, showSeats, showStroke } from "./stage/bed.js";
import { showFeed, showLobby } from "./stage/panels.js";
import { showPicture } from "./stage/picture.js";
import { offerViews, onViewChange } from "./stage/view.js";
import { offerReplay, offerWall, replay } from "./tools.js";

const VIEW_PARTS = { drawing: ["table"], camera: ["picture"], both: ["table", "picture"] };
const PICTURED = ["looking", "watching", "ended"];
const QUEEN_FIT = 0.75; // Names that need smaller letters than this give way to their colour.

const shown = { scoreboard: null, club: { ladder: [], results: [], bests: [] } };
const items = (texts) => texts.map((text) => element("li", text));

function showHeader({ heading, camera, sensors, recording, troubles }) {
  fill(find("#heading"), items(heading));
  write(find("#camera"), camera.words);
  for (const id of ["no-bed", "no-picture"])
    fill(find(`#${id}`), element("b", camera.words), element("span", camera.detail));
  document.body.dataset.camera = camera.status;
  write(find("#sensors"), sensors?.words);
  find("#sensors").classList.toggle("unwell", sensors?.well === false);
  find("#recording").hidden = !recording;
  fill(find("#troubles"), items(troubles));
}

function showQueen({ queen, sides }) {
  find("#queen").hidden = !queen;
  find("#queen").className = queen?.status ?? "";
  write(find("#queen b"), queen?.words);
  const colour = queen?.covered_by && sides["AB".indexOf(queen.covered_by)].colour;
  if (colour && fit(find("#queen .fits")) < QUEEN_FIT) write(find("#queen b"), `Covered by ${colour}`);
}

function showLast({ title, by, call, sequel, put_back: putBack, returns, awaited, stroke, doubt }) {
  fill(find("#title"), fittedName(by ? `${title} · ${by}` : title));
  write(find("#call"), call);
  write(find("#sequel"), sequel);
  fill(
    find("#put-back"),
    putBack.map((text, n) => element("li", disc(returns[n].kind), text)),
  ).classList.toggle("awaited", awaited);
  write(find("#doubt span"), doubt);
  find("#doubt").hidden = doubt === null;
  find("#last").classList.toggle("doubtful", doubt !== null);
  const dropped = counted(stroke?.pocketed ?? []).map(({ kind, words }) => element("li", disc(kind), words));
  fill(
    find("#pocketed"),
    dropped,
    stroke?.marks.map((mark) => element("li.mark", mark)),
  );
}

// The board gives way to the club between matches, and to a list of strokes where no camera can draw it.
function showStage({ scoreboard, club }) {
  const { phase, camera, paused, latest } = scoreboard;
  const drilling = Boolean(scoreboard.practice?.drill); // Its rings are on the drawing, even with no camera.
  const byHand = camera.status === "none" && !drilling;
  const { view, peeking } = offerViews(!byHand && !drilling);
  const between = !peeking && (phase === "over" || (phase === "waiting" && club.results.length > 0));
  const stage = between || (byHand && phase !== "playing") ? "lobby" : byHand ? "feed" : "table";
  const showing = stage === "table" ? VIEW_PARTS[view] : [stage];
  for (const id of ["table", "picture", "feed", "lobby"]) find(`#${id}`).hidden = !showing.includes(id);
  document.body.dataset.view = stage === "table" ? view : stage;
  showPicture(showing.includes("picture") && !paused && PICTURED.includes(camera.status));
  find("#paused").hidden = !paused;
  showSeats(scoreboard.seats); // They are measured, so the board must be showing.
  showFeed(latest);
  showLobby(club, phase === "practice");
}

function showScoreboard(scoreboard) {
  const { last, phase } = scoreboard;
  shown.scoreboard = scoreboard;
  find("main").hidden = false;
  document.body.dataset.phase = phase;
  showHeader(scoreboard);
  showSides(scoreboard);
  find("#standing").hidden = phase === "practice";
  showBoards(scoreboard);
  showQueen(scoreboard);
  showLast(last);
  fill(find("#revisions"), items(scoreboard.revisions));
  fill(find("#warnings"), items(scoreboard.warnings));
  find("#stage").classList.toggle("with-notices", find("#notices li") !== null);
  showInvitation(scoreboard);
  showClocks(scoreboard.clocks);
  showStroke(last);
  showDrill(scoreboard.practice?.drill);
  offerReplay(last.paths.length > 0);
  showStage(shown);
  showMoment(scoreboard.moment);
  fitWords();
  call(scoreboard);
}

function restage() {
  if (!shown.scoreboard) return;
  showQueen(shown.scoreboard);
  showStage(shown);
  fitWords();
}

function showStale(stale) {
  find("#stale").hidden = !stale;
  document.body.classList.toggle("stale", stale);
}

const show = {
  scoreboard: showScoreboard,
  bed(bed) {
    showBed(bed);
    holdShotClock(bed?.moving ?? false);
  },
  club(club) {
    shown.club = club;
    restage();
  },
  news({ queue, tables }) {
    offerWall(tables.length > 1);
    fill(find("#queue"), items([queueInWords(queue)].filter(Boolean)));
    find("#stage").classList.toggle("with-notices", find("#notices li") !== null);
    restage();
  },
};
addEventListener("resize", restage);
document.fonts.addEventListener("loadingdone", restage);
onViewChange(restage);
follow(show, showStale, (cue) => cue === "replay" && replay());
stayAwake();
