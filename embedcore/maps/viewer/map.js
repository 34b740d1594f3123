// An interactive map of points, for the app and for the offline HTML file. A scene holds:
//   words, dims, points (flat), title      what to draw. Earlier points get their labels first
//   count, files, tiling, named            a large map's, in place of its words and arrays: see packing.py
//   notes                                  for a figure in print
//   text                                   the viewer's own words, named as in viewer_scene.py
//   view                                   the zoom is kept for as long as this stays the same
//   digest, isPreview                      new points in the same view, or after a preview, come in smoothly
//   shades, palette, legend                a palette index for each word; legend is [colour, text] pairs
//   legendTitle                            what the colours stand for
//   tinted                                 whether the ground under the words takes their colours too
//   regions                                for each level of zoom, [name, the word in its middle] pairs
//   minor                                  function words and the like, which get their labels last
//   selected, neighbours, strangers        word indices: true neighbours, and words near only on the map
//   guest                                  [word, index]: a chosen word that is not mapped, drawn beside another
//   highlighted                            word indices; the other points fade
//   vocabulary                             the address of every word, which the search also looks through
//   nearest                                each word's neighbours, where no server can be asked
//   frames, captions, followed             an animation, and the words that leave trails
//   bounds                                 two corners to frame, in place of the points
//   wheelScrolls                           the wheel moves the page, until the map is zoomed in some other way
//   labelSize, hasLasso
const MOST_STRETCH = 2.2, GLIDE_MS = 600, FLIGHT_MS = 700, FRAME_MS = 28;
const READABLE = 500; // about so many points are in view after a flight
const SMALL_GROUP = 1500, SMALL_SHARE = 0.01; // a colour within both keeps its dots on top of a crowd
const MOST_SLID = 40; // pixels that a large map's picture is moved by, before it is drawn again

const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

