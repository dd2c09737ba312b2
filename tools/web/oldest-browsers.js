// The oldest browsers that the pages must work in, and the newer features that they may use all the same.

import data from "@mdn/browser-compat-data" with { type: "json" };

/** By their names in MDN's compatibility data. Pub televisions have the first, and old iPhones the second. */
export const OLDEST_BROWSERS = {
  chrome: { title: "Chromium", esbuild: "chrome", version: "79" },
  safari_ios: { title: "iOS", esbuild: "ios", version: "14.0" },
};

/**
 * Features that one of those lacks, by their paths in MDN's data, and why that does no harm. A browser drops a whole
 * rule if it does not know one of its selectors, so give each selector here a rule of its own.
 */
const HARMLESS = {
  "dialog-polyfill stands in": ["html.elements.dialog", "api.HTMLDialogElement", "css.selectors.backdrop"],
  "the button for it is hidden": [
    "api.Document.fullscreenEnabled",
    "api.Document.fullscreenElement",
    "api.Document.exitFullscreen",
    "api.Element.requestFullscreen",
  ],
  "the screen may go to sleep": ["api.Navigator.wakeLock", "api.WakeLock"],
  "the video's clock is read in its place": ["api.HTMLVideoElement.requestVideoFrameCallback"],
  "the browser's own look shows": [
    "css.properties.accent-color",
    "css.properties.color-scheme",
    "css.properties.scrollbar-color",
    "css.properties.text-decoration-thickness",
    "css.properties.text-underline-offset",
    "css.selectors.focus-visible",
    "css.selectors.-moz-range-thumb",
    "css.selectors.-webkit-slider-thumb",
  ],
  "a phone has no pointer": ["css.properties.cursor"],
  "the wall is only slower to draw": ["css.properties.contain"],
  "the page may scroll behind a dialog": ["css.properties.overscroll-behavior"],
  "a score card prints with the browser's own margins and breaks": ["css.at-rules.page", "css.properties.break-after"],
};

/** @param {string} path */
export const isHarmless = (path) =>
  Object.values(HARMLESS)
    .flat()
    .some((harmless) => `${path}.`.startsWith(`${harmless}.`));

/**
 * Returns what MDN has at a path such as "css.selectors.has", if anything.
 * @param {string} path
 * @returns {any}
 */
export const featureAt = (path) =>
  path
    .split(".")
    .reduce(
      (within, key) => (within && Object.hasOwn(within, key) ? within[key] : undefined),
      /** @type {any} */ (data),
    );

/**
 * Returns the path of every feature under this one, at any depth.
 * @param {string} path
 * @returns {string[]}
 */
export function featuresUnder(path) {
  const names = Object.keys(featureAt(path) ?? {}).filter((name) => name !== "__compat");
  return names.flatMap((name) => [`${path}.${name}`, ...featuresUnder(`${path}.${name}`)]);
}

/**
 * Returns the titles of the oldest browsers that lack a feature.
 * @param {string} path
 * @param {string} [prefix] A vendor's prefix with which it is also written.
 */
export function browsersWithout(path, prefix) {
  const support = featureAt(path)?.__compat?.support;
  if (!support) return [];
  /** @param {string | false | undefined} version */
  const number = (version) => (version ? Number.parseFloat(version.replace("≤", "")) : Infinity);
  const lacking = Object.entries(OLDEST_BROWSERS).filter(([name, { version }]) =>
    [support[name]].flat().every((it) => {
      const spelt = !it.flags && !it.alternative_name && [undefined, prefix].includes(it.prefix);
      return !(spelt && number(it.version_added) <= number(version) && number(version) < number(it.version_removed));
    }),
  );
  return lacking.map(([, { title, version }]) => `${title} ${version}`);
}
