// The set-up page's broadcast: the overlay's address, the logo, and the camera's picture as a stream.

import { pictureIn, send } from "../../shared/api.js";
import { button, field } from "../../shared/controls.js";
import { element, fill, find } from "../../shared/dom.js";
import { OVERLAY_PARTS } from "../../shared/overlay-parts.js";
import { atTable } from "../../shared/screen.js";
import { sheet } from "../sheet.js";
import { showError, toast } from "../toast.js";

// OBS cannot be told to put up with the scoreboard's own certificate, so it gets plain HTTP where the port is ours.
const forObs = (path) => new URL(path, location.port ? `http://${location.host}` : location.href).href;

// The server knows a picture only by its first bytes, so a damaged one would replace a good logo with nothing.
async function keepLogo(file) {
  if (!(await pictureIn(new Response(file)).catch(() => null)))
    throw new Error("That picture cannot be opened: save the logo again as PNG, JPEG or WebP.");
  await send("/api/logo", file, "PUT");
}
const toCopy = (words, value) =>
  field(words, element("input", { value, readOnly: true, onfocus: ({ target }) => target.select() }));

function showStream({ key }) {
  sheet(
    "The picture from above",
    element("p", "In OBS, add one as a media source, or as a browser source of 720 by 720."),
    toCopy("With the last stroke's paths", forObs(`/api/overhead.mjpg?key=${key}&paths=1`)),
    toCopy("Plain", forObs(`/api/overhead.mjpg?key=${key}`)),
    element(
      "p.quiet",
      "Whoever has these can watch the board. They are shown only now, and any earlier ones have stopped. Unpair them under Phones and TVs.",
    ),
  );
}

export function showBroadcast() {
  const [link, title] = [
    element("a", { id: "overlay" }),
    element("input", { maxLength: 100, placeholder: "The tournament's own" }),
  ];
  const parts = Object.entries(OVERLAY_PARTS).map(([name, { words, usually }]) => ({
    name,
    words,
    usually,
    box: element("input", { type: "checkbox", checked: usually }),
  }));
  const showAddress = () => {
    const query = new URLSearchParams(
      parts
        .filter(({ box, usually }) => box.checked !== usually)
        .map(({ name, box }) => [name, box.checked ? "1" : "0"]),
    );
    if (title.value.trim() && !query.has("title")) query.set("title", title.value.trim());
    link.href = link.textContent = forObs(atTable(`/overlay${String(query) && `?${query}`}`));
  };
  const chooser = element("input", { type: "file", accept: "image/png,image/jpeg,image/webp", hidden: true });
  chooser.onchange = () => {
    const file = chooser.files[0];
    chooser.value = "";
    if (file) keepLogo(file).then(() => toast("The logo is saved."), showError);
  };
  showAddress();
  fill(
    find("#broadcast"),
    element("h2", "Broadcast"),
    element("p", "In OBS, add ", link, " as a browser source, 1920 by 1080."),
    element(
      "details",
      { oninput: showAddress },
      element("summary", "Choose what it shows"),
      field("The event's title", title),
      parts.map(({ words, box }) => element("label.setting", words, box)),
    ),
    element(
      "div.grid",
      button("Choose a logo", () => chooser.click()),
      button("Remove the logo", () =>
        send("/api/logo", {}, "DELETE").then(() => toast("There is no logo now."), showError),
      ),
    ),
    chooser,
    button("Give OBS the picture from above", () => send("/api/overhead/key").then(showStream, showError)),
  );
}
