// What the first run, the set-up page and the camera's page all show or do.

import { ask, send } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { form } from "./parts.js";
import { showError } from "./toast.js";

const MARKS = { good: "✓", fair: "!", bad: "✕" };

export const useCamera = (camera) => send("/api/equipment/camera", { camera }, "PUT");

const useNetwork = () => send("/api/computer/network", { on: true }, "PUT");

/** A phone needs the network, so choosing one turns that on. */
export const usePhone = () => useNetwork().then(() => useCamera("browser"));

/** Returns a button for each USB camera. */
export const usbButtons = (cameras, done) =>
  cameras.map(({ name, label }) => button(`Use ${label}`, () => useCamera(name).then(done, showError)));

export function addressForm(done) {
  const url = element("input", {
    id: "url",
    required: true,
    placeholder: "192.168.1.30, or rtsp://…",
    inputMode: "url",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  const label = element("label", { htmlFor: "url" }, "Or a network camera's address");
  // A bare word would be taken for a USB camera's name.
  const address = () => url.value.trim().replace(/^[\w-]+$/, (host) => `http://${host}`);
  const made = form([label, url], "Use", () => useCamera(address()).then(() => done(made.reset()), showError));
  made.lastElementChild.className = "";
  return made;
}

/** Returns the button that trusts a camera's certificate, under its fingerprint. */
export const trustCertificate = (fingerprint) => [
  element("p.quiet", `The certificate's SHA-256 fingerprint is ${fingerprint.match(/.{4}/g).join(" ")}.`),
  button("Trust this certificate", () => send("/api/equipment/certificate", { fingerprint }, "PUT").catch(showError)),
];

/** Returns a QR code, its number, and how to use them. */
export function invitation({ qr, code, address, warning }, who) {
  if (!address)
    return [
      element("p.caution", "Phones cannot reach this computer yet."),
      button("Let phones and TVs connect", () => useNetwork().catch(showError), "primary"),
    ];
  return [
    warning && element("p.caution", warning),
    element("img.qr", { src: qr, alt: `QR code for ${who}` }),
    element("p.pairing-code", code),
    element("p.quiet", `Scan this with ${who}, on the same Wi-Fi. Or open ${address} there, and type the number.`),
  ];
}

export const cameraInvitation = () => ask("/api/camera/invitation");

/** Returns the checks on a camera's view. Without `all`, those that are good are left out. */
export const findingList = (findings, all = false) =>
  element(
    "ul.findings",
    findings
      .filter(({ grade }) => all || grade !== "good")
      .map(({ grade, subject, seen, advice }) =>
        element(
          `li.${grade}`,
          element("i", { role: "img", "aria-label": grade }, MARKS[grade]),
          element("p", element("b", `${subject}: `), seen, advice && element("span", advice)),
        ),
      ),
  );

export const batteryWords = ({ percent, charging }) => `${percent}%, ${charging ? "charging" : "not charging"}`;

/** Returns how often the camera has been corrected, as a sentence. */
export function correctionWords({ matches, strokes, corrected }) {
  const span = matches === 1 ? "match" : `${matches} matches`;
  return strokes ? `Strokes corrected in this camera's last ${span}: ${corrected} of ${strokes}.` : "";
}
