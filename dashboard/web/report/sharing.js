// Shares one stroke: a link that opens at it, and its clip.

import { button, field, showDialog } from "../shared/controls.js";
import { element } from "../shared/dom.js";

const ON_DISK = location.protocol === "file:";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Resolves to where another device finds this server. Watching needs no HTTPS, and so no warning. */
async function origin() {
  const { address } = await fetch("/api/pairing")
    .then((answer) => answer.json())
    .catch(() => ({}));
  const isOurPort = address && new URL(address).port === location.port;
  return isOurPort ? new URL(address).origin : location.origin;
}

function whoCanOpen(page, sharedAt) {
  if (ON_DISK) return "A link, for this computer";
  if (LOOPBACK.test(new URL(page).hostname))
    return "This link works only on this computer, until a manager turns on Phones and TVs under Set-up.";
  return sharedAt
    ? "Anyone on this network can open it. Only paired devices get the camera's picture."
    : "Only paired devices can open it, until the match is in the history.";
}

/** `sharedAt` is where anybody may see this match, if it is in the history. */
export async function share(play, matchNumber, sharedAt) {
  const query = new URLSearchParams({
    ...(matchNumber && !sharedAt ? { match: matchNumber + 1 } : {}),
    stroke: play.id,
  });
  const page = ON_DISK ? location.href.split(/[?#]/)[0] : (await origin()) + (sharedAt ?? location.pathname);
  const link = element("input", { value: `${page}?${query}`, readOnly: true, onfocus: () => link.select() });
  const copy = button("Copy the link", () => {
    link.select();
    if (document.execCommand("copy")) copy.textContent = "Copied"; // The newer way needs HTTPS.
  });
  const clip = `stroke-${play.id}.mp4`;
  const command = `carromcam clip FOLDER ${play.number}${matchNumber ? ` --match ${matchNumber + 1}` : ""}`;
  const dialog = showDialog(
    "sharing",
    "Share this stroke",
    element(
      "div.stack",
      element("h2", `Share stroke ${play.number}`),
      !ON_DISK &&
        play.trails.length > 0 &&
        element("video", { src: clip, controls: true, autoplay: true, muted: true, loop: true, playsInline: true }),
      field(whoCanOpen(page, sharedAt), link),
      ON_DISK && element("p", "For a short video of it, run ", element("code", command), " with this report's folder."),
      element(
        "div.row",
        copy,
        !ON_DISK &&
          play.trails.length > 0 &&
          element("a.button", { href: clip, download: `carrom-stroke-${play.number}.mp4` }, "Save the video"),
        button("Close", () => dialog.close()),
      ),
    ),
  );
}
