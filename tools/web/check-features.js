// Fails if a page uses a script's API, an HTML element or a CSS feature that one of the oldest browsers lacks.
// It is given the files to check: scripts as they are written, and style sheets as they are built.

import { readFileSync } from "node:fs";
import { parse } from "parse5";
import { browsersWithout, featureAt, isHarmless } from "./oldest-browsers.js";
import { usesInScripts } from "./script-features.js";
import { usesInStyles } from "./style-features.js";

/** @typedef {{ feature: string, where: string, prefix?: string }} Use `feature` is a path in MDN's data. */

/**
 * Returns every use of an element or an attribute, in this node and under it.
 * @param {string} where
 * @param {any} node
 * @returns {Use[]}
 */
function usesInMarkup(where, { tagName, attrs = [], childNodes = [], content }) {
  const element = `html.elements.${tagName}`;
  const attributes = attrs.map((/** @type {{ name: string }} */ { name }) =>
    featureAt(`${element}.${name}`) ? `${element}.${name}` : `html.global_attributes.${name}`,
  );
  const below = [...childNodes, ...(content ? [content] : [])].flatMap((child) => usesInMarkup(where, child));
  return [...[element, ...attributes].map((feature) => ({ feature, where })), ...below];
}

/** @param {string} suffix */
const given = (suffix) => process.argv.slice(2).filter((path) => path.endsWith(suffix));

const uses = [
  ...usesInScripts(given(".js")),
  ...given(".css").flatMap((path) => usesInStyles(path, readFileSync(path, "utf8"))),
  ...given(".html").flatMap((path) => usesInMarkup(path, parse(readFileSync(path, "utf8")))),
];
const faults = uses.flatMap(({ feature, where, prefix }) => {
  const browsers = isHarmless(feature) ? [] : browsersWithout(feature, prefix);
  return browsers.length ? [`${where}: ${feature} is not in ${browsers.join(" or ")}`] : [];
});
if (faults.length) {
  console.error([...new Set(faults)].join("\n"));
  console.error(
    "Do without these. If a page works as well without one, add it to HARMLESS in tools/web/oldest-browsers.js.",
  );
  process.exitCode = 1;
}
