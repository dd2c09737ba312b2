// The set-up page's phones: letting them onto the scoreboard, pairing them, and unpairing them.

import { ask, send } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element, find } from "../../shared/dom.js";
import { day } from "../../shared/words.js";
import { invitation } from "../equipment.js";
import { confirmFirst, listRow } from "../parts.js";
import { redraw } from "../polling.js";
import { closeSheet, sheet } from "../sheet.js";
import { showError } from "../toast.js";

const ROLES = { player: "Player", manager: "Manager", camera: "Camera", stream: "Stream" };

const inviteManager = () =>
  send("/api/pairing/manager").then(
    (invited) =>
      sheet(
        "A manager's phone",
        element("p", "A manager may change everything, so show this to nobody else."),
        invitation(invited, "the manager's phone"),
      ),
    showError,
  );

export async function showPhones(changed) {
  const [{ phones }, invited] = await Promise.all([ask("/api/phones"), ask("/api/pairing")]);
  const revoke = (path) => () => send(path, {}, "DELETE").then(changed, showError);
  const network = (on) => send("/api/computer/network", { on }, "PUT").then(closeSheet).then(changed, showError);
  const why =
    "Every phone and TV loses the scoreboard, a camera's phone too. Only its own computer can turn them on again.";
  const turnOff = () => confirmFirst("Turn off phones and TVs?", why, "Turn them off", () => network(false));
  const phone = ({ id, label, paired_s: since, role, yours }) =>
    listRow(
      yours ? `${label} (this one)` : label,
      `${ROLES[role]}, paired ${day(since)}`,
      button("Unpair", revoke(`/api/phones/${id}`)),
    );
  redraw(find("#phones"), [phones, invited.qr], () => [
    element(
      "div.spread",
      element("h2", "Phones and TVs"),
      invited.qr ? button("Turn off", turnOff) : button("Turn on", () => network(true), "primary"),
    ),
    invited.qr
      ? [invitation(invited, "a player's phone"), button("Pair a manager's phone", inviteManager)]
      : element("p", "Only this computer can reach the scoreboard. Turned on, anyone on its network can watch."),
    phones.length > 0 && element("ul", phones.map(phone)),
    phones.length > 1 && button("Unpair them all", revoke("/api/phones"), "danger"),
  ]);
}