class WordMap {
  constructor(root) {
    Object.assign(this, { root, camera: new Camera(), density: new DensityLayer(), time: 0 });
    Object.assign(this, { motions: new Map(), loads: new Set(), files: new Map(), widths: new Map(), only: new Set() });
    root.classList.add("word-map");
    root.innerHTML = `
      <div class="map-bar">
        <div class="map-search"><input type="search" data-label="search" data-placeholder="search"><ul></ul></div>
        <div class="map-tools">
          <button data-tool="lasso" data-text="lasso" data-title="lassoHint" aria-pressed="false"></button>
          <button data-tool="in" data-label="zoomIn">+</button><button data-tool="out" data-label="zoomOut">−</button>
          <button data-tool="fit" data-text="fit"></button><button data-tool="save" data-title="saveHint">PNG</button>
        </div>
      </div>
      <canvas role="img" tabindex="0" data-label="map"></canvas>
      <div class="map-foot">
        <div class="map-film"><button data-tool="play"></button><input type="range" min="0" data-label="moment"><span></span></div>
        <div class="map-legend" role="group" data-label="legendHint" data-title="legendHint"></div>
        <span class="map-title"></span><span class="map-stretch"></span><span class="map-turning" data-text="turning"></span><span class="map-density"></span>
        <div class="map-failed" role="alert"></div>
      </div>`;
    this.canvas = this.part("canvas");
    this.search = new Search(this);
    this.listen();
    listenForGestures(this);
    this.resizing = new ResizeObserver(() => this.redraw());
    this.resizing.observe(this.canvas);
    document.fonts.addEventListener("loadingdone", (this.fontsLoaded = () => {
      this.widths.clear();
      this.redraw();
    }));
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  close() {
    this.resizing.disconnect();
    document.fonts.removeEventListener("loadingdone", this.fontsLoaded);
    this.playing = false;
    this.motions.clear();
  }

  // Whether nothing is on its way, and the picture is still. An animation that plays does not count.
  isAtRest() {
    return Boolean(this.drawn) && !this.loads.size && !this.motions.size && !this.wanting && !this.sliding && (!this.pending || this.playing);
  }

  // Notes a request to the server, and says so under the map if it fails.
  async track(request) {
    this.loads.add(request);
    try {
      await request;
      this.part(".map-failed").textContent = "";
    } catch {
      this.part(".map-failed").textContent = this.latest.text.failed;
    }
    this.loads.delete(request);
  }

  // The scene before stays on screen until this one's files have come.
  show(scene) {
    this.latest = scene;
    if (!scene.files) return this.present(scene);
    if (!this.scene) this.nameControls(scene.text);
    this.track(this.unpack(scene).then(
      (whole) => this.latest === scene && this.present(whole),
      (error) => this.latest === scene && Promise.reject(error),
    ));
  }

  async unpack(scene) {
    const { files, tiling, dims } = scene, earlier = this.files, kept = (this.files = new Map());
    const read = (url, decode) => {
      if (!url) return undefined;
      const reading = earlier.get(url) ?? fetchGzip(url).then(decode);
      reading.catch(() => this.files.delete(url));
      return kept.set(url, reading).get(url);
    };
    const array = (Type) => async (body) => new Type(await body.arrayBuffer());
    const [grid, first, shades, highlighted] = await Promise.all([
      read(files.points, array(Uint16Array)),
      read(files.first, (body) => body.json()),
      read(files.shades, array(Uint8Array)),
      read(files.highlighted, array(Uint32Array)),
    ]);
    let { points, names } = this.scene ?? {};
    if (!names || scene.digest !== this.scene.digest) {
      points = new Float32Array(grid.length);
      for (let i = 0; i < grid.length; i++) points[i] = tiling.low[i % dims] + grid[i] * tiling.step;
      names = new Names(first, files, tiling, grid, dims);
      if (!files.tiles) await names.remote.load();
    }
    for (const [id, word] of scene.named) names.fetched.set(id, word);
    return { ...scene, points, names, shades, highlighted };
  }

  present(scene) {
    const before = this.scene, earlierNames = this.names, isNewView = scene.view !== before?.view || !before;
    const hasMoved = Boolean(this.pixels) && scene.digest !== before.digest && (!isNewView || before.isPreview);
    if (isNewView) {
      this.camera.reset();
      this.motions.clear();
      Object.assign(this, { time: 0, playing: false, labels: null });
    }
    if (isNewView || hasMoved) Object.assign(this, { hovered: null, seen: new Uint32Array() });
    Object.assign(this, { scene, count: scene.count ?? scene.words.length, minor: new Set(scene.minor) });
    this.names = scene.names ?? new Names(scene.words);
    if (scene.vocabulary !== this.vocabulary?.url) this.vocabulary = scene.vocabulary && new RemoteIndex(scene.vocabulary);
    const chosen = this.selection && this.selectedWord;
    this.select(scene.guest ? this.count : scene.selected, scene.neighbours, scene.strangers);
    if (isNewView || !scene.digest) this.camera.frame(this.framing());
    else if (hasMoved && this.camera.isUntouched()) this.reframe();
    if (hasMoved) this.bringIn(earlierNames, isNewView);
    this.nameControls(scene.text);
    this.part(".map-title").textContent = scene.title;
    this.part(".map-turning").hidden = scene.dims !== 3;
    this.part("[data-tool=lasso]").hidden = !scene.hasLasso;
    this.part(".map-film").hidden = !scene.frames;
    this.part(".map-film input").max = scene.frames ? scene.frames.length - 1 : 0;
    if (scene.frames) this.showMoment();
    this.showLegend(before);
    if (this.search.box.matches(":focus")) this.search.prepare();
    if (this.search.box.value && this.names === earlierNames) this.light();
    else this.search.run();
    if (!isNewView && !scene.bounds && this.selectedWord && this.selectedWord !== chosen) this.reveal();
  }

  // An animation plays on still axes, which hold its first and last frames.
  framing() {
    const { bounds, frames, points, dims } = this.scene;
    return boxAround(bounds ?? frames?.[0].concat(frames.at(-1)) ?? points, dims, this.count > FEW ? MOST_STRETCH : 1);
  }

  reframe() {
    const { centre, extent } = this.camera, to = this.framing();
    const between = (from, end, t) => from.map((value, d) => value + (end[d] - value) * t);
    this.animate("framing", 2 * GLIDE_MS, (t) =>
      this.camera.frame({ ...to, centre: between(centre, to.centre, t), extent: between(extent, to.extent, t) }));
  }

  // A few thousand words glide to their new places. A crowd fades in over the picture before it.
  bringIn(earlierNames, isNewView) {
    if (!this.scene.files || (isNewView && this.count <= 2 * CROWD)) {
      const places = new Map(earlierNames.first.map((word, i) => [word, i])), from = new Float32Array(2 * this.count).fill(NaN);
      this.names.first.forEach((word, i) => places.has(word) && from.set(this.at(places.get(word)), 2 * i));
      return this.glide(from);
    }
    const picture = Object.assign(document.createElement("canvas"), { width: this.canvas.width, height: this.canvas.height });
    picture.getContext("2d").drawImage(this.canvas, 0, 0);
    this.fading = { picture };
    this.animate("fade", GLIDE_MS, (t) => (this.fading.left = 1 - t));
  }

  // Move the words smoothly from these pixels, or from where they were drawn last.
  glide(from = this.pixels?.slice()) {
    if (!from) return;
    this.gliding = { from };
    this.animate("glide", GLIDE_MS, (t) => (this.gliding.left = 1 - t));
  }

  // Calls `step` at each frame, with a time that eases from 0 to 1. A later motion of the same name replaces it.
  animate(name, ms, step) {
    this.motions.set(name, { step, ms: isCalm() ? 0 : ms, since: performance.now() });
    this.redraw();
  }

  advanceMotions() {
    for (const [name, { step, ms, since }] of this.motions) {
      const t = ms ? Math.min((performance.now() - since) / ms, 1) : 1;
      step(t * t * (3 - 2 * t));
      if (t === 1) this.motions.delete(name);
    }
    // Only a flight needs every frame. The home page glides while its run trains, often on the same machine.
    if (this.motions.has("flight")) this.redraw();
    else if (this.motions.size) setTimeout(() => this.redraw(), FRAME_MS);
  }

  nameControls(text) {
    const properties = { text: "textContent", label: "ariaLabel", title: "title", placeholder: "placeholder" };
    for (const [attribute, property] of Object.entries(properties)) {
      for (const element of this.root.querySelectorAll(`[data-${attribute}]`)) element[property] = text[element.dataset[attribute]];
    }
    if (!this.scene) this.part(".map-title").textContent = text.loading;
  }

  // A press on an entry shows only its points, and further presses add or remove others.
  showLegend(before) {
    const { legend = [], legendTitle, palette = [], shades } = this.scene;
    if (shades !== before?.shades || !shades) {
      const sizes = new Uint32Array(palette.length);
      if (legend.length) for (let i = 0; i < shades.length; i++) sizes[shades[i]]++;
      this.isSmallGroup = Uint8Array.from(sizes, (size) => size > 0 && size <= Math.min(SMALL_GROUP, SMALL_SHARE * this.count));
    }
    if (JSON.stringify([legend, legendTitle]) !== JSON.stringify([before?.legend ?? [], before?.legendTitle])) {
      const kept = legendTitle === before?.legendTitle ? legend.map(([, text]) => text) : [];
      this.only = new Set(kept.filter((text) => this.only.has(text)));
      const title = Object.assign(document.createElement("b"), { textContent: legendTitle });
      this.part(".map-legend").replaceChildren(...(legendTitle ? [title] : []), ...legend.map(([colour, text]) => {
        const entry = Object.assign(document.createElement("button"), { textContent: text });
        entry.style.setProperty("--swatch", colour);
        entry.onclick = () => {
          if (!this.only.delete(text)) this.only.add(text);
          this.filter();
        };
        return entry;
      }));
    }
    this.filter();
  }

  filter() {
    const { legend = [], palette } = this.scene, colours = legend.filter(([, text]) => this.only.has(text)).map(([colour]) => colour);
    this.isShadeShown = colours.length ? Uint8Array.from(palette, (colour) => colours.includes(colour)) : null;
    for (const entry of this.root.querySelectorAll(".map-legend button")) entry.ariaPressed = this.only.has(entry.textContent);
    this.redraw();
  }

  // The points that stand out: a search's matches, or else the scene's highlighted set.
  light(ids = this.search.fewMatches() ?? this.scene.highlighted) {
    this.lit = ids?.length ? new Uint8Array(this.count) : null;
    if (this.lit) for (let k = 0; k < ids.length; k++) this.lit[ids[k]] = 1;
    this.redraw();
  }

  showMoment() {
    const { captions, text } = this.scene;
    this.part(".map-film input").value = this.time;
    this.part(".map-film span").textContent = captions[Math.round(this.time)];
    const button = this.part("[data-tool=play]"), label = this.playing ? text.pause : text.play;
    if (button.textContent !== label) button.textContent = label; // replacing it at every frame would swallow clicks
  }

  // The guest comes after the last point.
  word(i) {
    return i === this.count ? this.scene.guest?.[0] : this.names.get(i);
  }

  at(i) {
    return [this.pixels[2 * i], this.pixels[2 * i + 1]];
  }

  marks() {
    const { selected, neighbours, strangers } = this.selection, marked = new Map();
    const mark = (ids, colour) => ids.forEach((i) => i != null && !marked.has(i) && marked.set(i, colour));
    mark([selected], MAP_COLOURS.selected);
    mark(this.scene.followed ?? [], MAP_COLOURS.match);
    mark(neighbours, MAP_COLOURS.neighbour);
    mark(strangers, MAP_COLOURS.stranger);
    mark(this.search.results.map(({ id }) => id), MAP_COLOURS.match);
    return marked;
  }

  // What is in view, for a figure in print: `View` in viewer_scene.py.
  view() {
    const { camera, time } = this, { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y] = camera.project(Array(this.scene.dims).fill(0), width, height);
    const region = [-x, y - height, width - x, y].map((pixels, i) => pixels / camera.scales[i % 2]);
    const shades = [...(this.isShadeShown ?? [])].flatMap((isShown, shade) => (isShown ? shade : []));
    return { region, yaw: camera.yaw, pitch: camera.pitch, time, matches: [...(this.search.fewMatches() ?? [])], shades, level: this.level() };
  }

  // Regions give way to smaller ones each time the zoom doubles.
  level() {
    return Math.max(Math.floor(Math.log2(this.camera.zoom / 0.75)), 0);
  }

  isMoving() {
    return Boolean(this.playing || this.motions.has("glide"));
  }

  // Region names hold only for an animation's last frame, and for the points of every colour.
  regions() {
    const { regions, frames } = this.scene, isEarly = frames && this.time < frames.length - 1;
    return (this.isMoving() || isEarly || this.isShadeShown ? null : regions?.[this.level()]) ?? [];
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

  // Sets `pixels`, and `seen`: the points in view that the legend lets through.
  place() {
    const { count, isShadeShown, scene: { shades, guest }, canvas: { clientWidth: width, clientHeight: height } } = this;
    if (this.pixels?.length !== 2 * count + 2) {
      Object.assign(this, { pixels: new Float32Array(2 * count + 2), room: new Uint32Array(count) });
    }
    const { pixels, room } = this;
    this.camera.project((this.points = this.pointsAtTime()), width, height, pixels);
    if (this.motions.has("glide")) {
      const { from, left = 1 } = this.gliding;
      for (let i = Math.min(from.length, 2 * count); i--;) pixels[i] += (from[i] - pixels[i]) * left || 0;
    }
    pixels.set(guest ? [pixels[2 * guest[1]] + 12, pixels[2 * guest[1] + 1] - 12] : [NaN, NaN], 2 * count);
    let found = 0;
    for (let i = 0; i < count; i++) {
      const x = pixels[2 * i], y = pixels[2 * i + 1];
      if (x >= 0 && y >= 0 && x <= width && y <= height && (!isShadeShown || isShadeShown[shades[i]])) room[found++] = i;
    }
    this.seen = room.subarray(0, found);
  }

  // While a large map is dragged, most frames only move the last picture, which costs next to nothing.
  drag(dx, dy, rotate) {
    const { camera, canvas, drawn } = this;
    camera.drag(dx, dy, rotate);
    const [x, y] = [camera.panX - drawn.panX, camera.panY - drawn.panY];
    if (rotate || this.count <= CROWD || this.pending || Math.hypot(x, y) > MOST_SLID) return this.redraw();
    const pen = canvas.getContext("2d"), [left, top] = [x, y].map((pixels) => Math.round(pixels * devicePixelRatio));
    pen.resetTransform();
    pen.globalCompositeOperation = "copy";
    pen.drawImage(canvas, left - drawn.left, top - drawn.top);
    pen.globalCompositeOperation = "source-over";
    Object.assign(drawn, { left, top });
    clearTimeout(this.sliding);
    this.sliding = setTimeout(() => this.redraw(), 120);
  }

  redraw() {
    clearTimeout(this.sliding);
    this.sliding = null;
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (!this.scene || !this.canvas.clientWidth || !this.canvas.clientHeight) return;
      const { text, frames } = this.scene;
      if (frames) this.showMoment();
      this.advanceMotions();
      this.place();
      const { labels, regionLabels, unnamed } = new Painter(this).paint();
      Object.assign(this, { labels, regionLabels, drawn: { panX: this.camera.panX, panY: this.camera.panY, left: 0, top: 0 } });
      this.wantLabels(unnamed);
      const stretch = Math.max(...this.camera.scales) / Math.min(...this.camera.scales);
      this.say(".map-stretch", stretch < 1.05 ? "" : text.stretched.replace("{factor}", stretch.toFixed(1)));
      this.say(".map-density", this.count > CROWD ? text.density : "");
    });
  }

