// Leads a phone from plain HTTP to HTTPS, and through the browser's warning about the scoreboard's own certificate.

import { button } from "../shared/controls.js";
import { element, find } from "../shared/dom.js";

const DECLINED = "plain-http";
const STEPS = [
  [/Firefox\//, ["Advanced", "Accept the Risk and Continue"]],
  [/iPhone|iPad|Version\/.*Safari/, ["Show Details", "visit this website", "Visit Website"]],
  [/./, ["Advanced", `Proceed to ${location.hostname} (unsafe)`]],
];

const secureAddress = () => location.href.replace("http:", "https:");
const hasDeclined = () => document.cookie.includes(`${DECLINED}=1`);

/**
 * Resolves if the page should go on where it is. `secure` is from the server. A camera `must` move.
 * @param {{ port: number, known: boolean } | null} secure
 */
export async function moveToHttps(secure, must = false) {
  const direct = location.protocol === "http:" && Number(location.port || 80) === secure?.port;
  if (!direct || (hasDeclined() && !must)) return;
  if (secure.known) return new Promise(() => location.replace(secureAddress()));
  const [, taps] = STEPS.find(([browser]) => /** @type {RegExp} */ (browser).test(navigator.userAgent));
  const why = must ? "A browser lends its camera only over an encrypted link" : "This encrypts the phone's link";
  const page = find("main");
  const gate = element("main");
  await new Promise((stay) => {
    gate.append(
      element(
        "section.card",
        element("h1", "Your browser will warn you"),
        element(
          "p",
          `${why}. The scoreboard makes its own certificate, as it needs no internet, so the browser will say that the connection is not private. That is expected here.`,
        ),
        element(
          "ol.steps",
          element("li", "Tap ", element("b", "Go on"), " below."),
          /** @type {string[]} */ (taps).map((words) => element("li", "Then tap ", element("b", words), ".")),
        ),
        element("a.button.primary", { href: secureAddress() }, "Go on"),
        !must && button("This screen cannot: stay unencrypted", () => stay(null), "quiet"),
      ),
    );
    page.replaceWith(gate);
  });
  // biome-ignore lint/suspicious/noDocumentCookie: old browsers have nothing else
  document.cookie = `${DECLINED}=1; max-age=31536000; path=/; samesite=strict`;
  gate.replaceWith(page);
}
