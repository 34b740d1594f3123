// Text that is cut off, that lies over other text, or that a figure's Save button would cover.
() => {
  const SLACK = 2; // pixels
  // Cut or hidden on purpose: the far ends of a concordance's lines, and the copy of a formula for screen readers.
  const EXEMPT = ".wv-concordance, .katex-mathml, style, script";
  const faults = new Set(), pieces = [];
  const quote = (node) => `“${node.textContent.trim().slice(0, 40)}”`;

  // The part of a box that can be seen. Text that scrolling would bring into view is not cut.
  function visiblePart(node, { left, right, top, bottom }) {
    let scrollsX = false, scrollsY = false;
    const height = bottom - top;
    for (let parent = node.parentElement; parent && !parent.matches(".stApp"); parent = parent.parentElement) {
      const { overflowX, overflowY, display } = getComputedStyle(parent), box = parent.getBoundingClientRect();
      const isPage = parent.matches("[data-testid=stMain]");
      if ((overflowX === "visible" && overflowY === "visible") || display === "contents") continue;
      if (box.width <= 1 || box.height <= 1) return null; // for screen readers only
      scrollsX ||= /auto|scroll/.test(overflowX) && !isPage;
      scrollsY ||= /auto|scroll/.test(overflowY);
      const isCutX = !scrollsX && Math.max(box.left - left, right - box.right) > SLACK;
      const isCutY = !scrollsY && Math.max(box.top - top, bottom - box.bottom) > height / 3;
      if (isCutX || isCutY) faults.add(`${quote(node)} is cut off`);
      if (isPage) break;
      [left, right, top, bottom] = [Math.max(left, box.left), Math.min(right, box.right), Math.max(top, box.top), Math.min(bottom, box.bottom)];
      if (left >= right || top >= bottom) return null;
    }
    return { left, right, top, bottom };
  }

  for (const area of document.querySelectorAll("[data-testid=stMain], [data-testid=stSidebar][data-collapsed=false]")) {
    const nodes = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
    for (let node; (node = nodes.nextNode()); ) {
      const parent = node.parentElement, isSave = parent.matches(".wv-save"); // it shows on hover
      if (!/[^\s\u200b]/.test(node.data) || parent.closest(EXEMPT)) continue;
      if (!parent.checkVisibility({ visibilityProperty: true, opacityProperty: !isSave })) continue;
      const range = new Range(), turn = parent.getScreenCTM?.();
      range.selectNode(node);
      for (const box of isSave ? parent.getClientRects() : range.getClientRects()) {
        const seen = box.width && visiblePart(node, box);
        if (!seen || (turn && Math.abs(turn.a * turn.b) > 0.01)) continue; // slanted text is far smaller than its box
        const leading = isSave ? 0 : Math.min(box.height, parseFloat(getComputedStyle(parent).fontSize) * 1.5) / 5;
        pieces.push({ ...seen, top: seen.top + leading, bottom: seen.bottom - leading, node, whole: parent.closest(".katex") ?? node });
      }
    }
  }

  pieces.sort((a, b) => a.top - b.top);
  pieces.forEach((a, place) => {
    for (let next = place + 1, b; (b = pieces[next])?.top < a.bottom - SLACK; next++) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      if (a.whole !== b.whole && across > SLACK && b.bottom - b.top > SLACK) faults.add(`${quote(a.node)} overlaps ${quote(b.node)}`);
    }
  });
  return [...faults];
}