  say(selector, text) {
    if (this.part(selector).textContent !== text) this.part(selector).textContent = text;
  }

  // Once the map has paused, so that a flight does not fetch all that it passes over.
  wantLabels(ids) {
    clearTimeout(this.wanting);
    const { names } = this;
    this.wanting = ids.length && setTimeout(() => {
      this.wanting = null;
      const request = names.request(ids);
      if (request) this.track(request.then(() => this.redraw()));
    }, 80);
  }

  select(selected, neighbours = [], strangers = []) {
    this.selection = { selected, neighbours, strangers };
    this.selectedWord = selected == null ? null : this.word(selected);
  }

  choose(i) {
    if (i === this.count) return;
    this.select(i, this.scene.nearest?.[i]);
    this.clicked = i;
    this.onSelect?.(i, this.word(i));
    this.redraw();
  }

  // A word of the vocabulary that is not mapped. The server sends it back as a guest.
  invite(word) {
    if (word === this.scene.guest?.[0]) return this.flyTo(this.count);
    this.invited = word;
    this.onSelect?.(null, word);
  }

  // Goes to a word that was chosen elsewhere on the page, unless it can be made out already.
  reveal() {
    const { selected } = this.selection, { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || selected === this.clicked) return;
    this.clicked = null;
    this.place();
    const [x, y] = this.at(selected), isInView = x >= 0 && y >= 0 && x <= clientWidth && y <= clientHeight;
    if (!isInView || this.seen.length > CROWD || this.selectedWord === this.invited) this.flyTo(selected);
  }

