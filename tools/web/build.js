// Builds dashboard/web into dashboard/static. With --check it writes nothing, and fails if that folder is stale.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { OLDEST_BROWSERS } from "./oldest-browsers.js";

const [SOURCES, OUT] = ["dashboard/web", "dashboard/static"];
const NOTICE = `/* Built from ${SOURCES} by \`make web\`. Do not edit. */`;

/** @param {string} folder */
function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile() && !basename(path).startsWith(".")).sort();
}

/**
 * Returns the licence of each package among these source files, as comments.
 * @param {string[]} inputs
 */
function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => path.match(/^node_modules\/[^/]+/) ?? []));
  return [...packages]
    .map((folder) => `/* ${basename(folder)}\n${readFileSync(join(folder, "LICENSE"), "utf8")}*/\n`)
    .join("");
}

/** Returns the bytes of every built file, by its path. Each page NAME.html has a NAME.js and a NAME.css beside it. */
async function built() {
  const sources = filesIn(SOURCES);
  const pages = sources.filter((path) => path.endsWith(".html"));
  const entryPoints = pages.flatMap((page) => [page.replace(/html$/, "js"), page.replace(/html$/, "css")]);
  const { outputFiles, metafile } = await build({
    entryPoints: [...entryPoints, `${SOURCES}/report/card.css`],
    entryNames: "[name]",
    outdir: OUT,
    bundle: true,
    format: "iife", // A page on disk may not load a module.
    target: Object.values(OLDEST_BROWSERS).map(({ esbuild, version }) => esbuild + version),
    // Safari before 14.1 has destructuring, but may get `[first, ...rest] =` wrong. So no script writes that.
    supported: { destructuring: true },
    external: ["*.woff2"],
    minify: true,
    banner: { js: NOTICE, css: NOTICE },
    metafile: true,
    write: false,
  });
  /** @type {Map<string, Buffer>} */
  const files = new Map();
  for (const output of outputFiles) {
    const path = relative(".", output.path);
    files.set(path, Buffer.from(output.text + licencesOf(Object.keys(metafile.outputs[path].inputs))));
  }
  for (const path of [...pages, `${SOURCES}/shared/icon.svg`]) files.set(join(OUT, basename(path)), readFileSync(path));
  for (const path of filesIn(`${SOURCES}/shared/fonts`))
    files.set(join(OUT, "fonts", basename(path)), readFileSync(path));
  return files;
}

const wanted = await built();
mkdirSync(OUT, { recursive: true });
const found = new Map(filesIn(OUT).map((path) => [path, readFileSync(path)]));
const stale = [...new Set([...wanted.keys(), ...found.keys()])].filter((path) => {
  const [bytes, old] = [wanted.get(path), found.get(path)];
  return !bytes || !old?.equals(bytes);
});

if (!process.argv.includes("--check")) {
  for (const path of stale) {
    const bytes = wanted.get(path);
    mkdirSync(dirname(path), { recursive: true });
    if (bytes) writeFileSync(path, bytes);
    else rmSync(path);
  }
} else if (stale.length) {
  console.error(`These differ from what ${SOURCES} builds. Run \`make web\`, and commit them:\n${stale.join("\n")}`);
  process.exitCode = 1;
}
