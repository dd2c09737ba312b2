// The set-up page. The server remembers each change at once.

import { ask } from "../../shared/api.js";
import { find, write } from "../../shared/dom.js";
import { atTable } from "../../shared/screen.js";
import { follow } from "../../shared/updates.js";
import { showNavigation } from "../navigation.js";
import { paired } from "../pairing.js";
import { keepUp } from "../polling.js";
import { offerTables } from "../tables.js";
import { showError } from "../toast.js";
import { showBackups } from "./backups.js";
import { showBroadcast } from "./broadcast.js";
import { showCamera, showCameras } from "./camera.js";
import { showComputer } from "./computer.js";
import { showHealth } from "./health.js";
import { showHouseRules } from "./house-rules.js";
import { showPhones } from "./phones.js";
import { showBoard } from "./pockets.js";
import { showSensors } from "./sensors.js";
import { showTables } from "./tables.js";

const PICTURE_MS = 500;
const LISTS_MS = 3000;

async function showEquipment() {
  const equipment = await ask("/api/equipment");
  showSensors(equipment);
  await showCamera(equipment);
  await showBoard(equipment);
}

async function showLists() {
  const computer = await ask("/api/computer");
  showComputer(computer);
  await Promise.all([showCameras(), showPhones(() => showLists().catch(() => {})), showHealth(computer)]);
}

showNavigation();
paired("manager").then(async () => {
  for (const link of [find("#tv"), find("#first-run")]) link.setAttribute("href", atTable(link.getAttribute("href")));
  const news = (now) => [offerTables(now.tables), showTables(now)];
  follow({ news }, () => {}); // The camera's card says when the scoreboard is lost.
  keepUp(showEquipment, PICTURE_MS, (error) => write(find("#camera-now"), error.message));
  keepUp(showLists, LISTS_MS);
  showBackups();
  showBroadcast();
  await showHouseRules().catch(showError);
  find("main").hidden = false;
});
