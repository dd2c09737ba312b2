// Learns whether this browser is paired, and asks for the code if a page needs that.

import { ask, pause, send } from "../shared/api.js";
import { submitting } from "../shared/controls.js";
import { element, find } from "../shared/dom.js";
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
    how: [
      "For the code, run ",
      "carromcam pair --manager",
      " on the scoreboard's computer. It is not the one on the TV.",
    ],
    leave: ["/control", "Keep the score"],
  },
};

let known = null;

/** Resolves to "manager", "player", or null for an onlooker. The page also has it on its root, as `data-role`. */
export function role() {
  known ??= askRole();
  return known;
}

async function askRole() {
  const answer = await ask("/api/pairing").catch(() => null);
  if (!answer) return pause(RETRY_MS).then(askRole);
  const { role: given = null, table } = answer;
  if (table) document.documentElement.dataset.ownTable = table;
  document.documentElement.dataset.role = given ?? "";
  return given;
}

/** Resolves to this browser's role, once that is the `needed` one or more. Until then, a form for the code stands in for the page. */
export async function paired(needed = "player") {
  const secrets = new URLSearchParams(location.hash.slice(1));
  const [scanned, label] = [secrets.get("code"), secrets.get("label")];
  addEventListener("hashchange", () => /^#(code|label)=/.test(location.hash) && location.reload());
  if (scanned || label) history.replaceState(null, "", location.pathname + location.search);
  const byLabel = label && (await send("/api/pairing", { label }).catch(showError));
  if (byLabel) return new Promise(() => location.replace(`/control?table=${byLabel.table}`));
  const enough = (now) => now === "manager" || now === needed;
  let now = await role();
  if (scanned && (!enough(now) || "ownTable" in document.documentElement.dataset))
    now = (await tryCode(scanned)) ?? now;
  if (!enough(now)) now = await askForCode(FORMS[needed], enough);
  addEventListener("unpaired", () => location.reload(), { once: true });
  return now;
}

function askAgain() {
  known = null;
  return role();
}

const tryCode = (code) => send("/api/pairing", { code }).then(askAgain, showError);

async function askForCode({ title, why, label, button, how, leave }, enough) {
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
    element("p.quiet", how[0], element("code", how[1]), how[2]),
    element("a.button", { href: leave[0] }, leave[1]),
  );
  const [page, gate] = [find("main"), element("main", form)];
  page.replaceWith(gate);
  const now = await new Promise((done) => {
    form.onsubmit = submitting(async () => {
      const given = await tryCode(code.value);
      if (enough(given)) done(given);
      else if (given) toast("That is the players' code: this page needs the manager's.", "trouble");
    });
  });
  dismissToast();
  gate.replaceWith(page);
  return now;
}
