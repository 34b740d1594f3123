// Shows one of an update's stages, all of which are in the page. The row of stage buttons says which: its
// choice starts no rerun, and goes to the server with the next one. `data` is as deck.py gives it.
const ROW = ".st-key-stages [data-testid=stButtonGroup]";
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
const OWN_ARROWS = "input, textarea, [role=slider], [role=listbox], [data-testid=stButtonGroup], .wv-menu";
const PATIENCE_MS = 2000;
const afterPaint = (act) => requestAnimationFrame(() => setTimeout(act));
const idleApp = () => document.querySelector("[data-test-script-state=notRunning]");
const keyed = (key) => document.querySelector(`.st-key-${key} button`);

class Deck {
  constructor(holder) {
    this.holder = holder;
    this.style = holder.appendChild(document.createElement("style"));
    this.owed = null; // while another update is on its way: the presses made meanwhile
    this.ending = new AbortController();
    const listen = (type, hear) =>
      addEventListener(type, (event) => this.isAlive() && hear(event), { capture: true, signal: this.ending.signal });
    listen("keydown", (event) => this.pressed(event));
    listen("click", (event) => this.clicked(event));
    for (const type of ["pointerover", "focusin"]) listen(type, (event) => this.beforeLeaving(event));
    this.watcher = new MutationObserver((changes) => this.isAlive() && this.changed(changes));
    this.watcher.observe(document.body, { subtree: true, attributeFilter: ["aria-checked", "data-test-script-state"] });
  }

  isAlive() {
    if (!this.holder.isConnected) {
      this.ending.abort();
      this.watcher.disconnect();
    }
    return this.holder.isConnected;
  }

  get choices() {
    return [...document.querySelectorAll(`${ROW} button[aria-checked]`)];
  }

  get inRow() {
    return 1 + this.choices.findIndex((button) => button.ariaChecked === "true");
  }

  get chosen() {
    return Math.min(this.isAhead ? this.stage : this.inRow || this.data.stage, this.data.slides.length);
  }

  get isCovered() {
    return Boolean(this.data.cover) && String(this.revealed) !== String([this.data.update, this.stage]);
  }

  update(data, send) {
    if (String(data.revealed) !== String(this.data?.revealed)) this.revealed = data.revealed;
    Object.assign(this, { data, send, told: data.stage });
    this.show(this.chosen);
    this.catchUp();
  }

  show(stage) {
    this.stage = stage;
    this.draw(this.data.slides[stage - 1], stage, stage, this.isCovered);
  }

  // `place` is that of its text among the quotations.
  draw(slide, place, stage, isCovered) {
    const texts = `.st-key-stage > :nth-child(${isCovered ? 2 : 1}) blockquote`;
    const shown = [`${texts}:nth-child(${place})`, `.st-key-sources > [data-testid]:nth-child(${stage})`];
    const rules = `${shown} { position: static; height: auto; overflow: visible; visibility: inherit; }
      .st-key-${isCovered ? "next" : "reveal"} { display: none; }`;
    if (this.style.textContent !== rules) this.style.textContent = rules;
    drawFigure(this.holder, isCovered ? { html: this.data.cover } : slide, (value) => this.send("pick", value));
  }

  changed(changes) {
    const isRow = changes.some(({ target }) => target.closest(ROW));
    if (isRow) this.isTelling = false;
    if (isRow && this.isAhead) this.tellRow();
    else if (isRow && this.chosen !== this.stage) {
      this.show(this.chosen);
      if (idleApp()) this.address("pushState");
    }
    if (changes.some(({ attributeName }) => attributeName === "data-test-script-state")) this.isUnheard = false;
    if (changes.some(({ target }) => target === idleApp())) this.catchUp();
  }

  // A run's address may be from before the last press. A frame after its end, its own choice is in the row.
  catchUp() {
    afterPaint(() => {
      if (!this.isAlive() || !idleApp() || this.isAsking || this.isUnheard) return;
      const owed = this.owed ?? [];
      this.owed = null;
      this.isTelling = false; // a row that was disabled, for want of a connection, heard nothing
      this.show(this.stage); // if no next update came, its opening must not stay
      this.tellRow();
      this.address("replaceState");
      owed.forEach((by) => this.step(by));
    });
  }

  address(how) {
    if (Number(new URLSearchParams(location.search).get("stage") ?? 1) === this.stage) return;
    // The rest stays as the server spelled it, or Streamlit would add the same address to the history again.
    const parts = location.search.slice(1).split("&").filter(Boolean);
    const place = parts.findIndex((part) => part.startsWith("stage="));
    parts[place < 0 ? parts.length : place] = `stage=${this.stage}`;
    const queryParams = `?${parts.join("&")}`;
    history[how]({}, "", location.pathname + queryParams);
    // A host that frames the app, as Community Cloud does, has the address that visitors see.
    if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams }, "*");
  }

  step(by) {
    if (this.owed) return void this.owed.push(by);
    const reveals = by > 0 && this.isCovered, choice = this.choices[this.stage - 1 + by];
    if (this.data.playing || !(reveals || choice)) {
      const { following, cover } = this.data;
      if (by > 0 && following) this.draw(following, following.place, 1, Boolean(cover));
      if (this.data.playing || this.data.beyond.includes(by)) this.ask(reveals ? "reveal" : by > 0 ? "next" : "back");
    } else if (reveals) {
      this.revealed = [this.data.update, this.stage];
      this.show(this.stage);
      if (document.activeElement === keyed("reveal")) keyed("next").focus();
    } else {
      this.show(this.stage + by);
      this.address("pushState");
      this.isAhead = true; // the stage is painted first, as the row takes longer
      afterPaint(() => this.tellRow());
    }
  }

  // The row takes a click in its own time, so it gets one at a time until it agrees with the screen.
  tellRow() {
    if (this.inRow === this.stage && !this.isTelling) this.isAhead = false;
    if (!this.isAhead || this.isTelling) return;
    this.isTelling = true;
    this.choices[this.stage - 1]?.click();
  }

  ask(key) {
    this.owed = [];
    this.isAsking = true;
    clearTimeout(this.patience);
    const press = () => {
      if (this.isAhead && keyed(key) && !keyed(key).disabled) return afterPaint(press);
      keyed(key)?.click();
      this.isAsking = false;
      this.isUnheard = true; // the app still looks idle, and a second click now would merge with this one
      this.patience = setTimeout(() => {
        this.isUnheard = false; // in case no run follows
        this.catchUp();
      }, PATIENCE_MS);
    };
    afterPaint(press);
  }

  pressed(event) {
    const by = ARROWS[event.key], isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!by || isModified || event.target.closest?.(OWN_ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(event.repeat && this.owed)) this.step(by); // a key that is held down must not run on after its release
  }

  clicked(event) {
    const button = event.target.closest(":is(.st-key-back, .st-key-next, .st-key-reveal) button");
    if (!button || (this.isAsking && !event.isTrusted)) return;
    event.stopPropagation();
    this.step(button === keyed("back") ? -1 : 1);
  }

  // A change of page takes no widget's value along, and the sidebar should lead back to this stage.
  beforeLeaving({ target }) {
    if (this.told === this.stage || !target.closest?.("[data-testid=stPageLink]")) return;
    this.told = this.stage;
    this.send("leaving", true);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.deck || parentElement.deck.ending.signal.aborted) parentElement.deck = new Deck(parentElement);
  parentElement.deck.update(data, setTriggerValue);
}
