// Lists the browser features that a style sheet uses, by their paths in MDN's data.

import { findAll, generate, parse, walk } from "css-tree";
import { featureAt, featuresUnder } from "./oldest-browsers.js";

/** @import { CssNode, Declaration, Rule } from "css-tree" */
/** @import { Use } from "./check-features.js" */

const TYPES = featuresUnder("css.types");
const UNITS = featuresUnder("css.types.length");

/**
 * Returns every use of an at-rule, a selector, a property, a keyword, a function or a unit.
 * @param {string} path
 * @param {string} css
 */
export function usesInStyles(path, css) {
  /** @type {Use[]} */
  const uses = [];
  walk(parse(css, { parseCustomProperty: true }), function (node) {
    const where = `${path}: ${this.rule ? generate(this.rule.prelude) : `@${this.atrule?.name ?? ""}`}`;
    if (node.type !== "Declaration") {
      uses.push(...featuresOf(node).map((feature) => ({ feature, where })));
    } else if (this.rule) {
      const prefixed = declarationsOf(this.rule).some(({ property }) => property === `-webkit-${node.property}`);
      uses.push(
        ...declarationFeatures(node, this.rule).map((feature) => ({
          feature,
          where,
          prefix: prefixed ? "-webkit-" : undefined,
        })),
      );
    } else {
      uses.push({ feature: `css.at-rules.${this.atrule?.name}.${node.property}`, where });
    }
  });
  return uses;
}

/** @type {(node: CssNode) => string[]} */
function featuresOf(node) {
  switch (node.type) {
    case "Atrule":
      return [`css.at-rules.${node.name}`];
    case "Feature":
      return [`css.at-rules.media.${node.name.replace(/^(min|max)-/, "")}`];
    case "PseudoElementSelector":
      return [`css.selectors.${node.name}`];
    case "PseudoClassSelector": {
      const several = node.children?.some((list) => list.type === "SelectorList" && list.children.size > 1);
      return [`css.selectors.${node.name}`, ...(several ? [`css.selectors.${node.name}.selector_list`] : [])];
    }
    case "Function":
      return TYPES.filter((path) => path.endsWith(`.${node.name}`)).slice(0, 1);
    case "Dimension":
      return UNITS.filter(
        (path) =>
          path.endsWith(`.${node.unit}`) || featureAt(path).__compat.description?.includes(`<code>${node.unit}</code>`),
      );
    default:
      return [];
  }
}

/** @param {Rule} rule */
const declarationsOf = (rule) => rule.block.children.toArray().filter((it) => it.type === "Declaration");

/**
 * Returns the property and its keywords. `gap` came to flex boxes years after grids, so it counts as a flex box's
 * unless the same rule shows that it is a grid's.
 * @type {(declaration: Declaration, rule: Rule) => string[]}
 */
function declarationFeatures({ property, value }, rule) {
  const feature = `css.properties.${property}`;
  const keywords = findAll(value, (node) => node.type === "Identifier").map((node) => generate(node));
  const inGrid = declarationsOf(rule).some((it) =>
    /^(display:(inline-)?grid|grid-template|grid-auto)/.test(generate(it)),
  );
  const inFlex = inGrid ? [] : [`${feature}.flex_context`];
  return [feature, ...keywords.map((word) => `${feature}.${word}`), ...inFlex];
}
