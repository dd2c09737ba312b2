import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const TOO_NEW = {
  "api.Element.replaceChildren": ["js", "document.body.replaceChildren();"],
  "api.structuredClone": ["js", "structuredClone({});"],
  "api.Crypto.randomUUID": ["js", "crypto.randomUUID();"],
  "api.AbortSignal.timeout_static": ["js", "AbortSignal.timeout(1);"],
  "api.HTMLElement.inert": ["js", "export const freeze = (untyped) => { untyped.inert = true; };"],
  "javascript.builtins.Array.at": ["js", "[1, 2].at(-1);"],
  "javascript.builtins.Array.findLast": ["js", "export const last = (untyped) => untyped.findLast(Boolean);"],
  "javascript.builtins.Object.hasOwn": ["js", 'Object.hasOwn({}, "a");'],
  "javascript.builtins.String.replaceAll": ["js", '"a".replaceAll("a", "b");'],
  "css.selectors.has": ["css", "p:has(b) { color: red; }"],
  "css.selectors.is": ["css", ":is(p, b) { color: red; }"],
  "css.selectors.not.selector_list": ["css", ":not(p, b) { color: red; }"],
  "css.types.length.container_query_length_units": ["css", "p { --wide: min(5cqw, 1rem); }"],
  "css.types.length.viewport_percentage_units_dynamic": ["css", "p { height: 90dvh; }"],
  "css.types.color.color-mix": ["css", "p { color: color-mix(in srgb, red, blue); }"],
  "css.at-rules.container": ["css", "@container (width > 1px) { p { color: red; } }"],
  "css.properties.aspect-ratio": ["css", "p { aspect-ratio: 1; }"],
  "css.properties.gap.flex_context": ["css", "p { display: flex; gap: 1px; }"],
  "css.properties.overflow-wrap.anywhere": ["css", "p { overflow-wrap: anywhere; }"],
  "html.elements.search": ["html", "<template><search></search></template>"],
  "html.global_attributes.popover": ["html", "<p popover></p>"],
};
const OLD_ENOUGH = [
  ["js", "export const show = (moment) => document.body.append(moment.at, [[1]].flat().join());"],
  ["css", "p:focus-visible { display: grid; gap: 1px; -webkit-appearance: none; appearance: none; }"],
  ["html", "<details open><summary>More</summary></details>"],
];

/** @param {string[][]} sources Each is a suffix and a file's text. */
function check(sources) {
  const folder = mkdtempSync(join(tmpdir(), "features-"));
  const paths = sources.map(([suffix, text], number) => {
    writeFileSync(join(folder, `${number}.${suffix}`), text);
    return join(folder, `${number}.${suffix}`);
  });
  const { status, stderr } = spawnSync(process.execPath, ["tools/web/check-features.js", ...paths], {
    encoding: "utf8",
  });
  rmSync(folder, { recursive: true });
  return { status, stderr };
}

test("each feature that is too new fails, by name", () => {
  const { status, stderr } = check(Object.values(TOO_NEW));
  const missed = Object.keys(TOO_NEW).filter((feature) => !stderr.includes(`: ${feature} is not in `));
  assert.deepEqual({ status, missed }, { status: 1, missed: [] });
});

test("old features, and harmless new ones, pass", () => {
  assert.deepEqual(check(OLD_ENOUGH), { status: 0, stderr: "" });
});
