// Marks the first use of each term, and shows its definition. React owns the prose, so no text node is touched:
// a mark is an empty element laid over the term. `data` is as __init__.py gives it.
const PROSE = "[data-testid=stMarkdownContainer], [data-testid=stCaptionContainer], .wv-table thead th";
// Controls that a click works, code, formulas, and the places that show the visitor's own names and text.
const SKIPPED = `a, button, summary, h1, code, pre, .katex, [data-testid=stCheckbox], [data-testid=stRadio],
  [data-testid=stProgress], [data-testid=stSliderThumbValue], [data-testid=stSliderTickBar], [class*=st-key-item-],
  [class*=st-key-whole-name-], [class*=st-key-no-terms-], .st-key-run-table, .wv-print`;
const QUOTED = /“[^”]*”|\B'[^']*'\B|"[^"]*"/g;
const STRESSED = "strong, em, b, span[style]";

const make = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const fold = (text) => text.toLowerCase().replace(/\s/g, "");

function describe({ name, definition, formula }, heading, body) {
  const parts = formula.split(/([_^]\{.*?\})/).map((part, place) =>
    place % 2 ? make(part[0] === "_" ? "sub" : "sup", {}, part.slice(2, -1)) : part);
  const written = formula ? [make("div", { className: "wv-formula" }, ...parts)] : [];
  return [make(heading, {}, name), make(body, {}, definition, ...written)];
}

class Glossary {
  constructor() {
    this.marks = new Map(); // by term
    this.tip = make("div", { className: "wv-definition", id: "wv-definition", role: "tooltip", popover: "manual" });
    this.list = make("dialog", { className: "wv-glossary" });
    document.body.append(this.tip, this.list);
    const isOurs = (node) => node.matches?.(".wv-term");
    const matters = ({ target, type, addedNodes, removedNodes }) =>
      !isOurs(target) && (type !== "childList" || ![...addedNodes, ...removedNodes].every(isOurs));
    new MutationObserver((changes) => changes.some(matters) && this.soon()).observe(document.getElementById("root"), {
      subtree: true, childList: true, characterData: true, attributeFilter: ["open"],
    });
    this.sizes = new ResizeObserver(() => this.soon());
    this.watched = new Set();
    document.fonts.addEventListener("loadingdone", () => this.soon());
    this.listen();
  }

  listen() {
    const on = (type, hear) => addEventListener(type, hear, true);
    for (const type of ["pointerover", "focusin", "click"]) {
      on(type, ({ target }) => this.show(target.closest?.(".wv-term")));
    }
    on("scroll", () => this.show(this.shown));
    on("click", (event) => {
      if (event.target === this.list) this.list.close(); // its backdrop
      if (!event.target.closest?.(".st-key-glossary button")) return;
      event.stopPropagation();
      this.open();
    });
    on("keydown", (event) => {
      if (event.key === "Enter" && event.target.term) {
        event.preventDefault();
        this.open(event.target.term.name);
      }
      if (this.list.open) event.stopPropagation(); // the page's shortcuts wait
      if (event.key !== "Escape") return;
      this.show(null);
      this.list.close(); // or the search box would take the key
    });
  }

  load(data) {
    this.data = data;
    const spellings = data.subjects.flatMap(([, terms]) => terms.flatMap((term) => term.spellings.map((text) => [text, term])));
    this.terms = new Map(spellings.map(([text, term]) => [fold(text), term]));
    const patterns = spellings.map(([text]) => text).sort((a, b) => b.length - a.length).map((text) =>
      text.replace(/[.*+?^$()[\]{}|\\]/g, "\\$&").replaceAll(" ", "\\s?")
        .replace(/^\w/, "\\b$&").replace(/\w$/, "$&(?:e?s)?(?![\\w-])"));
    this.pattern = new RegExp(patterns.join("|"), "gi");
    this.soon();
  }

  soon() {
    this.timer ??= setTimeout(() => ((this.timer = null), this.mark()), 200);
  }