  // To the middle, and near enough that the labels around it can be read.
  flyTo(i) {
    const { camera, canvas: { clientWidth: width, clientHeight: height } } = this;
    this.motions.delete("glide");
    this.hover(null);
    this.place();
    const { pixels } = this, [x, y] = this.at(i), reach = new Float32Array(this.count);
    if (this.count <= FEW && x >= 0 && y >= 0 && x <= width && y <= height) return;
    for (let j = 0; j < reach.length; j++) {
      reach[j] = Math.max(Math.abs(pixels[2 * j] - x) / width, Math.abs(pixels[2 * j + 1] - y) / height);
    }
    const wanted = READABLE * Math.min((width * height) / 400_000, 1);
    let factor = 1, near = reach.filter((part) => part < 0.5);
    while (near.length > wanted && factor * camera.zoom < MOST_ZOOM / 8) {
      factor *= 1.5;
      near = near.filter((part) => part * factor < 0.5);
    }
    const from = i === this.count ? this.at(this.scene.guest[1]) : [x, y]; // a guest's distance does not grow
    this.animate("flight", FLIGHT_MS, camera.flight(from[0] - width / 2, from[1] - height / 2, factor, width));
  }

  zoomAt(factor, x, y) {
    this.motions.delete("flight");
    this.camera.zoomAt(factor, x - this.canvas.clientWidth / 2, y - this.canvas.clientHeight / 2);
    this.redraw();
  }

