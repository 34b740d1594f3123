// Draws one frame of a WordMap. Words reach the canvas only through fillText, so they stay text.
const MAP_COLOURS = { point: "#7d93ad", selected: "#2f7fd1", neighbour: "#d9780b", stranger: "#b5569b", match: "#0f9a76" };
const FEW = 150; // as in clusters.py

// Remembers which cells of a coarse grid hold a label, so that no two labels overlap.
class LabelSpace {
  constructor(width, height) {
    Object.assign(this, { width, height, columns: Math.ceil(width / 4) + 1 });
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / 4) + 1));
  }

  claim(x, y, width, height, force = false) {
    if (!force && (x < 0 || y < 0 || x + width > this.width || y + height > this.height)) return false;
    const [left, right] = [Math.max(x, 0) >> 2, Math.min(x + width, this.width) >> 2];
    const [top, bottom] = [Math.max(y, 0) >> 2, (y + height) >> 2];
    for (let row = top; row <= bottom && !force; row++) {
      for (let column = left; column <= right; column++) if (this.taken[row * this.columns + column]) return false;
    }
    for (let row = top; row <= bottom; row++) this.taken.fill(1, row * this.columns + left, row * this.columns + right + 1);
    return true;
  }
}

class Painter {
  constructor(map) {
    const ratio = window.devicePixelRatio || 1, { canvas } = map, style = getComputedStyle(map.root);
    Object.assign(this, { map, width: canvas.clientWidth, height: canvas.clientHeight, pixels: map.pixels });
    canvas.width = this.width * ratio;
    canvas.height = this.height * ratio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(ratio, ratio);
    Object.assign(this, { ink: style.color, paper: style.backgroundColor, family: style.fontFamily });
  }

