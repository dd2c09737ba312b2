// The set-up page's camera: choosing one, and pairing a phone as one.

import { ask } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { fill, find, write } from "../../shared/dom.js";
import {
  addressForm,
  cameraInvitation,
  invitation,
  trustCertificate,
  usbButtons,
  useCamera,
  usePhone,
} from "../equipment.js";
import { redraw } from "../polling.js";
import { showError } from "../toast.js";

let wantsCode = false; // It is shown only after a tap, as this page may be on the TV.

fill(
  find("#address"),
  addressForm(() => {}),
);

export async function showCamera({ camera, health_text: words, is_phone: isPhone, certificate }) {
  write(find("#camera-now"), camera ? `Using ${camera}. ${words}` : words);
  redraw(find("#certificate"), certificate, () => certificate && trustCertificate(certificate));
  const invited = wantsCode && isPhone && (await cameraInvitation());
  const was = find("#phone-code .pairing-code")?.textContent;
  if (invited && was && was !== invited.code) wantsCode = false; // A phone has used it, or it is old.
  redraw(
    find("#phone-code"),
    wantsCode && invited,
    () => wantsCode && invited && invitation(invited, "the camera's phone"),
  );
}

export async function showCameras() {
  const { cameras } = await ask("/api/equipment/cameras");
  const offerCode = () => {
    wantsCode = true;
  };
  redraw(find("#cameras"), cameras, () => [
    button("Use a phone", () => usePhone().then(offerCode, showError)),
    usbButtons(cameras, () => {}),
    button("Use no camera", () => useCamera(null).catch(showError)),
  ]);
}