  labelAt(x, y) {
    return this.labels?.find((l) => x >= l.left && x <= l.left + l.width && y >= l.top && y <= l.top + l.height);
  }

  // Labels are painted over the dots, so a label comes before any dot beneath it.
  wordAt(x, y, reach = 12) {
    const label = this.labelAt(x, y), { pixels, seen = [] } = this;
    if (label) return label.id;
    let best = null, least = reach ** 2;
    for (let k = 0; k < seen.length; k++) {
      const i = seen[k], dx = pixels[2 * i] - x, dy = pixels[2 * i + 1] - y;
      if (dx * dx + dy * dy < least) [best, least] = [i, dx * dx + dy * dy];
    }
    return best;
  }

  hover(i) {
    if (i === this.hovered) return;
    this.hovered = i;
    this.canvas.classList.toggle("over-word", i != null);
    this.redraw();
  }

  setLassoing(isOn) {
    this.part("[data-tool=lasso]").ariaPressed = this.root.classList.toggle("lassoing", isOn);
    this.lasso = null;
  }

  extendLasso(x, y) {
    this.lasso.push(x, y);
    this.redraw();
  }

  closeLasso() {
    this.report(insideOutline(this.lasso, this.seen, this.pixels));
  }

  // The keyboard's lasso.
  selectInView() {
    this.report(this.seen);
  }

