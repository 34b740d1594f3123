// Copies laid-out HTML as plain SVG shapes and text, which any drawing program opens.
const SVG = "http://www.w3.org/2000/svg";
const ASCENT = 0.81; // the share of a line of Arial that stands above its baseline
const SIDES = ["Top", "Right", "Bottom", "Left"];

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, typeof value === "number" ? +value.toFixed(3) : value);
  }
  return element;
}

// Many programs read no colour with an alpha channel.
function paint(role, colour, opacity = 1) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g) ?? [];
  if (red == null || !+alpha) return { [role]: "none" };
  return { [role]: `rgb(${red},${green},${blue})`, [`${role}-opacity`]: alpha * opacity < 1 ? alpha * opacity : null };
}

const printable = (text) => text.toWellFormed().replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");

// Each line that a text node takes up, with its box.
function linesOf(node) {
  const range = document.createRange(), lines = [];
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = range.getBoundingClientRect(), line = lines.at(-1);
    const isTurned = getComputedStyle(node.parentElement).writingMode !== "horizontal-tb";
    if (line && (isTurned || box.top < line.top + box.height / 2 || !box.height)) line.end = index + letter.length;
    else lines.push({ start: index, end: index + letter.length, top: box.top });
  }
  return lines.map(({ start, end }) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return { text: range.toString().replace(/[ \t\r\n]+/g, " "), box: range.getBoundingClientRect() };
  });
}

class Tracing {
  constructor(sheet) {
    Object.assign(this, { origin: sheet.getBoundingClientRect(), shapes: [], over: [], right: 0 });
    this.trace(sheet, 1);
  }

  place({ left, top, width, height }) {
    return { x: left - this.origin.left, y: top - this.origin.top, width, height };
  }

  add(element, { x, width }, layer = this.shapes) {
    layer.push(element);
    this.right = Math.max(this.right, x + width);
  }

  trace(element, opacity) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    opacity *= style.opacity;
    this.box(element, style, opacity);
    if (element instanceof SVGSVGElement) return this.drawing(element);
    for (const child of element.childNodes) {
      if (child instanceof Element) this.trace(child, opacity);
      else if (child instanceof Text) this.text(child, style, opacity);
    }
  }

  box(element, style, opacity) {
    const box = this.place(element.getBoundingClientRect()), { x, y, width, height } = box;
    const rx = parseFloat(style.borderTopLeftRadius) || null, fill = paint("fill", style.backgroundColor, opacity);
    if (fill.fill !== "none") this.add(shape("rect", { ...box, rx, ...fill }), box);
    if (element.matches(".wv-bar")) {
      const share = parseFloat(style.getPropertyValue("--share")) / 100;
      const bar = { x, y: y + height / 8, width: width * share, height: height * 0.75 };
      this.add(shape("rect", { ...bar, ...paint("fill", style.backgroundImage) }), box);
    }
    const stroke = (edge) => parseFloat(style[`${edge}Width`]) && style[`${edge}Style`] !== "none" && {
      fill: "none",
      "stroke-width": parseFloat(style[`${edge}Width`]),
      "stroke-dasharray": style[`${edge}Style`] === "dashed" ? "4 3" : null,
      ...paint("stroke", style[`${edge}Color`], opacity),
    };
    const borders = SIDES.map((side) => stroke(`border${side}`));
    const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]];
    const edges = borders.every(Boolean)
      ? [shape("rect", { ...box, rx, ...borders[0] })]
      : borders.map((border, i) => border && shape("path", { d: `M${corners[i]}L${corners[i + 1]}`, ...border }));
    edges.push(stroke("outline") && shape("rect", { ...box, ...stroke("outline") }));
    for (const edge of edges) if (edge && edge.getAttribute("stroke") !== "none") this.add(edge, box, this.over);
  }

  // A line is anchored as it is aligned, so that it keeps its place in another machine's font.
  text(node, style, opacity) {
    const isRight = style.textAlign === "right" || node.parentElement.closest(".wv-left");
    const isAlone = node.parentElement.childNodes.length === 1 && !node.parentElement.matches("b");
    const [anchor, along] = !isAlone ? [null, 0] : isRight ? ["end", 1] : style.textAlign === "center" ? ["middle", 0.5] : [null, 0];
    for (const line of linesOf(node)) {
      const box = this.place(line.box), { x, y, width, height } = box;
      const position = style.writingMode === "horizontal-tb"
        ? { x: x + along * width, y: y + ASCENT * height, "text-anchor": anchor }
        : { transform: `translate(${x + ASCENT * width} ${y + height}) rotate(-90)` };
      const text = shape("text", {
        ...position,
        "font-size": parseFloat(style.fontSize),
        "font-weight": style.fontWeight >= 600 ? "bold" : null,
        "font-style": style.fontStyle === "italic" ? "italic" : null,
        ...paint("fill", style.color, opacity),
      });
      text.textContent = printable(line.text);
      this.add(text, box);
    }
  }

  drawing(svg) {
    const { a, d, e, f } = svg.getScreenCTM(), { x, y } = this.place({ left: e, top: f });
    const group = shape("g", { transform: `matrix(${a} 0 0 ${d} ${x} ${y})` });
    if (svg.matches(".wv-strip")) group.setAttribute("shape-rendering", "crispEdges");
    group.append(...svg.cloneNode(true).children);
    if (svg.matches(".wv-drawing, .wv-strip")) { // Plotly's own SVG needs no style sheet
      const originals = svg.querySelectorAll("*");
      group.querySelectorAll("*").forEach((copy, i) => withoutStyleSheet(copy, getComputedStyle(originals[i])));
    }
    const texts = document.createTreeWalker(group, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = printable(texts.currentNode.data);
    this.add(group, this.place(svg.getBoundingClientRect()));
  }
}

// The halo around a label goes: without `paint-order`, which few programs know, it would cover the letters.
function withoutStyleSheet(copy, style) {
  if (copy.matches("title")) return copy.remove();
  for (const name of ["style", "data-pick"]) copy.removeAttribute(name);
  if (copy.matches("g")) return;
  const isText = copy.matches("text");
  const attributes = { ...paint("fill", style.fill), ...paint("stroke", isText ? "none" : style.stroke) };
  if (isText) Object.assign(attributes, { "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight >= 600 ? "bold" : null });
  for (const [name, value] of Object.entries(attributes)) if (value != null) copy.setAttribute(name, value);
}
