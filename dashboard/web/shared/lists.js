// Searches of lists. The oldest browsers have no `at`, `findLast` or `findLastIndex`.

/** @type {<Item>(items: readonly Item[]) => Item} */
export const lastOf = (items) => items[items.length - 1];

/**
 * Returns the index of the last item that passes, or -1.
 * @type {<Item>(items: readonly Item[], passes: (item: Item, index: number) => unknown) => number}
 */
export function lastIndexWhere(items, passes) {
  let index = items.length - 1;
  while (index >= 0 && !passes(items[index], index)) index -= 1;
  return index;
}

/** @type {<Item>(items: readonly Item[], passes: (item: Item, index: number) => unknown) => Item | undefined} */
export const lastWhere = (items, passes) => items[lastIndexWhere(items, passes)];

/** @type {<Item>(items: readonly Item[], wanted: Item) => number} */
export const countOf = (items, wanted) => items.filter((item) => item === wanted).length;
