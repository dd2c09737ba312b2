// The QR code that leads to the control page. It is up between matches, whenever a call needs a person, and on request.

import { ask } from "../shared/api.js";
import { find, write } from "../shared/dom.js";
import { inHall } from "../shared/screen.js";
import { fitWords } from "./fit.js";
import { setPaired } from "./stage/view.js";

const REFRESH_MS = 15000; // The code changes every few minutes, and when a phone is unpaired.

const [card, button] = [find("#invitation"), find("#invite")];
let invitation = null;
let reason = null;
let asked = false;

function draw() {
  const phones = Boolean(invitation?.qr);
  card.hidden = !invitation || !(reason || asked);
  find("#last").classList.toggle("inviting", !card.hidden);
  card.classList.toggle("asked", asked);
  card.classList.toggle("plain", !phones);
  write(find("b", card), phones ? `Scan to ${reason ?? "keep score"}` : `Click to ${reason ?? "keep score"}`);
  find("img", card).hidden = !phones;
  if (phones) find("img", card).setAttribute("src", invitation.qr);
  write(find("span", card), phones ? invitation.code : "Turn on phones in Set\u2011up");
}

async function refresh() {
  if (document.body.classList.contains("stale")) return;
  invitation = await ask("/api/pairing").catch(() => invitation);
  setPaired(invitation?.paired === true);
  draw();
  fitWords();
}

export function showInvitation({ phase, last }) {
  reason = last.doubt ? "settle it" : phase === "waiting" || phase === "over" ? "play" : null;
  draw();
}

button.onclick = () => {
  asked = !asked;
  button.setAttribute("aria-pressed", String(asked));
  refresh();
};
if (!inHall) {
  refresh();
  setInterval(refresh, REFRESH_MS);
}
