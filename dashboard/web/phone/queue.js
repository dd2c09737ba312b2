// A pub's queue on the control page: who is waiting, joining and leaving it, and stepping down.

import { ask, send } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { element, fill, find } from "../shared/dom.js";
import { nameBoxes } from "./names.js";
import { form, listRow, rowButton } from "./parts.js";
import { closeSheet, sheet } from "./sheet.js";
import { showError } from "./toast.js";

async function join(doubles) {
  const { players } = await ask("/api/club");
  const names = nameBoxes([], players, doubles ? ["Your name", "Your partner"] : ["Your name"]);
  const submit = () => send("/api/queue", { names: names.players() }).then(closeSheet, showError);
  sheet("Join the queue", form(names, "Join", submit));
}

let asking = 0;

/** `view` is the table as this phone shows it. */
export async function showQueue({ on }, view) {
  asking += 1;
  const [mine, holder] = [asking, find("#queue")];
  const answers = on && (await Promise.all([ask("/api/queue"), ask("/api/tables/mine").catch(() => ({}))]));
  if (mine !== asking) return;
  holder.hidden = !answers;
  if (!answers) return;
  const [{ doubles, waiting, staying, called, may_take_off: own }, { number }] = answers;
  const stepDown = (side) => () => send("/api/queue/step_down", { side, after: view.control.version }).catch(showError);
  const leave = (id) => () => send(`/api/queue/${id}`, {}, "DELETE").catch(showError);
  const stays = ({ name, side }) => listRow(name, "Stays on", rowButton("Step down", name, stepDown(side)));
  const comes = ({ name }, n) => listRow(name, "Called to play", rowButton("Not here", name, stepDown("AB"[n])));
  const waits = ({ id, name }, n) =>
    listRow(name, n ? `${n} ahead` : "Next", own.includes(id) && rowButton("Leave", name, leave(id)));
  fill(
    holder,
    element("h2", "Winner stays on"),
    element(
      "ol",
      staying.filter(({ table }) => table === number).map(stays),
      called.includes(number) && view.scoreboard.sides.map(comes),
      waiting.map(waits),
    ),
    button("Join the queue", () => join(doubles).catch(showError), "primary"),
  );
}
