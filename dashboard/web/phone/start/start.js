// The first run: from choosing a camera to the score on the TV. A step moves on by itself once the camera sees it done.

import { ask, pictureIn, request, send } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element, find, write } from "../../shared/dom.js";
import { atTable } from "../../shared/screen.js";
import { follow } from "../../shared/updates.js";
import {
  addressForm,
  cameraInvitation,
  findingList,
  invitation,
  trustCertificate,
  usbButtons,
  useCamera,
  usePhone,
} from "../equipment.js";
import { showNavigation } from "../navigation.js";
import { paired } from "../pairing.js";
import { keepUp, redraw } from "../polling.js";
import { showError } from "../toast.js";

const LOOK_MS = 500;
const GOOD_LOOKS = 4;
const TITLES = { choose: "Camera", aim: "Aim", rack: "Rack up", stroke: "Test stroke", screen: "TV" };

/** @type {HTMLImageElement} */
const seen = find("#seen");
let [step, goodLooks, firstLast, called] = [null, 0, undefined, null];

function go(to) {
  [step, goodLooks] = [to, 0];
  if (to === "screen") send("/api/computer/first-run", {}, "DELETE").catch(showError);
  return show().catch(() => {});
}

const title = (words) => element("h1", words);
const otherCamera = () => button("Choose another camera", () => go("choose"), "quiet");
const link = (kind, path, words, { hash = "", target = "" } = {}) =>
  element(`a.button.${kind}`, { href: atTable(path) + hash, target }, words);

// Each step gives what it is drawn from, and how.
const STEPS = {
  async choose() {
    const { cameras } = await ask("/api/equipment/cameras");
    const next = () => go("aim");
    return [
      cameras,
      () => [
        title("Which camera will watch the board?"),
        button("A phone", () => usePhone().then(next, showError), "primary"),
        element(
          "p.quiet",
          "Any phone with a browser. This lets the phones and TVs on this network see the scoreboard.",
        ),
        usbButtons(cameras, next),
        addressForm(next),
        button("None: we will score by hand", () => useCamera(null).then(() => go("screen"), showError), "quiet"),
      ],
    ];
  },

  async aim({ health, health_text: words, is_phone: isPhone, certificate }, { findings, size }) {
    if (!size && isPhone) {
      const invited = await cameraInvitation();
      return [
        invited,
        () => [title("Scan this with the phone"), invitation(invited, "the phone's camera app"), otherCamera()],
      ];
    }
    if (!size) {
      const trouble = element(health === "lost" ? "p.caution" : "p", words);
      return [
        [words, certificate],
        () => [title("Waiting for the camera"), trouble, certificate && trustCertificate(certificate), otherCamera()],
      ];
    }
    const grade = findings[0].grade;
    goodLooks = grade === "good" ? goodLooks + 1 : 0;
    if (goodLooks >= GOOD_LOOKS) step = "rack";
    const wanting = findings.filter((finding) => finding.grade !== "good");
    return [
      wanting.map(({ subject, advice, grade: its }) => [subject, advice, its]),
      () => [
        title("Aim it at the board"),
        element("p", "Stand it as high as you can, where nobody sits, with the whole wooden frame in the picture."),
        findingList(wanting),
        button(
          grade === "bad" ? "Go on anyway" : "Good enough: go on",
          () => go("rack"),
          grade === "bad" ? "quiet" : "primary",
        ),
        element("div.grid", link("quiet", "/set-up", "Mark the pockets by hand"), otherCamera()),
      ],
    ];
  },

  async rack(_, { board }) {
    if (board?.racked) step = "stroke";
    const count = board ? `The camera sees ${board.coins} coins.` : "The camera cannot see the board.";
    return [
      count,
      () => [
        title("Rack up"),
        element("p", `Put all the coins in the centre, as for a break, and take your hands away. ${count}`),
        element(
          "div.grid",
          button("Aim again", () => go("aim"), "quiet"),
          button("They are racked", () => go("stroke"), "quiet"),
        ),
      ],
    ];
  },

  async stroke() {
    const skip = button("Skip this", () => go("screen"), "quiet");
    if (!called)
      return [
        null,
        () => [title("Play the break"), element("p", "The call comes up here when everything has stopped."), skip],
      ];
    return [
      called.ruling + called.stroke.words,
      () => [
        title("The camera's call"),
        element("p.call", `Pocketed: ${called.stroke.words.toLowerCase()}`),
        element("p", called.ruling),
        button("That is right", () => go("screen"), "primary"),
        element(
          "div.grid",
          link("quiet", "/control", "It is wrong: put it right", { target: "_blank" }),
          button("Aim again", () => go("aim"), "quiet"),
        ),
      ],
    ];
  },

  async screen() {
    const { addresses, at_boot: atBoot } = await ask("/api/computer");
    const turnOn = (what) => () => send(`/api/computer/${what}`, { on: true }, "PUT").then(show, showError);
    const typed = addresses.map((address) => address.replace(/^http:..|.$/g, ""));
    return [
      [addresses, atBoot],
      () => [
        title("Put the score on the TV"),
        typed.length
          ? [
              element("p", "In the TV's browser, open:"),
              element("p.address", typed[0]),
              typed[1] && element("p.quiet", `If the TV does not know that name, use ${typed[1]}.`),
            ]
          : button("Let phones and TVs on this network see it", turnOn("network")),
        link("primary", "/", "Show the score on this screen"),
        link("", "/control", "Start a match with names", { hash: "#new-match" }),
        atBoot === false && button("Start by itself when this computer starts", turnOn("boot")),
        atBoot && element("p.quiet", "It will start by itself from now on. Set-up turns that off."),
      ],
    ];
  },
};

async function show() {
  const [equipment, aim] = await Promise.all([ask("/api/equipment"), ask("/api/camera/aim")]);
  step ??= equipment.camera ? "aim" : "choose";
  const shown = step;
  const [from, content] = await STEPS[shown](equipment, aim);
  if (shown !== step) return show();
  const names = Object.keys(TITLES);
  const mark = (name, n) =>
    element(`li.${n < names.indexOf(step) ? "done" : ""}`, { "aria-current": name === step && "step" }, TITLES[name]);
  redraw(find("#progress"), step, () => names.map(mark));
  redraw(find("#step"), [step, from], content);
  write(find("#lost"), null);
  find("main").hidden = false;
  const picture = aim.size && ["aim", "rack", "stroke"].includes(step) && (await request("/api/equipment/picture.jpg"));
  if (picture?.status === 200) await pictureIn(picture, seen);
  seen.hidden = picture?.status !== 200;
}

// Players may break before the page has got so far.
function noteStroke({ last }) {
  if (firstLast === undefined) firstLast = last.id;
  if (last.id === firstLast || !last.stroke) return;
  if (!called && step !== "screen") step = "stroke";
  called = last;
}

showNavigation();
paired("manager").then(() => {
  follow({ scoreboard: noteStroke }, () => {});
  keepUp(show, LOOK_MS, (error) => write(find("#lost"), error.message));
});
