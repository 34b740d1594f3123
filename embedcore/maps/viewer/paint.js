// Draws one frame of a WordMap. Words reach the canvas only through fillText, so they stay text.
const MAP_COLOURS = { point: "#7d93ad", selected: "#2f7fd1", neighbour: "#d9780b", stranger: "#b5569b", match: "#0f9a76" };
const FEW = 150; // as in clusters.py
const CROWD = 6000; // more points in view than this are drawn as their density
const MOST_FOR_LABELS = 30_000; // with more in view, labels that have not been fetched are not asked for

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
    const [across, down] = [this.width, this.height].map((length) => Math.round(length * ratio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.pen = canvas.getContext("2d");
    this.pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.unnamed = []; // points whose labels are wanted, and have not been fetched
    Object.assign(this, { ink: style.color, paper: style.backgroundColor, family: style.fontFamily });
  }

  visible(i) {
    const x = this.pixels[2 * i], y = this.pixels[2 * i + 1];
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  word(i, isWanted = true) {
    const word = this.map.word(i);
    if (word === undefined && isWanted) this.unnamed.push(i);
    return word;
  }

  setFont(font) {
    const { widths } = this.map;
    this.pen.font = `${font} ${this.family}`;
    if (!widths.has(font) || widths.get(font).size > 50_000) widths.set(font, new Map());
    this.widths = widths.get(font);
  }

  widthOf(text) {
    if (!this.widths.has(text)) this.widths.set(text, this.pen.measureText(text).width);
    return this.widths.get(text);
  }

  dots(ids, radius, colourOf) {
    const { pen, pixels } = this, round = ids.length <= 2500;
    let colour;
    for (const i of ids) {
      if (!this.visible(i)) continue;
      if (colour !== colourOf(i)) pen.fillStyle = colour = colourOf(i);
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
    const { pen, map: { seen, scene } } = this, shapes = scene.palette.map(() => new Path2D()), covered = new Set();
    for (const i of seen) {
      const [x, y] = this.at(i), cell = Math.round((2 * x) / radius) + 4096 * Math.round((2 * y) / radius);
      if (covered.has(cell)) continue;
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
    return this.map.at(i);
  }

  // A name stands on the middle of its region, or as near to it as there is room.
  regionNames(space, size) {
    const { pen, map } = this, named = [];
    this.setFont(`italic 700 ${size}px`);
    for (const [name, middle] of map.regions().filter(([, middle]) => this.visible(middle))) {
      const [x, y] = this.at(middle), width = this.widthOf(name);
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
  labels(marked, lit, rare) {
    const { pen, map } = this, size = map.scene.labelSize ?? 13, space = new LabelSpace(this.width, this.height), placed = [];
    space.claim(0, 0, map.camera.covered, this.height, true);
    Object.assign(pen, { textBaseline: "top", lineJoin: "round" });
    const write = (i, colour, places, margin, isWanted) => {
      const word = this.word(i, isWanted), [x, y] = this.at(i);
      if (!word) return;
      const width = this.widthOf(word);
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
    this.setFont(`600 ${size}px`);
    shown.forEach(([i, colour], order) => write(i, colour, order < 40 ? rings : rings.slice(0, 4), 0));
    const regionLabels = this.regionNames(space, size + (this.width < 500 ? 1 : 3));
    this.setFont(`${size}px`);
    const { seen, minor } = map, few = seen.length <= FEW, isCrowd = seen.length > CROWD;
    const kept = map.isMoving() ? (map.labels ?? []).map(({ id }) => id) : [], first = [...seen.subarray(0, 3000 + minor.size)];
    const byMerit = [...kept, ...(lit ?? (rare.length > FEW ? [] : rare)).slice(0, 300), ...first.filter((i) => !minor.has(i)), ...first.filter((i) => minor.has(i))];
    // Over a crowd the regions' names matter most, so the words leave more of it clear.
    const places = rings.slice(0, few ? 16 : 1), margin = few ? 0 : isCrowd && regionLabels.length ? 22 : 9;
    for (const i of new Set(byMerit.slice(0, map.isMoving() ? 300 + kept.length : isCrowd ? 1500 : 3000))) {
      if (marked.has(i) || !this.visible(i)) continue;
      pen.globalAlpha = lit ? (map.lit[i] ? 1 : 0.5) : regionLabels.length ? 0.8 : marked.size ? 0.85 : 1;
      write(i, this.ink, places, margin, seen.length <= MOST_FOR_LABELS);
    }
    pen.globalAlpha = 1;
    return { labels: placed, regionLabels };
  }

  // The word under the pointer is named over the labels. Making room for it would move the one being aimed at.
  pointedAt(i, placed) {
    const { pen, map } = this, size = map.scene.labelSize ?? 13, word = this.word(i), [x, y] = this.at(i);
    this.dots([i], 4, () => MAP_COLOURS.match);
    if (!word) return;
    const label = placed.find(({ id }) => id === i);
    if (label) return pen.fillRect(label.left, label.top + label.height, label.width, 2);
    this.setFont(`600 ${size}px`);
    const width = this.widthOf(word), left = Math.max(Math.min(x - width / 2, this.width - width - 3), 3);
    const top = y < size + 20 ? y + 16 : y - size - 16;
    pen.fillRect(left - 3, top - 2, width + 6, size + 4);
    pen.fillStyle = "#fff";
    pen.fillText(word, left, top);
  }

  // As dots, or as their density. Without `shades`, all take the palette's first colour.
  points(ids, radius, alpha, shades, palette) {
    this.pen.globalAlpha = alpha;
    if (ids.length > CROWD) this.map.density.draw(this, ids, shades, palette);
    else this.dots(ids, radius, (i) => palette[shades ? shades[i] : 0]);
  }

  // The points in view for which `table[keys[i]]` holds, or `table[i]`.
  among(table, keys) {
    const { seen } = this.map, found = new Uint32Array(seen.length);
    let count = 0;
    for (let k = 0; k < seen.length; k++) if (table[keys ? keys[seen[k]] : seen[k]]) found[count++] = seen[k];
    return found.subarray(0, count);
  }

  paint() {
    const { pen, map } = this, { scene, camera } = map, marked = map.marks();
    pen.fillStyle = this.paper;
    pen.fillRect(0, 0, this.width, this.height);
    if (scene.dims === 3) {
      const ends = camera.project(camera.boxEdges(), this.width, this.height);
      for (let i = 0; i < ends.length; i += 4) this.path(ends.slice(i, i + 4), "#8885", 1);
    }
    const { seen } = map, { shades } = scene, palette = shades ? scene.palette : [MAP_COLOURS.point];
    const byZoom = Math.max(100 / Math.sqrt(map.count), 1) * camera.zoom ** 0.3;
    const radius = Math.min(map.isShadeShown || map.count > CROWD ? Math.max(byZoom, 60 / Math.sqrt(seen.length + 200)) : byZoom, 5);
    const lit = map.lit && this.among(map.lit);
    if (scene.tinted && scene.dims === 2 && map.count > FEW && map.count <= CROWD && !map.isMoving()) {
      this.ground(Math.min(this.width / 55, 15) * Math.min(camera.zoom, 9) ** 0.5);
    }
    this.points(seen, radius, lit ? 0.22 : map.count > CROWD ? 0.9 : marked.size && !shades ? 0.4 : 0.65, shades, palette);
    if (lit) { // they keep a colour that the legend explains
      const colours = scene.legend?.length ? [shades, palette] : [null, [MAP_COLOURS.match]];
      this.points(lit, Math.min(radius + (lit.length > 1000 ? 0.3 : 1.2), 5), 0.95, ...colours);
    }
    const rare = !lit && map.count > FEW && map.isSmallGroup.includes(1) ? this.among(map.isSmallGroup, shades) : [];
    pen.globalAlpha = 0.95;
    this.dots(rare, Math.max(radius, rare.length > FEW ? 1.8 : 3.5), (i) => palette[shades[i]]);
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
    if (selected === map.count) this.dots([selected], 4, () => this.paper); // hollow, as this is not its own place
    const written = this.labels(marked, lit, rare);
    if (map.hovered != null) this.pointedAt(map.hovered, written.labels);
    if (map.lasso) this.path([...map.lasso, ...map.lasso.slice(0, 2)], this.ink, 1.5, [5, 4]);
    if (map.motions.has("fade")) {
      pen.globalAlpha = map.fading.left ?? 1;
      pen.drawImage(map.fading.picture, 0, 0, this.width, this.height);
      pen.globalAlpha = 1;
    }
    return { ...written, unnamed: this.unnamed };
  }
}