  // As a bit for each point, in base 64.
  report(ids) {
    this.setLassoing(false);
    if (!ids.length) return;
    const bits = new Uint8Array(Math.ceil(this.count / 8));
    for (const i of ids) bits[i >> 3] |= 128 >> (i & 7);
    this.light(ids);
    this.onLasso?.(btoa(Array.from(bits, (byte) => String.fromCharCode(byte)).join("")));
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
    const { canvas, camera } = this;
    const zoomButton = (factor) => () => {
      const { selected } = this.selection, [width, height] = [canvas.clientWidth, canvas.clientHeight];
      const [x, y] = selected == null ? [] : this.at(selected), isInView = x >= 0 && y >= 0 && x <= width && y <= height;
      this.zoomAt(factor, ...(isInView ? [x, y] : [width / 2, height / 2]));
    };
    const tools = {
      lasso: () => this.setLassoing(!this.root.classList.contains("lassoing")),
      in: zoomButton(1.6),
      out: zoomButton(1 / 1.6),
      fit: () => {
        this.motions.delete("flight");
        camera.reset();
        camera.frame(this.framing());
      },
      save: () => Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "map.png" }).click(),
      play: () => this.play(),
    };
    for (const button of this.root.querySelectorAll("[data-tool]")) {
      button.onclick = () => {
        if (this.pixels) tools[button.dataset.tool]();
        this.redraw();
      };
    }
    this.part(".map-film input").oninput = (event) => { this.playing = false; this.time = +event.target.value; this.redraw(); };
  }
}
