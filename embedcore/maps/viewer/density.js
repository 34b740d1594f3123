// Draws more points than there are pixels for: a small cell's colour is that of one of its points, and its
// strength grows with their number. It needs no WebGL, and is quicker than WebGL without a graphics card.
class DensityLayer {
  constructor() {
    this.canvas = document.createElement("canvas");
    this.pen = this.canvas.getContext("2d");
  }

  channels(colour) {
    this.pen.fillStyle = colour; // which reads back as #rrggbb
    return [1, 3, 5].map((at) => parseInt(this.pen.fillStyle.slice(at, at + 2), 16) || 0);
  }

  resize(columns, rows) {
    if (this.image?.width === columns && this.image.height === rows) return;
    Object.assign(this.canvas, { width: columns, height: rows });
    this.image = new ImageData(columns, rows);
    this.cells = new Int32Array(2 * columns * rows); // a count, and the lot and shade of the point that shows
  }

  // A pixel for each shade and count, on a log scale up to `full`.
  tones(palette, ink, full) {
    const tones = new Uint32Array(256 * palette.length), bytes = new Uint8Array(tones.buffer), deep = this.channels(ink);
    palette.map((colour) => this.channels(colour)).forEach((own, shade) => {
      for (let count = 1; count < 256; count++) {
        const level = Math.min(Math.log(count) / Math.log(full), 1), at = 4 * (256 * shade + count);
        for (let c = 0; c < 3; c++) bytes[at + c] = own[c] + (deep[c] - own[c]) * (0.1 + 0.35 * level ** 3);
        bytes[at + 3] = 255 * Math.min(0.55 + 0.7 * level, 1);
      }
    });
    return tones;
  }

  draw({ pen, pixels, width, height, ink, map: { camera } }, ids, shades, palette) {
    const cell = (width < 600 ? 1 : 2) + (ids.length < 30_000), perPixel = 1 / cell;
    const columns = Math.ceil(width / cell) + 3, rows = Math.ceil(height / cell) + 3;
    // The cells move with the map, so the picture does not shimmer while it is dragged.
    const [left, top] = [camera.panX, camera.panY].map((pan) => (((pan % cell) + cell) % cell) - cell);
    this.resize(columns, rows);
    const cells = this.cells.fill(0);
    let filled = 0;
    for (let k = 0; k < ids.length; k++) {
      const i = ids[k], at = 2 * ((((pixels[2 * i + 1] - top) * perPixel) | 0) * columns + (((pixels[2 * i] - left) * perPixel) | 0));
      // By lot, since the first or last point would favour the colours of frequent or rare words.
      const lot = (Math.imul(i, 0x9e3779b1) >>> 2 & ~255) | (shades ? shades[i] : 0);
      const lead = lot - cells[at + 1]; // no branches: they would be mispredicted half the time
      cells[at + 1] = lot - (lead & (lead >> 31));
      filled += (cells[at]++ - 1) >>> 31;
    }
    const tones = this.tones(palette, ink, Math.min((7 * ids.length) / filled, 255)), out = new Uint32Array(this.image.data.buffer);
    for (let at = 0; at < out.length; at++) out[at] = tones[256 * (cells[2 * at + 1] & 255) + Math.min(cells[2 * at], 255)];
    this.pen.putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.canvas, left, top, columns * cell, rows * cell);
  }
}
