// Learns whether this browser is paired, and asks for the code if a page needs that.

import { ask, pause, send } from "../shared/api.js";
import { submitting } from "../shared/controls.js";
import { element, find } from "../shared/dom.js";
import { moveToHttps } from "./secure.js";
import { dismissToast, showError, toast } from "./toast.js";

const RETRY_MS = 2000;

const FORMS = {
  player: {
    title: "Pair this phone",
    why: "Anyone may watch, but only a paired phone may keep the score. Scan the QR code on the scoreboard, or type the number under it.",
    label: "Pairing code",
    button: "Pair",
    how: ["No screen? Run ", "carromcam pair", " on the scoreboard's computer."],
    leave: ["/", "Just watch the score"],
  },
  manager: {
    title: "For the manager",
    why: "This page is for whoever looks after the table. Open it on the scoreboard's own computer, or type the manager's code.",
    label: "Manager's code",
    button: "Become a manager",
    how: ["That computer shows the code under Set-up, Phones. With no screen, run ", "carromcam pair --manager", "."],
    leave: ["/control", "Keep the score"],
  },
  camera: {
    title: "Use this phone as the camera",
    why: "In the scoreboard's Set-up, choose a phone as the camera. Then scan the QR code there, or type the number under it.",
    label: "Camera's code",
    button: "Use this phone",
    how: [],
    leave: ["/", "Just watch the score"],
  },
};

let known = null;
let secure = null;

/** Resolves to "manager", "player", or null for an onlooker. The page also has it on its root, as `data-role`. */
export function role() {
  known ??= askRole();
  return known;
}

async function askRole() {
  const answer = await ask("/api/pairing").catch(() => null);
  if (!answer) return pause(RETRY_MS).then(askRole);
  const { role: given = null, table } = answer;
  secure = answer.secure;
  if (secure?.known) await moveToHttps(secure); // Its token is sent only there.
  if (table) document.documentElement.dataset.ownTable = table;
  document.documentElement.dataset.role = given ?? "";
  return given;
}

/** Resolves to this browser's role, once that is the `needed` one or more. Until then, a form for the code stands in for the page. */
export async function paired(needed = "player") {
  const { scanned, label } = await takeSecrets(false);
  const byLabel = label && (await send("/api/pairing", { label }).catch(showError));
  if (byLabel) return new Promise(() => location.replace(`/control?table=${byLabel.table}`));
  const enough = (now) => now === "manager" || now === needed;
  let now = await role();
  if (scanned && (!enough(now) || "ownTable" in document.documentElement.dataset))
    now = (await tryCode(scanned)) ?? now;
  const typed = async (code) => {
    const given = await tryCode(code);
    if (given && !enough(given)) toast("That is the players' code: this page needs the manager's.", "trouble");
    return enough(given) && given;
  };
  if (!enough(now)) now = await askForCode(FORMS[needed], typed);
  addEventListener("unpaired", () => location.reload(), { once: true });
  return now;
}

/** Resolves once this browser may send a table's pictures. */
export async function pairedAsCamera() {
  const { scanned } = await takeSecrets(true);
  const pair = (code) => send("/api/camera/pairing", { code }).then(() => true, showError);
  const already = async () => (await ask("/api/camera/pairing")).paired;
  if (!((scanned && (await pair(scanned))) || (await already()))) await askForCode(FORMS.camera, pair);
  dismissToast();
  addEventListener("unpaired", () => location.reload(), { once: true });
}

/** Resolves to the secrets that a QR code put in the address, once the page is on HTTPS if it should be. */
async function takeSecrets(mustBeSecure) {
  addEventListener("hashchange", () => /^#(code|label)=/.test(location.hash) && location.reload());
  await role();
  await moveToHttps(secure, mustBeSecure);
  const secrets = new URLSearchParams(location.hash.slice(1));
  const [scanned, label] = [secrets.get("code"), secrets.get("label")];
  if (scanned || label) history.replaceState(null, "", location.pathname + location.search);
  return { scanned, label };
}

function askAgain() {
  known = null;
  return role();
}

const tryCode = (code) => send("/api/pairing", { code }).then(askAgain, showError);

/** Resolves to what `attempt` gives for the first code that it takes. */
async function askForCode({ title, why, label, button, how, leave }, attempt) {
  const code = element("input.code", {
    id: "code",
    inputMode: "numeric",
    autocomplete: "one-time-code",
    required: true,
    maxLength: 20,
    placeholder: "0000 0000",
  });
  const form = element(
    "form.card",
    element("h1", title),
    element("p.quiet", why),
    element("label", { htmlFor: "code" }, label),
    code,
    element("button.primary", button),
    how.length > 0 && element("p.quiet", how[0], element("code", how[1]), how[2]),
    element("a.button", { href: leave[0] }, leave[1]),
  );
  const [page, gate] = [find("main"), element("main", form)];
  page.replaceWith(gate);
  const now = await new Promise((done) => {
    form.onsubmit = submitting(async () => {
      const given = await attempt(code.value);
      if (given) done(given);
    });
  });
  dismissToast();
  gate.replaceWith(page);
  return now;
}
