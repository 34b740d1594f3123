// The points' labels, and the search through them. A large map's are fetched as they are needed: see packing.py.
const LISTED = 8;
const MOST_LIT = 30_000; // matches that stand out on the map. More, as for one letter, show nothing and slow the typing

// A joined phrase is united_states, and people type it with a space or a hyphen.
const searchForm = (text) => text.toLowerCase().normalize("NFC").replace(/(?:[^\S\n]|[_-])+/g, "_");

// The server drops a file for a moment while it reruns the page, so a failure is tried again.
async function fetchGzip(url, headers = {}, tries = 4) {
  const response = await fetch(url, { headers });
  if (response.ok) return new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  if (!tries) throw new Error(`${response.status} for ${url}`);
  await new Promise((resume) => setTimeout(resume, 500));
  return fetchGzip(url, headers, tries - 1);
}

// Where each line starts, and where one more would.
function lineStarts(text) {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  starts.push(text.length + 1);
  return Uint32Array.from(starts);
}

// Labels as the lines of one string, which the browser scans far faster than as many strings.
class LineIndex {
  constructor(text) {
    Object.assign(this, { text, starts: lineStarts(text), folded: searchForm(text) });
    this.foldedStarts = lineStarts(this.folded);
  }

  at(i) {
    return this.text.slice(this.starts[i], this.starts[i + 1] - 1);
  }

  // Every line that holds the query, and the first few that equal it, start with it, and hold it further in.
  search(query) {
    const { folded, foldedStarts: starts } = this, all = new Uint32Array(starts.length), ranked = [[], [], []];
    let count = 0;
    for (let line = 0, at = folded.indexOf(query); at >= 0; at = folded.indexOf(query, starts[++line])) {
      while (starts[line + 1] <= at) line++;
      all[count++] = line;
      const best = ranked[at > starts[line] ? 2 : at + query.length + 1 === starts[line + 1] ? 0 : 1];
      if (best.length < 2 * LISTED) best.push(line);
    }
    return { all: all.subarray(0, count), ranked };
  }
}

// An index that is fetched when it is first wanted.
class RemoteIndex {
  constructor(url) {
    this.url = url;
  }

  load() {
    return (this.loading ??= fetchGzip(this.url).then((body) => body.text()).then(
      (text) => (this.index = new LineIndex(text)),
      (error) => {
        this.loading = null;
        throw error;
      },
    ));
  }
}

class Names {
  // `first` are the labels of the first points, or of all. `grid` has the points as the server packed them.
  constructor(first, files, tiling, grid, dims) {
    Object.assign(this, { first, files, tiling, grid, dims, fetched: new Map(), asked: new Set() });
    this.remote = files && new RemoteIndex(files.index);
  }

  // Undefined until it has come.
  get(i) {
    return this.first[i] ?? this.fetched.get(i) ?? this.remote?.index?.at(i);
  }

  // Until the whole index has come, the first labels answer.
  index() {
    return this.remote?.index ?? (this.own ??= new LineIndex(this.first.map((word) => word.replaceAll("\n", " ")).join("\n")));
  }

  tileOf(i) {
    const { columns, rows } = this.tiling, place = (edges, value) => edges.filter((edge) => edge <= value).length;
    const column = place(columns, this.grid[i * this.dims]);
    return column * (columns.length + 1) + place(rows[column], this.grid[i * this.dims + 1]);
  }

  // Fetches the tiles that hold these points' labels. Null if all have been asked for.
  request(ids) {
    const tiles = [...new Set(ids.map((i) => this.tileOf(i)))].filter((tile) => !this.asked.has(tile));
    return tiles.length ? Promise.all(tiles.map((tile) => this.fetchTile(tile))) : null;
  }

  async fetchTile(tile) {
    const [start, end] = this.tiling.offsets.slice(tile, tile + 2);
    this.asked.add(tile);
    try {
      const [ids, words] = await (await fetchGzip(this.files.tiles, { Range: `bytes=${start}-${end - 1}` })).json();
      ids.forEach((id, place) => this.fetched.set(id, words[place]));
    } catch (error) {
      this.asked.delete(tile);
      throw error;
    }
  }
}

