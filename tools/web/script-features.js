// Lists the browser features that scripts use, by their paths in MDN's data. esbuild sees to the syntax.

import ts from "typescript";
import { browsersWithout, featureAt } from "./oldest-browsers.js";

/** @import { Use } from "./check-features.js" */

const ROOTS = ["api", "javascript.builtins"];

/**
 * The members of every interface and built-in object, by name.
 * @type {Map<string, string[]>}
 */
const MEMBERS = new Map();
for (const root of ROOTS) {
  for (const [owner, members] of Object.entries(featureAt(root))) {
    for (const name of Object.keys(members))
      MEMBERS.set(name, [...(MEMBERS.get(name) ?? []), `${root}.${owner}.${name}`]);
  }
}

/**
 * Returns every use of a global, a member or an element in these scripts.
 * @param {string[]} paths
 * @returns {Use[]}
 */
export function usesInScripts(paths) {
  const lib = ["lib.esnext.d.ts", "lib.dom.d.ts", "lib.dom.iterable.d.ts"];
  const program = ts.createProgram(paths, {
    allowJs: true,
    lib,
    types: [],
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
  });
  const checker = program.getTypeChecker();

  /** @param {ts.Symbol | undefined} symbol */
  const isTheBrowsers = (symbol) =>
    symbol?.declarations?.some((it) => program.isSourceFileDefaultLibrary(it.getSourceFile()));

  /**
   * Returns the names that MDN may have for a type, the narrowest first.
   * @param {ts.Type} type
   * @returns {string[]}
   */
  function namesOf(type) {
    if (type.isUnionOrIntersection()) return type.types.flatMap(namesOf);
    if (checker.isTupleType(type)) return ["Array"];
    const { symbol } = checker.getApparentType(type);
    const declared = symbol && checker.getDeclaredTypeOfSymbol(symbol);
    const bases = declared?.isClassOrInterface() ? checker.getBaseTypes(declared) : [];
    return symbol ? [symbol.name.replace(/^Readonly|Constructor$/, ""), ...bases.flatMap(namesOf)] : [];
  }

  /** @type {(owner: ts.Node, name: string, called: boolean) => string | undefined} */
  function member(owner, name, called) {
    const type = checker.getNonNullableType(checker.getTypeAtLocation(owner));
    if (type.flags & ts.TypeFlags.Any) return untypedMember(name, called);
    const owners = [...namesOf(type), owner.getText()].flatMap((it) => ROOTS.map((root) => `${root}.${it}`));
    const known = owners.flatMap((it) => [
      `${it}.${name}`,
      `${it}.${name}_static`,
      `${it}.${name.replace(/^on(.*)/, "$1_event")}`,
    ]);
    return known.find(featureAt) ?? (owners.includes("api.Window") ? global(name) : undefined);
  }

  /** @type {(node: ts.Node) => (string | undefined)[]} */
  function featuresOf(node) {
    if (ts.isPropertyAccessExpression(node)) {
      return [
        member(node.expression, node.name.text, ts.isCallExpression(node.parent) && node.parent.expression === node),
      ];
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      const typed = !(checker.getTypeAtLocation(node.parent).flags & ts.TypeFlags.Any); // Otherwise it is the server's JSON.
      return typed ? [member(node.parent, (node.propertyName ?? node.name).getText(), false)] : [];
    }
    if (ts.isCallExpression(node) && ["element", "document.createElement"].includes(node.expression.getText())) {
      const [kind, properties] = node.arguments;
      const given = properties && ts.isObjectLiteralExpression(properties) ? properties.properties : [];
      const keys = [...given].filter((key) => key.name?.getText() !== "role"); // `element` sets that as an attribute.
      return [
        `html.elements.${kind.getText().match(/^["`](\w+)/)?.[1]}`,
        ...keys.map((key) => member(node, key.name?.getText() ?? "", false)),
      ];
    }
    const isName =
      /** @type {any} */ (node.parent)?.name === node || /** @type {any} */ (node.parent)?.propertyName === node;
    return ts.isIdentifier(node) && !isName && isTheBrowsers(checker.getSymbolAtLocation(node))
      ? [global(node.text)]
      : [];
  }

  return paths.flatMap((path) => {
    const file = /** @type {ts.SourceFile} */ (program.getSourceFile(path));
    /** @type {Use[]} */
    const uses = [];
    /** @param {ts.Node} node */
    function visit(node) {
      for (const feature of featuresOf(node)) {
        if (feature)
          uses.push({ feature, where: `${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}` });
      }
      ts.forEachChild(node, visit);
    }
    visit(file);
    return uses;
  });
}

/** @param {string} name */
const global = (name) => ["api", "api.Window", "javascript.builtins"].map((root) => `${root}.${name}`).find(featureAt);

/** Those whose members a value of no known type may use: it is most often a list, text, an element or an event. */
const USUAL_OWNER = /\.(Array|String|Promise|Map|Set|Node|Document|Event|(HTML|SVG)?Element)\./;

/**
 * Returns the feature that a member of a value of no known type must be, if every usual owner's is too new.
 * @type {(name: string, called: boolean) => string | undefined}
 */
function untypedMember(name, called) {
  // One that is only read may be a key of the server's JSON, so it is held only against what every element has.
  const owner = called ? USUAL_OWNER : /^api\.((HTML)?Element|SubmitEvent)\./;
  const features = (MEMBERS.get(name) ?? []).filter((path) => owner.test(path));
  return features.every((path) => browsersWithout(path).length) ? features[0] : undefined;
}
