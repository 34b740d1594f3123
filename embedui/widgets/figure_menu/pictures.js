// A figure as a file for print: on white, at one width whatever the window's, with its title and legend.
const FONTS = "Arial, Helvetica, 'Liberation Sans', 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif";
const PRINT = { width: 624, margin: 10, pixels: 1950, mostPixels: 60e6, longestSide: 16000 }; // 6.5 inches, at 300 dpi

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function legendOf(legend) {
  return element("div", { className: "wv-print-legend" }, ...legend.map(([colour, textContent]) =>
    element("span", {}, element("i", { style: `background:${colour}` }), element("span", { textContent }))));
}

// `content` is laid out off screen, under the rules for .wv-print in style.css.
function sheetAsSvg(content, { title, source, legend }) {
  const sheet = element(
    "div",
    { className: "wv-figure wv-print", style: `width:${PRINT.width - 2 * PRINT.margin}px;font-family:${FONTS}` },
    element("div", { className: "wv-print-title", textContent: title }),
    element("div", { className: "wv-print-source", textContent: source }),
    content,
    legendOf(legend),
  );
  for (const drawing of sheet.querySelectorAll(".wv-drawing")) drawing.style = `margin:0;width:${drawing.viewBox.baseVal.width}px`;
  document.body.append(sheet);
  try {
    const { shapes, over, right, origin } = new Tracing(sheet), { margin } = PRINT;
    const [width, height] = [right, origin.height].map((length) => Math.ceil(length + 2 * margin));
    const svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONTS });
    const group = shape("g", { transform: `translate(${margin} ${margin})` });
    for (const part of shapes.concat(over)) group.append(part);
    svg.append(shape("rect", { width, height, fill: "#fff" }), group);
    return new XMLSerializer().serializeToString(svg);
  } finally {
    sheet.remove();
  }
}

function markupAsSvg(body, figure) {
  return sheetAsSvg(body.cloneNode(true), figure);
}

// The chart as it is zoomed, less the page's theme and the presenter's large type.
async function chartAsSvg(chart, figure) {
  const axis = { automargin: true, gridcolor: "#e6e6e6", zerolinecolor: "#bbb", linecolor: "#888", showline: true, title: { standoff: 10 } };
  const layout = JSON.parse(JSON.stringify(chart.layout, (name, value) => (/^(template|font|tickfont)$/.test(name) ? undefined : value)));
  Object.assign(layout, {
    template: { layout: { xaxis: axis, yaxis: axis } },
    font: { family: FONTS, size: 12, color: "#222" },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    legend: { ...layout.legend, maxheight: 1000 },
    margin: { l: 10, r: 16, t: 12, b: 10 },
  });
  const data = chart.data.map(({ selectedpoints, ...trace }) => trace);
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${FONTS}` });
  const longestName = Math.max(...data.map(({ name = "" }) => pen.measureText(name).width));
  const width = Math.ceil(Math.max(PRINT.width - 2 * PRINT.margin, longestName + 130));
  const text = await window.Plotly.toImage({ data, layout }, { format: "svg", width, height: 360, imageDataOnly: true });
  const svg = new DOMParser().parseFromString(printable(text), "image/svg+xml").documentElement;
  svg.style = "display:block";
  return sheetAsSvg(svg, figure);
}

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

// A canvas writes no resolution, and a word processor would then take the picture for a poster.
function withResolution(png, dpi) {
  const HEADER = 33, chunk = new Uint8Array(21), fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const offset of [8, 12]) fields.setUint32(offset, Math.round(dpi / 0.0254));
  chunk[16] = 1; // per metre
  fields.setUint32(17, crc32(chunk.subarray(4, 17)));
  return new Blob([png.slice(0, HEADER), chunk, png.slice(HEADER)], { type: "image/png" });
}

// Drawn here, with the visitor's fonts, so that Chinese needs none on the server.
async function svgAsPng(svg) {
  const image = element("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(
    PRINT.pixels / Math.min(width, PRINT.width),
    Math.sqrt(PRINT.mostPixels / (width * height)),
    PRINT.longestSide / Math.max(width, height),
  );
  const canvas = element("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0, canvas.width, canvas.height);
  return withResolution(await new Promise((resolve) => canvas.toBlob(resolve)), 96 * scale);
}