// The box above the map, with its list of results.
class Search {
  constructor(map) {
    Object.assign(this, { map, box: map.part(".map-search input"), list: map.part(".map-search ul"), results: [], matches: [] });
    this.box.onfocus = () => this.prepare();
    this.box.oninput = () => this.run();
    this.box.onblur = () => this.list.replaceChildren();
    this.list.onpointerdown = (event) => event.preventDefault(); // the box keeps the focus, and so its list
    this.box.onkeydown = async (event) => {
      if (event.isComposing) return;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && this.results.length) {
        event.preventDefault();
        this.active = (this.active + step + this.results.length) % this.results.length;
        this.showResults();
      } else if (event.key === "Enter") {
        await this.pending; // a rare word must not lose to a frequent one that only starts with it
        if (this.results.length) this.choose(this.results[this.active]);
      }
    };
  }

  prepare() {
    const waiting = [this.map.names?.remote, this.map.vocabulary].filter((remote) => remote && !remote.index);
    if (!waiting.length || this.pending) return;
    this.pending = this.map.track(Promise.all(waiting.map((remote) => remote.load()))).then(() => {
      this.pending = null;
      this.run();
    });
  }

  // Whole words first. Then prefixes and substrings among the mapped words, and then among the vocabulary's others.
  find(typed) {
    const query = searchForm(typed), index = this.map.names.index(), others = this.map.vocabulary?.index;
    const own = index.search(query), beyond = others?.search(query).ranked ?? [];
    const mapped = own.ranked.map((ids) => ids.map((id) => ({ id, word: index.at(id) })));
    const taken = new Set(mapped.flat().map(({ word }) => word));
    const unmapped = beyond.map((lines) => lines.map((line) => ({ word: others.at(line) })).filter(({ word }) => !taken.has(word)));
    const whole = [...mapped[0], ...(unmapped[0] ?? [])].sort((a, b) => (b.word === typed) - (a.word === typed));
    return { matches: own.all, ranks: [whole, ...mapped.slice(1), ...unmapped.slice(1)] };
  }

  run() {
    const typed = this.box.value.trim(), parts = typed.split(/\s+/);
    if (!this.map.names) return;
    const { matches, ranks } = typed ? this.find(typed) : { matches: [], ranks: [] };
    Object.assign(this, { matches, results: ranks.flat().slice(0, LISTED), active: 0 });
    if (!this.results.length && parts.length > 1) { // these vectors have not joined the phrase
      this.results = [...new Set(parts)].slice(0, LISTED).flatMap((part) => this.find(part).ranks[0].slice(0, 1));
      this.matches = this.results.flatMap(({ id }) => id ?? []);
    }
    this.showResults();
    this.map.light();
  }

  fewMatches() {
    return this.matches.length && this.matches.length <= MOST_LIT ? this.matches : null;
  }

  showResults() {
    const { text } = this.map.scene, item = (properties) => Object.assign(document.createElement("li"), properties);
    if (!this.box.value.trim() || this.box.getRootNode().activeElement !== this.box) return this.list.replaceChildren();
    const items = this.results.map((result, place) => {
      const className = place === this.active ? "map-active" : "";
      const found = item({ textContent: result.word, className, onclick: () => this.choose(result) });
      if (result.id === undefined) found.dataset.note = text.unmapped;
      return found;
    });
    const summary = this.pending ? text.loading : text.matches.replace("{count}", this.matches.length.toLocaleString("en"));
    this.list.replaceChildren(...items, item({ textContent: summary, className: "map-count" }));
  }

  choose({ id, word }) {
    this.box.value = "";
    this.run();
    if (id === undefined) return this.map.invite(word);
    this.map.choose(id);
    this.map.flyTo(id);
  }
}
