// Drills: choosing one, and the control page while one is played.

import { ask } from "../shared/api.js";
import { drawBoard, drillMarks } from "../shared/board.js";
import { button, enabled } from "../shared/controls.js";
import { element, shape } from "../shared/dom.js";
import { atTable } from "../shared/screen.js";
import { practiceSides } from "../shared/words.js";
import { change } from "./changes.js";
import { nameBoxes } from "./names.js";
import { scoreCard } from "./score-card.js";
import { changeAndClose, sheet } from "./sheet.js";
import { showError } from "./toast.js";

function drawn(drill, label = "Where the coins go") {
  const board = drawBoard(shape("svg.drill", { role: "img", "aria-label": label }), null);
  board.append(...drillMarks(drill).flat());
  return board;
}

/** Starts a drill from another page, and goes to the table's. It asks first if a match is being played there. */
export async function startDrill(body) {
  const { under_way: underWay } = (await ask("/api/view?parts=control")).control;
  const go = () =>
    change("/api/practice", { do: "drill", ...body }).then((made) => made && location.assign(atTable("/control")));
  if (!underWay) return go();
  sheet(
    "Pause the match in play?",
    element("p", `${underWay}. It waits until the drill is ended.`),
    button("Start the drill", go),
  );
}

export function chooseDrill(player = "") {
  Promise.all([ask("/api/drills"), ask("/api/club")]).then(([{ drills }, club]) => {
    const names = nameBoxes([player], club.players, ["Your name, to keep your rounds"]);
    const choice = (drill, n) =>
      button([drawn(drill, "Its coins"), `${n + 1}. ${drill.title}`], () =>
        changeAndClose("/api/practice", { do: "drill", drill: drill.name, player: names.players()[0] }),
      );
    const about = "The TV shows where the coins go, and the camera counts ten attempts. The easiest is first.";
    sheet("Drills", element("p", about), names, element("div.grid.three.picks", drills.map(choice)));
  }, showError);
}

export function drillCards({ practice, camera, last, heading }, control) {
  const { player, left, drill } = practice;
  const act = (body) => () => change("/api/practice", { ...body, after: control.version });
  const [own, attempts] = practiceSides(practice);
  return {
    score: scoreCard(
      [heading[heading.length - 1], camera.words],
      [{ ...own, status: player && "Attempts made" }, attempts],
    ),
    pad: left > 0 && [
      element("h2", camera.status === "watching" ? "If the camera misses one" : "Did it go down?"),
      element("div.grid", button("Made", act({ do: "attempt", made: true })), button("Missed", act({ do: "attempt" }))),
    ],
    last: [
      element("h2", last.title),
      element("p.ruling", last.ruling),
      left > 0 && drawn(drill),
      enabled(button("Undo", act({ do: "undo" })), control.can_undo),
    ],
    more: [
      button("New round", act({ do: "drill", player }), left ? "" : "primary"),
      button("Another drill", () => chooseDrill(player)),
      button("End practice", act({ do: "stop" })),
    ],
  };
}