  visible(i) {
    const x = this.pixels[2 * i], y = this.pixels[2 * i + 1];
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  dots(ids, radius, colourOf) {
    const { pen, pixels } = this, round = ids.length <= 5000;
    for (const i of ids) {
      if (!this.visible(i)) continue;
      pen.fillStyle = colourOf(i);
      if (round) {
        pen.beginPath();
        pen.arc(pixels[2 * i], pixels[2 * i + 1], radius, 0, 7);
        pen.fill();
      } else {
        pen.fillRect(pixels[2 * i] - radius, pixels[2 * i + 1] - radius, 2 * radius, 2 * radius);
      }
    }
  }

  // One faint shape for each colour, so that a region reads as a piece of ground.
  ground(radius) {
    const { pen, map: { ids, scene } } = this, shapes = scene.palette.map(() => new Path2D()), covered = new Set();
    for (const i of ids) {
      const [x, y] = this.at(i), cell = Math.round((2 * x) / radius) + 4096 * Math.round((2 * y) / radius);
      if (!this.visible(i) || covered.has(cell)) continue;
      covered.add(cell);
      shapes[scene.shades[i]].moveTo(x + radius, y);
      shapes[scene.shades[i]].arc(x, y, radius, 0, 7);
    }
    pen.globalAlpha = 0.14;
    shapes.forEach((shape, shade) => {
      pen.fillStyle = scene.palette[shade];
      pen.fill(shape);
    });
  }

  path(pixels, colour, width, dash = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.setLineDash(dash);
    pen.beginPath();
    for (let i = 0; i < pixels.length; i += 2) pen.lineTo(pixels[i], pixels[i + 1]);
    pen.stroke();
    pen.setLineDash([]);
  }

  at(i) {
    return [this.pixels[2 * i], this.pixels[2 * i + 1]];
  }

  // A name stands on the middle of its region, or as near to it as there is room.
  regionNames(space, size) {
    const { pen, map } = this, named = [];
    pen.font = `italic 700 ${size}px ${this.family}`;
    for (const [name, middle] of map.regions().filter(([, middle]) => this.visible(middle))) {
      const [x, y] = this.at(middle), { width } = pen.measureText(name);
      const left = Math.max(Math.min(x - width / 2, this.width - width - 8), map.camera.zoom === 1 ? map.camera.covered + 8 : 8);
      const top = [0, -1, 1, -2, 2].map((rows) => y + (rows * 1.2 - 0.5) * size).find((top) => space.claim(left - 6, top - 3, width + 12, size + 6));
      if (top === undefined) continue;
      const tint = map.scene.tinted ? map.scene.palette[map.scene.shades[middle]] : this.ink;
      Object.assign(pen, { strokeStyle: this.paper, lineWidth: 4, fillStyle: tint });
      pen.strokeText(name, left, top);
      pen.fillText(name, left, top);
      Object.assign(pen, { fillStyle: this.ink, globalAlpha: 0.55 }); // the tint alone is too pale to read
      pen.fillText(name, left, top);
      pen.globalAlpha = 1;
      named.push({ word: name, left, top, width, height: size });
    }
    return named;
  }

  // Marked words try rings of places further and further out. Then come the regions' names, and the rest of
  // the words, most frequent first, get one try, or two rings if few are in view. While the map moves, those that
  // have a label keep it.
  labels(marked, faded) {
    const { pen, map } = this, size = map.scene.labelSize ?? 13, space = new LabelSpace(this.width, this.height);
    const origin = map.canvas.getBoundingClientRect(), placed = [];
    for (const overlay of map.root.querySelectorAll(".map-bar > *")) {
      const box = overlay.getBoundingClientRect();
      if (box.width) space.claim(box.left - origin.left, box.top - origin.top, box.width, box.height, true);
    }
    space.claim(0, 0, map.camera.covered, this.height, true);
    Object.assign(pen, { textBaseline: "top", lineJoin: "round" });
    const write = (i, colour, places, margin) => {
      const word = map.scene.words[i], [x, y] = this.at(i), width = pen.measureText(word).width;
      for (const [angle, distance] of places) {
        const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
        const left = x + dx * distance + ((dx - 1) * width) / 2, top = y + dy * distance + ((dy - 1) * size) / 2;
        if (!space.claim(left - margin, top - margin / 2, width + 2 * margin, size + margin)) continue;
        if (distance > 10) this.path([x, y, x + dx * distance, y + dy * distance], colour, 0.5);
        Object.assign(pen, { strokeStyle: this.paper, lineWidth: 4, fillStyle: colour });
        pen.strokeText(word, left, top);
        pen.fillText(word, left, top);
        placed.push({ id: i, word, left, top, width, height: size });
        return;
      }
    };
    const rings = [7, 20, 36, 54].flatMap((distance) => [0, 4, 6, 2, 7, 1, 5, 3].map((k) => [(k * Math.PI) / 4, distance]));
    const shown = [...marked].filter(([i]) => this.visible(i)).slice(0, 150);
    for (const [i] of shown.slice(0, 1)) space.claim(this.at(i)[0] - 2, this.at(i)[1] - 2, 4, 4);
    pen.font = `600 ${size}px ${this.family}`;
    shown.forEach(([i, colour], order) => write(i, colour, order < 40 ? rings : rings.slice(0, 4), 0));
    const names = this.regionNames(space, size + 3);
    pen.font = `${size}px ${this.family}`;
    pen.globalAlpha = names.length ? 0.72 : faded ? 0.85 : 1;
    const few = map.ids.filter((i) => this.visible(i)).length <= FEW;
    const kept = map.isMoving() ? (map.labels ?? []).map(({ id }) => id) : [];
    let tries = map.isMoving() ? 300 : 3000;
    for (const i of kept.length ? new Set([...kept, ...map.byMerit]) : map.byMerit) {
      if (marked.has(i) || !this.visible(i)) continue;
      write(i, this.ink, few ? rings.slice(0, 16) : rings.slice(0, 1), few ? 0 : 9);
      if (!tries--) break;
    }
    pen.globalAlpha = 1;
    return { labels: placed, names };
  }

  // The word under the pointer is named over the labels. Making room for it would move the one being aimed at.
  pointedAt(i, placed) {
    const { pen, map } = this, size = map.scene.labelSize ?? 13, word = map.scene.words[i], [x, y] = this.at(i);
    this.dots([i], 4, () => MAP_COLOURS.match);
    const label = placed.find(({ id }) => id === i);
    if (label) return pen.fillRect(label.left, label.top + label.height, label.width, 2);
    pen.font = `600 ${size}px ${this.family}`;
    const { width } = pen.measureText(word), left = Math.max(Math.min(x - width / 2, this.width - width - 3), 3);
    const top = y < size + 20 ? y + 16 : y - size - 16;
    pen.fillRect(left - 3, top - 2, width + 6, size + 4);
    pen.fillStyle = "#fff";
    pen.fillText(word, left, top);
  }

  paint() {
    const { pen, map } = this, { scene, camera } = map, marked = map.marks();
    pen.fillStyle = this.paper;
    pen.fillRect(0, 0, this.width, this.height);
    if (scene.dims === 3) {
      const ends = camera.project(camera.boxEdges(), this.width, this.height);
      for (let i = 0; i < ends.length; i += 4) this.path(ends.slice(i, i + 4), "#8885", 1);
    }
    const radius = Math.min(Math.max(100 / Math.sqrt(map.ids.length), 1) * camera.zoom ** 0.3, 5);
    if (scene.tinted && scene.dims === 2 && map.ids.length > FEW && !map.isMoving()) {
      this.ground(Math.min(this.width / 55, 15) * Math.min(camera.zoom, 9) ** 0.5);
    }
    pen.globalAlpha = marked.size && !scene.shades ? 0.4 : 0.65;
    this.dots(map.ids, radius, (i) => (scene.shades ? scene.palette[scene.shades[i]] : MAP_COLOURS.point));
    pen.globalAlpha = 1;
    for (const trail of map.trails()) this.path(camera.project(trail, this.width, this.height), this.ink, 1.2);
    const { selected, neighbours, strangers } = map.selection;
    if (selected != null) {
      for (const i of neighbours) this.path([...this.at(selected), ...this.at(i)], MAP_COLOURS.neighbour, 1.2);
      for (const i of strangers) this.path([...this.at(selected), ...this.at(i)], MAP_COLOURS.stranger, 1, [3, 3]);
    }
    this.dots([...marked.keys()].slice(0, FEW), Math.min(radius + 1.5, 5) + 1.5, () => this.paper);
    this.dots([...marked.keys()].reverse(), Math.min(radius + 1.5, 5), (i) => marked.get(i));
    if (selected != null) this.dots([selected], 7, () => MAP_COLOURS.selected);
    const written = this.labels(marked, marked.size > 0);
    if (map.hovered != null) this.pointedAt(map.hovered, written.labels);
    if (map.lasso) this.path([...map.lasso, ...map.lasso.slice(0, 2)], this.ink, 1.5, [5, 4]);
    return written;
  }
}
