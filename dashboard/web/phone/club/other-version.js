// On a hall's page of a match: says that this version does not count, and lets the hall's own computer change that.

import { ask } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element } from "../../shared/dom.js";
import { change } from "../changes.js";

export async function otherVersion({ id, last_event: after }) {
  const { paired } = await ask("/api/pairing");
  const count = () => change(`/api/matches/${id}/count`, { after }).then((made) => made && location.assign("#"));
  return element(
    "section.card",
    { "aria-label": "Other version" },
    element(
      "p",
      "A table went on with this match from a backup, so the hall has two versions of it. This one does not count.",
    ),
    paired
      ? button("Count this version", count)
      : element("p.quiet", "The hall's own computer can have it count instead."),
  );
}
