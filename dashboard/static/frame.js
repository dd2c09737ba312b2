// What is around every page that is used by hand: the navigation, and pairing.

import { ask, report, send, toast } from "./api.js";
import { element, find, inHall } from "./dom.js";

const PAGES = inHall ? { "/": "Wall", "/club": "Club" } : { "/control": "Score", "/club": "Club", "/report/": "Video", "/set-up": "Set-up", "/": "TV" };
const RETRY_MS = 2000;

export function frame() {
  const here = (path) => (path === "/" ? location.pathname === path : location.pathname.startsWith(path));
  const links = Object.entries(PAGES).map(([href, words]) => element("a", { href, "aria-current": here(href) && "page" }, words));
  const brand = element("span.brand", element("img", { src: "/static/icon.svg", alt: "" }), element("span", "carrom", element("b", "cam")));
  document.body.prepend(element("header.top", brand, element("nav", { "aria-label": "Pages" }, links)));
  role();
}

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
    how: ["For the code, run ", "carromcam pair --manager", " on the scoreboard's computer. It is not the one on the TV."],
    leave: ["/control", "Keep the score"],
  },
};

let known = null;

/** Resolves to "manager", "player", or null for an onlooker. Every framed page also has it on its root, as `data-role`. */
export const role = () => (known ??= askRole());

async function askRole() {
  const answer = await ask("/api/pairing").catch(() => null);
  if (!answer) return new Promise((again) => setTimeout(again, RETRY_MS)).then(askRole);
  document.documentElement.dataset.role = answer.role ?? "";
  return answer.role ?? null;
}

/** Resolves to this browser's role, once that is the `needed` one or more. Until then, a form for the code stands in for the page. */
export async function paired(needed = "player") {
  const scanned = new URLSearchParams(location.hash.slice(1)).get("code");
  addEventListener("hashchange", () => location.hash.startsWith("#code=") && location.reload());
  if (scanned) history.replaceState(null, "", location.pathname);
  const enough = (now) => now === "manager" || now === needed;
  let now = await role();
  if (scanned && !enough(now)) now = (await tryCode(scanned)) ?? now;
  if (!enough(now)) now = await askForCode(FORMS[needed], enough);
  addEventListener("unpaired", () => location.reload(), { once: true });
  return now;
}

const tryCode = (code) => send("/api/pairing", { code }).then(() => (known = askRole()), report);

async function askForCode({ title, why, label, button, how, leave }, enough) {
  const code = element("input.code", { id: "code", inputMode: "numeric", autocomplete: "one-time-code", required: true, maxLength: 20, placeholder: "0000 0000" });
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
    form.onsubmit = async (event) => {
      event.preventDefault();
      const given = await tryCode(code.value);
      if (enough(given)) done(given);
      else if (given) toast("That is the players' code: this page needs the manager's.", "trouble");
    };
  });
  find(".toast")?.remove();
  gate.replaceWith(page);
  return now;
}
