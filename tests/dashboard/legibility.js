// For the browser tests: what cannot be read on a page as it stands. `own` has a word of each name that must show.
// biome-ignore lint/correctness/noUnusedVariables: the tests call it
async function illegible(own) {
  await document.fonts.ready;
  for (const each of document.getAnimations()) if (each.effect.getTiming().iterations === 1) each.finish();
  for (let frames = 0; frames < 3; frames += 1) await new Promise(requestAnimationFrame);
  const [faults, shown, inks] = [[], [], []];
  const pen = document.createElement("canvas").getContext("2d");
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, box] = [walker.currentNode, walker.currentNode.parentElement];
    if (!box.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    if (box.closest(".unseen-words, svg, select")) continue;
    const { fontStyle, fontWeight, fontSize, fontFamily, textTransform } = getComputedStyle(box);
    pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    for (const { 0: word, index } of node.data.matchAll(/[\p{L}\p{M}]+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const lines = [...range.getClientRects()].filter(({ width }) => width > 1);
      if (!lines.length) continue;
      if (new Set(lines.map(({ top }) => Math.round(top / 4))).size > 1) faults.push(`${word} is broken in two`);
      const drawn = pen.measureText(textTransform === "uppercase" ? word.toUpperCase() : word);
      const { left, right } = lines[0];
      const base = lines[0].top + drawn.fontBoundingBoxAscent;
      const ink = { left, right, top: base - drawn.actualBoundingBoxAscent, bottom: base + drawn.actualBoundingBoxDescent };
      const scrolls = { x: false, y: false };
      let layer = box.closest("dialog, #moment, #tools, header.top");
      for (let outer = box; outer; outer = outer.parentElement) {
        const [style, edge] = [getComputedStyle(outer), outer.getBoundingClientRect()];
        const isRoot = outer === document.documentElement;
        const isFixed = style.position === "fixed";
        const cuts = (how) => ["hidden", "clip"].includes(how) || (outer.matches(".fitted") && !isRoot);
        scrolls.x ||= ["auto", "scroll"].includes(style.overflowX);
        scrolls.y ||= ["auto", "scroll"].includes(style.overflowY);
        layer ??= scrolls.x || scrolls.y ? outer : null;
        const across = (isRoot || cuts(style.overflowX)) && (left < edge.left - 1 || right > edge.right + 1);
        const down = cuts(style.overflowY) && (ink.top < edge.top - 1 || ink.bottom > edge.bottom + 1);
        if ((across && !scrolls.x) || (down && !scrolls.y))
          faults.push(`${word} is cut by ${outer.id || outer.className || outer.tagName}`);
        if (isFixed) break;
      }
      if (own.includes(word) && Number.parseFloat(fontSize) < 9) faults.push(`${word} is only ${fontSize}`);
      shown.push(word);
      inks.push({ ...ink, word, layer, where: box.closest("[class], [id]") });
    }
  }
  const overlap = (one, other, from, to) => Math.min(one[to], other[to]) - Math.max(one[from], other[from]) > 3;
  for (const one of inks.filter(({ word }) => own.includes(word)))
    for (const other of inks.filter((it) => it !== one && it.layer === one.layer))
      if (overlap(one, other, "left", "right") && overlap(one, other, "top", "bottom"))
        faults.push(`${one.word} runs into ${other.word} in ${one.where.id || one.where.className}`);
  const wholeOf = new Map();
  for (const box of document.querySelectorAll(".fitted")) {
    if (!box.checkVisibility() || box.title.includes("…")) continue; // That may be the same player, shortened.
    if ((wholeOf.get(box.textContent) ?? box.title) !== box.title) faults.push(`two are shown as ${box.textContent}`);
    wholeOf.set(box.textContent, box.title);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than its screen");
  return [...new Set([...faults, ...own.filter((word) => !shown.includes(word)).map((word) => `${word} is not shown`)])];
}
