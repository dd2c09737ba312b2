// What the club's pages share: their tabs, and drawing themselves again whenever the club changes.

import { element, fill, find } from "../shared/dom.js";
import { atTable } from "../shared/screen.js";
import { follow } from "../shared/updates.js";
import { showNavigation } from "./navigation.js";

const TABS = [
  ["Ladder", "/club", ""],
  ["Tournaments", "/tournaments", ""],
  ["Players", "/club", "#players"],
];

function tabs() {
  const now =
    location.pathname === "/tournaments" ? "Tournaments" : location.hash === "#players" ? "Players" : "Ladder";
  const tab = ([words, path, hash]) =>
    element("a", { href: atTable(path) + (hash || "#"), "aria-current": words === now && "page" }, words);
  return element("nav.tabs", { "aria-label": "Club" }, TABS.map(tab));
}

/** `contentFor` is given what follows the # of the address, and resolves to the page's content. */
export function clubPage(title, contentFor) {
  const stale = element("p.notice", { role: "alert", hidden: true }, "Not connected. Trying again…");
  let drawing = 0;
  let pressed = Promise.resolve();

  async function draw() {
    drawing += 1;
    const mine = drawing;
    const content = await contentFor(new URLSearchParams(location.hash.slice(1))).catch((error) => [
      element("h1.unseen-words", title),
      element("p.notice", error.message),
    ]);
    await pressed;
    if (mine === drawing) fill(find("main"), stale, tabs(), content);
  }

  // A button that is replaced under a finger loses its tap.
  addEventListener("pointerdown", () => {
    pressed = new Promise((done) => {
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, () => setTimeout(done, 50), { once: true });
      setTimeout(done, 1000);
    });
  });
  showNavigation();
  addEventListener("hashchange", () => draw().then(() => scrollTo(0, 0)));
  addEventListener("changed", draw);
  follow({ news: draw }, (isStale) => {
    if (!stale.hidden && !isStale) draw();
    stale.hidden = !isStale;
  });
}
