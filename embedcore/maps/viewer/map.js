// An interactive map of words, for the app and for the offline HTML file. A scene holds:
//   words, dims, points (flat), title      what to draw
//   notes                                  for a figure in print
//   text                                   the viewer's own words, named as in viewer_scene.py
//   view                                   the zoom is kept for as long as this stays the same
//   shades, palette, legend                a palette index for each word; legend is [colour, text] pairs
//   tinted                                 whether the ground under the words takes their colours too
//   regions                                for each level of zoom, [name, the word in its middle] pairs
//   minor                                  function words and the like, which get their labels last
//   selected, neighbours, strangers        word indices: true neighbours, and words near only on the map
//   nearest                                each word's neighbours, where no server can be asked
//   frames, captions, followed             an animation, and the words that leave trails
//   bounds                                 two corners to frame, in place of the points
//   wheelScrolls                           the wheel moves the page, until the map is zoomed in some other way
//   labelSize, canIsolate
const MOST_STRETCH = 2.2, GLIDE_MS = 600, FRAME_MS = 28;

// A joined phrase is united_states, and people type it with a space or a hyphen.
const searchForm = (text) => text.toLowerCase().normalize("NFC").replace(/[\s_-]+/g, "_");

class WordMap {
  constructor(root, { onSelect, onLasso } = {}) {
    Object.assign(this, { root, onSelect, onLasso, camera: new Camera(), matches: [], pointers: new Map(), time: 0 });
    root.classList.add("word-map");
    root.innerHTML = `
      <canvas role="img" data-label="map"></canvas>
      <div class="map-bar">
        <div class="map-search"><input type="search" data-label="search" data-placeholder="search"><ul></ul></div>
        <div class="map-tools">
          <button data-tool="lasso" data-text="lasso" data-title="lassoHint"></button>
          <button data-tool="in" data-label="zoomIn">+</button><button data-tool="out" data-label="zoomOut">−</button>
          <button data-tool="fit" data-text="fit"></button><button data-tool="save" data-title="saveHint">PNG</button>
        </div>
      </div>
      <div class="map-foot">
        <div class="map-film"><button data-tool="play"></button><input type="range" min="0" data-label="moment"><span></span></div>
        <div class="map-legend"></div>
        <span class="map-title"></span><span class="map-stretch"></span><span class="map-turning" data-text="turning"></span>
      </div>`;
    this.canvas = this.part("canvas");
    this.listen();
    this.resizing = new ResizeObserver(() => this.redraw());
    this.resizing.observe(root);
    document.fonts.addEventListener("loadingdone", (this.fontsLoaded = () => this.redraw()));
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  close() {
    this.resizing.disconnect();
    document.fonts.removeEventListener("loadingdone", this.fontsLoaded);
    Object.assign(this, { playing: false, gliding: null });
  }

  show(scene) {
    if (!this.scene || scene.view !== this.scene.view) {
      this.camera.reset();
      Object.assign(this, { time: 0, playing: false, gliding: null, hovered: null, labels: null });
    }
    this.scene = scene;
    this.ids = scene.words.map((_, i) => i);
    const minor = new Set(scene.minor);
    this.byMerit = [...this.ids.filter((i) => !minor.has(i)), ...minor];
    this.lowered = scene.words.map(searchForm);
    this.selection = { selected: scene.selected, neighbours: scene.neighbours ?? [], strangers: scene.strangers ?? [] };
    // An animation plays on still axes, which hold its first and last frames.
    const framed = scene.bounds ?? scene.frames?.[0].concat(scene.frames.at(-1)) ?? scene.points;
    this.camera.frame(framed, scene.dims, scene.words.length > FEW ? MOST_STRETCH : 1);
    this.nameControls();
    this.part(".map-title").textContent = scene.title;
    this.part(".map-turning").hidden = scene.dims !== 3;
    this.part("[data-tool=lasso]").hidden = !scene.canIsolate;
    this.part(".map-film").hidden = !scene.frames;
    this.part(".map-film input").max = scene.frames ? scene.frames.length - 1 : 0;
    this.part(".map-legend").replaceChildren(...(scene.legend ?? []).map(([colour, text]) => {
      const item = Object.assign(document.createElement("span"), { textContent: text });
      item.style.setProperty("--swatch", colour);
      return item;
    }));
    this.search(false);
  }

  nameControls() {
    const properties = { text: "textContent", label: "ariaLabel", title: "title", placeholder: "placeholder" };
    for (const [attribute, property] of Object.entries(properties)) {
      for (const element of this.root.querySelectorAll(`[data-${attribute}]`)) {
        element[property] = this.scene.text[element.dataset[attribute]];
      }
    }
    if (this.scene.frames) this.showMoment();
  }

  showMoment() {
    const { captions, text } = this.scene;
    this.part(".map-film input").value = this.time;
    this.part(".map-film span").textContent = captions[Math.round(this.time)];
    const button = this.part("[data-tool=play]"), label = this.playing ? text.pause : text.play;
    if (button.textContent !== label) button.textContent = label; // replacing it at every frame would swallow clicks
  }

  marks() {
    const { selected, neighbours, strangers } = this.selection, marked = new Map();
    const mark = (ids, colour) => ids.forEach((i) => i != null && !marked.has(i) && marked.set(i, colour));
    mark([selected], MAP_COLOURS.selected);
    mark(this.scene.followed ?? [], MAP_COLOURS.match);
    mark(neighbours, MAP_COLOURS.neighbour);
    mark(strangers, MAP_COLOURS.stranger);
    mark(this.matches, MAP_COLOURS.match);
    return marked;
  }

  // What is in view, for a figure in print: `View` in viewer_scene.py.
  view() {
    const { camera, time, matches } = this, { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y] = camera.project(Array(this.scene.dims).fill(0), width, height);
    const region = [-x, y - height, width - x, y].map((pixels, i) => pixels / camera.scales[i % 2]);
    return { region, yaw: camera.yaw, pitch: camera.pitch, time, matches, level: this.level() };
  }

  // Regions give way to smaller ones each time the zoom doubles.
  level() {
    return Math.max(Math.floor(Math.log2(this.camera.zoom / 0.75)), 0);
  }

  isMoving() {
    return Boolean(this.playing || this.gliding);
  }

  // Region names hold only for an animation's last frame.
  regions() {
    const { regions, frames } = this.scene;
    return (this.isMoving() || (frames && this.time < frames.length - 1) ? null : regions?.[this.level()]) ?? [];
  }

  // Move the words smoothly from where they were drawn last.
  glide() {
    if (!this.points) return;
    const gliding = (this.gliding = { from: this.points, since: performance.now() });
    const advance = () => {
      if (this.gliding !== gliding) return;
      if (performance.now() - gliding.since >= GLIDE_MS) this.gliding = null;
      else setTimeout(advance, FRAME_MS);
      this.redraw();
    };
    advance();
  }

  currentPoints() {
    const points = this.pointsAtTime();
    if (!this.gliding) return points;
    const { from, since } = this.gliding, left = Math.max(1 - (performance.now() - since) / GLIDE_MS, 0);
    return points.map((value, i) => value + ((from[i] ?? value) - value) * left);
  }

  pointsAtTime() {
    const { frames, points } = this.scene;
    if (!frames) return points;
    const before = Math.floor(this.time), after = frames[Math.ceil(this.time)];
    return frames[before].map((value, i) => value + (after[i] - value) * (this.time - before));
  }

  trails() {
    const { frames, followed = [], dims } = this.scene;
    if (!frames) return [];
    const past = [...frames.slice(0, Math.floor(this.time) + 1), this.points];
    return followed.map((i) => past.flatMap((frame) => frame.slice(i * dims, (i + 1) * dims)));
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (!this.scene || !this.canvas.clientWidth) return;
      if (this.scene.frames) this.showMoment();
      this.points = this.currentPoints();
      this.pixels = this.camera.project(this.points, this.canvas.clientWidth, this.canvas.clientHeight);
      Object.assign(this, new Painter(this).paint());
      const stretch = Math.max(...this.camera.scales) / Math.min(...this.camera.scales);
      this.part(".map-stretch").textContent = stretch < 1.05 ? "" : this.scene.text.stretched.replace("{factor}", stretch.toFixed(1));
    });
  }

  // Whole words first, then prefixes, then substrings.
  search(listed = true) {
    const query = searchForm(this.part(".map-search input").value.trim());
    const rank = (i) => (this.lowered[i] === query ? 0 : this.lowered[i].startsWith(query) ? 1 : 2);
    this.matches = query ? this.ids.filter((i) => this.lowered[i].includes(query)).sort((a, b) => rank(a) - rank(b)) : [];
    const items = this.matches.slice(0, 8).map((i) =>
      Object.assign(document.createElement("li"), { textContent: this.scene.words[i], onclick: () => this.choose(i) }));
    const summary = this.scene.text.matches.replace("{count}", this.matches.length.toLocaleString("en"));
    items.push(Object.assign(document.createElement("li"), { textContent: summary, className: "map-count" }));
    this.part(".map-search ul").replaceChildren(...(query && listed ? items : []));
    this.redraw();
  }

  choose(i) {
    const [x, y] = [this.pixels[2 * i], this.pixels[2 * i + 1]], { clientWidth, clientHeight } = this.canvas;
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) this.camera.drag(clientWidth / 2 - x, clientHeight / 2 - y);
    this.part(".map-search input").value = "";
    this.selection = { selected: i, neighbours: this.scene.nearest?.[i] ?? [], strangers: [] };
    this.search();
    this.onSelect?.(this.scene.words[i]);
  }

  labelAt(x, y) {
    return this.labels?.find((l) => x >= l.left && x <= l.left + l.width && y >= l.top && y <= l.top + l.height);
  }

  // Labels are painted over the dots, so a label comes before any dot beneath it.
  wordAt(x, y) {
    const label = this.labelAt(x, y);
    if (label) return label.id;
    let best = null, least = 12 ** 2;
    for (const i of this.pixels ? this.ids : []) {
      const distance = (this.pixels[2 * i] - x) ** 2 + (this.pixels[2 * i + 1] - y) ** 2;
      if (distance < least) [best, least] = [i, distance];
    }
    return best;
  }

  hover(i) {
    if (i === this.hovered) return;
    this.hovered = i;
    this.canvas.classList.toggle("over-word", i != null);
    this.redraw();
  }

  // A point is inside if a ray from it crosses the outline an odd number of times.
  closeLasso() {
    const outline = this.lasso, inside = this.ids.filter((i) => {
      const x = this.pixels[2 * i], y = this.pixels[2 * i + 1];
      let odd = false;
      for (let a = 0, b = outline.length - 2; a < outline.length; b = a, a += 2) {
        const [xa, ya, xb, yb] = [outline[a], outline[a + 1], outline[b], outline[b + 1]];
        if (ya > y !== yb > y && x < xa + ((y - ya) / (yb - ya)) * (xb - xa)) odd = !odd;
      }
      return odd;
    });
    this.lasso = null;
    this.root.classList.remove("lassoing");
    if (inside.length) this.onLasso?.(inside.map((i) => this.scene.words[i]));
  }

  play() {
    this.playing = !this.playing;
    if (this.playing && this.time >= this.scene.frames.length - 1) this.time = 0;
    let before = performance.now();
    const advance = () => {
      const last = (this.scene.frames?.length ?? 1) - 1, now = performance.now();
      if (this.playing) this.time = Math.min(this.time + (now - before) / 400, last);
      before = now;
      this.playing &&= this.time < last;
      this.redraw();
      if (this.playing) setTimeout(advance, FRAME_MS);
    };
    advance();
  }

  listen() {
    const { canvas, camera, pointers } = this;
    const zoom = (factor, x, y) => camera.zoomAt(factor, x - canvas.clientWidth / 2, y - canvas.clientHeight / 2);
    const zoomButton = (factor) => () => {
      const { selected } = this.selection, middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
      zoom(factor, ...(selected == null ? middle : this.pixels.slice(2 * selected, 2 * selected + 2)));
    };
    const tools = {
      lasso: () => this.root.classList.toggle("lassoing"),
      in: zoomButton(1.6),
      out: zoomButton(1 / 1.6),
      fit: () => camera.reset(),
      save: () => Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "map.png" }).click(),
      play: () => this.play(),
    };
    for (const button of this.root.querySelectorAll("[data-tool]")) {
      button.onclick = () => { tools[button.dataset.tool](); this.redraw(); };
    }
    this.part(".map-film input").oninput = (event) => { this.playing = false; this.time = +event.target.value; this.redraw(); };
    this.part(".map-search input").oninput = () => this.search();
    this.part(".map-search input").onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && this.matches.length) this.choose(this.matches[0]);
    };
    canvas.onwheel = (event) => {
      if (this.scene.wheelScrolls && !event.ctrlKey && camera.zoom <= 1) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
      this.redraw();
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.travelled = 0;
      if (this.root.classList.contains("lassoing")) this.lasso = [event.offsetX, event.offsetY];
    };
    canvas.onpointermove = (event) => {
      const { offsetX: x, offsetY: y } = event, from = pointers.get(event.pointerId);
      this.hover(from ? null : this.wordAt(x, y));
      if (!from) return;
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const gap = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1;
      if (other) zoom(gap([x, y]) / gap(from), ...other);
      else if (this.lasso) this.lasso.push(x, y);
      else camera.drag(x - from[0], y - from[1], this.scene.dims === 3 && !event.shiftKey);
      this.travelled += Math.hypot(x - from[0], y - from[1]);
      pointers.set(event.pointerId, [x, y]);
      this.redraw();
    };
    canvas.onpointerleave = () => this.hover(null);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      pointers.delete(event.pointerId);
      const word = this.travelled < 5 && event.type === "pointerup" ? this.wordAt(event.offsetX, event.offsetY) : null;
      if (this.lasso) this.closeLasso();
      else if (word != null) this.choose(word);
      this.redraw();
    };
  }
}