  // Each term's first use that is on screen, with the element that will hold its mark.
  firstUses() {
    const uses = new Map();
    for (const block of document.querySelectorAll(`[data-testid=stMain] :is(${PROSE})`)) {
      if (block.closest(`${SKIPPED}, details:not([open])`)) continue;
      const holder = block.closest("th, [data-testid=stElementContainer]");
      const prose = block.textContent.replace(QUOTED, (quoted) => "·".repeat(quoted.length));
      const nodes = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
      for (let start = 0, node; holder && (node = nodes.nextNode()); start += node.length) {
        const parent = node.parentElement;
        for (const { 0: text, index } of prose.slice(start, start + node.length).matchAll(this.pattern)) {
          const key = fold(text), term = [key, key.slice(0, -1), key.slice(0, -2)].map((form) => this.terms.get(form)).find(Boolean);
          // One word that stands alone in bold or in colour is usually the visitor's.
          const isOwn = parent.matches(STRESSED) && text === node.data && /^([a-z]+|\p{sc=Han}{1,2})$/u.test(text);
          if (!term || uses.has(term) || isOwn || parent.closest(SKIPPED)) continue;
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + text.length);
          const boxes = [...range.getClientRects()].filter(({ width }) => width), frame = holder.getBoundingClientRect();
          const foot = (parent.closest("p, li") ?? block).getBoundingClientRect().bottom; // presenter mode folds paragraphs
          const isInside = ({ top, right }) => right <= frame.right + 1 && top < foot - 4;
          const isSeen = boxes.length && boxes.every(isInside) && parent.getBoundingClientRect().height > 1;
          if (isSeen && getComputedStyle(parent).visibility === "visible") uses.set(term, { holder, boxes, frame });
        }
      }
    }
    return uses;
  }

  mark() {
    const uses = this.firstUses(), holders = new Set([...uses.values()].map(({ holder }) => holder));
    for (const [term, mark] of this.marks) if (!uses.has(term)) mark.remove(), this.marks.delete(term);
    for (const [term, { holder, boxes, frame }] of uses) {
      const ariaLabel = this.data.label.replace("%s", term.name);
      const mark = this.marks.get(term) ?? make("span", { className: "wv-term", role: "link", tabIndex: 0, ariaLabel, term });
      this.marks.set(term, mark);
      // A term that wraps has a child for each further line.
      if (mark.children.length !== boxes.length - 1) mark.replaceChildren(...boxes.slice(1).map(() => make("span")));
      [mark, ...mark.children].forEach((part, line) => {
        const { left, top, width, height } = boxes[line], from = line ? boxes[0] : frame;
        part.style.cssText = `left:${left - from.left}px;top:${top - from.top}px;width:${width}px;height:${height}px`;
      });
      if (mark.parentNode !== holder) holder.append(mark);
    }
    for (const holder of this.watched) if (!holders.has(holder)) this.sizes.unobserve(holder);
    for (const holder of holders) if (!this.watched.has(holder)) this.sizes.observe(holder);
    this.watched = holders;
    this.show(this.shown?.isConnected ? this.shown : null);
  }

  // Streamlit gives its theme to no element outside the app.
  themed(panel) {
    const { color, backgroundColor, fontFamily, colorScheme } = getComputedStyle(document.querySelector(".stApp"));
    Object.assign(panel.style, { color, backgroundColor, fontFamily, colorScheme });
    return panel;
  }

  show(mark) {
    if (!mark && !this.shown) return;
    if (mark !== this.shown) {
      this.shown?.removeAttribute("aria-describedby");
      mark?.setAttribute("aria-describedby", this.tip.id);
      if (mark) this.themed(this.tip).replaceChildren(...describe(mark.term, "b", "div"));
      this.tip.togglePopover(Boolean((this.shown = mark)));
    }
    if (!mark) return;
    const { left, top, bottom } = mark.getBoundingClientRect(), { offsetWidth, offsetHeight } = this.tip;
    this.tip.style.left = `${Math.max(4, Math.min(left, innerWidth - offsetWidth - 4))}px`;
    this.tip.style.top = `${top > offsetHeight + 4 ? top - offsetHeight - 2 : bottom + 2}px`;
  }

  open(query = "") {
    const { title, find, close, subjects } = this.data, found = make("div", { tabIndex: 0, role: "region", ariaLabel: title });
    const search = make("input", { type: "search", placeholder: find, ariaLabel: find, value: query });
    const fits = ({ name, spellings }) => fold([name, ...spellings].join()).includes(fold(search.value));
    search.oninput = () => found.replaceChildren(...subjects.flatMap(([subject, terms]) => {
      const entries = terms.filter(fits).flatMap((term) => describe(term, "dt", "dd"));
      return entries.length ? [make("h3", {}, subject), make("dl", {}, ...entries)] : [];
    }));
    search.oninput();
    const head = make("div", {}, make("h2", {}, title), search, make("button", { onclick: () => this.list.close() }, close));
    this.themed(this.list).replaceChildren(make("div", {}, head, found));
    this.list.ariaLabel = title;
    this.show(null);
    this.list.showModal();
  }
}
