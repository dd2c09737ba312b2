// The set-up page: the camera, the sensors and the phones. The server remembers each change at once.

import { ask, send } from "../../shared/api.js";
import { button, submitting } from "../../shared/controls.js";
import { element, fill, find, write } from "../../shared/dom.js";
import { atTable } from "../../shared/screen.js";
import { follow } from "../../shared/updates.js";
import { day } from "../../shared/words.js";
import { showNavigation } from "../navigation.js";
import { paired } from "../pairing.js";
import { offerTables } from "../tables.js";
import { showError } from "../toast.js";
import { showHouseRules } from "./house-rules.js";
import { showBoard } from "./pockets.js";
import { showTables } from "./tables.js";

const PICTURE_MS = 500;
const LISTS_MS = 4000;
const ROLES = { player: "Player", manager: "Manager" };

const drawn = {};
const firstCounts = {};
const put = (what, body) => send(`/api/equipment/${what}`, body, "PUT").then(showEquipment);

/** Redraws a part only when its data has changed, or a button could be replaced under a finger. */
function redraw(id, from, content) {
  if (drawn[id] !== JSON.stringify(from)) fill(find(`#${id}`), content());
  drawn[id] = JSON.stringify(from);
}

function beamBox({ number, count, state, pocket, set_aside: setAside }) {
  firstCounts[number] ??= count;
  const drops = count - firstCounts[number];
  const words = setAside ?? { blocked: "Blocked: clear the pocket", unknown: "Not answering" }[state];
  return element(
    `li.${words ? "unwell" : drops ? "passed" : ""}`,
    element("b", `Beam ${number + 1}`),
    element("small", pocket ? `${pocket.replace("-", " ")} pocket` : "pocket not learnt yet"),
    words ?? (drops ? `✓ Felt ${drops}` : "Drop a coin in to test it"),
  );
}

function showEquipment(equipment) {
  const { camera, health_text: health, sensors_on: on, sensors_text: sensors, beams } = equipment;
  write(find("#camera-now"), camera ? `Using ${camera}. ${health}` : health);
  write(find("#sensors-now"), sensors);
  write(find("#use-sensors"), on ? "Turn off" : "Turn on");
  find("#use-sensors").onclick = () => put("sensors", { on: !on }).catch(showError);
  redraw("beams", beams, () => beams.map(beamBox));
  return equipment;
}

async function showCameras() {
  const { cameras } = await ask("/api/equipment/cameras");
  const choice = ({ name, label }) =>
    button(name === null ? label : `Use ${label}`, () => put("camera", { camera: name }).catch(showError));
  redraw("cameras", cameras, () => [...cameras, { name: null, label: "Use no camera" }].map(choice));
}

async function showPhones() {
  const [{ phones }, { qr, code, address }] = await Promise.all([ask("/api/phones"), ask("/api/pairing")]);
  const revoke = (path) => () => send(path, {}, "DELETE").then(showPhones).catch(showError);
  const phone = ({ id, label, paired_s: since, role, yours }) =>
    element(
      "div.spread",
      element(
        "p",
        yours ? `${label} (this one)` : label,
        element("br"),
        element("small", `${ROLES[role]}, paired ${day(since)}`),
      ),
      button("Unpair", revoke(`/api/phones/${id}`)),
    );
  redraw("phones", [phones, qr], () => [
    element("h2", "Phones"),
    !qr &&
      element(
        "p",
        "Only this computer can reach the scoreboard. To use phones, start it with ",
        element("code", "carromcam live --lan"),
        ".",
      ),
    code && [
      element("img.qr", { src: qr, alt: "QR code that pairs a player's phone" }),
      element("p.pairing-code", code),
      element("p.quiet", `Players scan this on the same Wi-Fi, or open ${address} and type the number.`),
    ],
    qr &&
      element(
        "p.quiet",
        "For a manager's phone, run ",
        element("code", "carromcam pair --manager"),
        " on the scoreboard's computer.",
      ),
    phones.map(phone),
    phones.length > 1 && button("Unpair them all", revoke("/api/phones"), "danger"),
  ]);
}

async function keepUp(show, everyMs) {
  if (!document.hidden) await show().catch((error) => error.lost && write(find("#camera-now"), error.message));
  setTimeout(keepUp, everyMs, show, everyMs);
}

showNavigation();
paired("manager").then(async () => {
  /** @type {[HTMLAnchorElement, HTMLFormElement, HTMLInputElement]} */
  const [overlay, form, url] = [find("#overlay"), find("#address"), find("#url")];
  for (const link of [overlay, find("#tv")]) link.setAttribute("href", atTable(link.getAttribute("href")));
  overlay.textContent = overlay.href;
  const news = (now) => [offerTables(now.tables), showTables(now)];
  follow({ news }, () => {}); // The camera's card says when the scoreboard is lost.
  form.onsubmit = submitting(() => put("camera", { camera: url.value.trim() }).then(() => form.reset(), showError));
  keepUp(() => ask("/api/equipment").then(showEquipment).then(showBoard), PICTURE_MS);
  keepUp(() => Promise.all([showCameras(), showPhones()]), LISTS_MS);
  await showHouseRules().catch(showError);
  find("main").hidden = false;
});
