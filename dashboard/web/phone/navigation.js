// The bar at the top of every page that is used by hand.

import { element } from "../shared/dom.js";
import { atTable, inHall } from "../shared/screen.js";
import { role } from "./pairing.js";

const PAGES = inHall
  ? { "/": "Wall", "/club": "Club" }
  : { "/control": "Score", "/club": "Club", "/replay/": "Video", "/set-up": "Set-up", "/": "TV" };

export function showNavigation() {
  const page = location.pathname === "/tournaments" ? "/club" : location.pathname;
  const here = (path) => (path === "/" ? page === path : page.startsWith(path));
  const links = Object.entries(PAGES).map(([href, words]) =>
    element("a", { href: atTable(href), "aria-current": here(href) && "page" }, words),
  );
  const brand = element(
    "span.brand",
    element("img", { src: "/static/icon.svg", alt: "" }),
    element("span", "carrom", element("b", "cam")),
  );
  document.body.prepend(element("header.top", brand, element("nav", { "aria-label": "Pages" }, links)));
  role();
}
