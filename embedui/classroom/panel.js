// A class's live panel. It talks to routes.py and never to Streamlit, so an answer causes no rerun.
// Everything from the server is set as text, never as markup.
const RETRY_MS = 1000, TIMEOUT_MS = 20000, COUNT_PAUSE_MS = 250, STALE_PAGE_MS = 1500, FOLLOW_AGAIN_MS = 8000;

function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in made) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

// The part of Markdown that questions and answers use: escapes, bold and italics.
function emphasised(markdown) {
  const pattern = /\\([!-/:-@[-`{-~])|\*\*((?:\\.|[^\\])+?)\*\*|\*((?:\\.|[^\\*])+?)\*|([^\\*]+|.)/gs;
  return [...markdown.matchAll(pattern)].map(([, escaped, bold, italic, text]) =>
    bold ? element("strong", {}, emphasised(bold)) : italic ? element("em", {}, emphasised(italic)) : escaped ?? text);
}

// Where storage is blocked, a value lasts as long as the page.
const remembered = new Map();
function memory(storage, name) {
  return {
    get() {
      try {
        return remembered.get(name) ?? JSON.parse(window[storage].getItem(name));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[storage].setItem(name, JSON.stringify(value));
      } catch {
        remembered.set(name, value);
      }
    },
  };
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);
const field = (label, properties, after) =>
  element("label", { className: "wv-field" }, element("span", {}, label),
    element("span", {}, element(properties.rows ? "textarea" : "input", properties), after));

class ClassPanel {
  // options: base, key, code, invitation, language and text. In the app also at, stamp, onFollow and onStale.
  constructor(root, options) {
    Object.assign(this, { root, options, text: options.text, code: options.code, drawn: {} });
    root.className = "wv-class";
    this.parts = Object.fromEntries(
      ["head", "connection", "join", "place", "question", "form", "own", "results", "cover", "foot"].map((name) => [
        name, element("div", { className: `wv-class-${name}` }),
      ]),
    );
    for (const name of ["connection", "own"]) this.parts[name].role = "status";
    this.parts.question.ariaLive = "polite";
    root.replaceChildren(...Object.values(this.parts));
    // A hidden tab holds no connection: a browser has only six for each server.
    this.onVisibility = () => (document.hidden ? this.watching?.abort() : this.watch());
  }

  start() {
    document.addEventListener("visibilitychange", this.onVisibility);
    if (!this.watching || this.watching.signal.aborted) this.watch();
    if (this.screen) this.draw();
  }

  stop() {
    document.removeEventListener("visibilitychange", this.onVisibility);
    this.watching?.abort();
    clearTimeout(this.following);
    this.following = null;
  }

  // Resolves to the server's reply, or to null if there was none. The key is in the body, as proxies drop headers.
  async post(action, values, signal) {
    const { base, key, language } = this.options, ended = new AbortController();
    const end = () => ended.abort(), timer = setTimeout(end, TIMEOUT_MS);
    signal?.addEventListener("abort", end);
    try {
      const body = JSON.stringify({ key, language, code: this.code, ...values });
      const headers = { "content-type": "application/json" };
      const response = await fetch(`${base}join/${action}`, { method: "POST", headers, body, signal: ended.signal });
      const reply = await response.json(), isOurs = reply.seen || reply.joined || reply.refusal; // not a proxy's
      return response.status < 500 && isOurs ? reply : null;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
    }
  }

  async watch() {
    this.watching?.abort();
    const { signal } = (this.watching = new AbortController());
    let seen = null;
    while (!signal.aborted) {
      const reply = await this.post("state", { seen, choose: !this.screen && !this.options.stamp }, signal);
      if (signal.aborted) return;
      this.part("connection", !reply, () => !reply && this.text.offline);
      if (reply && reply.seen !== seen) this.show(reply);
      seen = reply?.seen ?? null;
      if (reply && !reply.role) return;
      if (!reply) await pause(RETRY_MS * (1 + Math.random()));
      else if (reply.role === "instructor") await pause(COUNT_PAUSE_MS);
    }
  }

  show(screen) {
    this.hasLeft = Boolean(this.screen?.role) && !screen.role;
    this.screen = screen;
    if (screen.role) this.code = screen.code;
    this.draw();
    if (screen.role === "student") this.sendUnsent();
    clearTimeout(this.staleness);
    this.staleness = setTimeout(() => {
      if ((screen.stamp ?? "") !== this.options.stamp) this.options.onStale?.();
    }, this.options.stamp ? STALE_PAGE_MS : 0);
  }

  // A part is drawn again only when what it shows has changed, so that typing and the focus are left alone.
  part(name, shown, draw) {
    const written = JSON.stringify(shown) ?? "";
    if (this.drawn[name] === written) return false;
    this.drawn[name] = written;
    this.parts[name].replaceChildren(...[draw()].flat().filter(Boolean));
    return true;
  }

  draw() {
    const { role, title, code, who, question, personal_code, refusal } = this.screen, isStudent = role === "student";
    this.part("join", [role, refusal], () => !role && (refusal ? element("p", {}, refusal) : this.joinForm()));
    this.part("head", [title, who], () => role && [
      element("strong", {}, element("bdi", {}, title)),
      !isStudent && element("span", {}, `${this.text.code} `, element("code", {}, code)),
      element("bdi", {}, who),
    ]);
    this.drawPlace();
    const asked = question && [question.number, question.round];
    const isNew = this.part("question", [asked, isStudent], () => question ? [
      element("p", { className: "wv-class-text" }, emphasised(question.text)),
      question.prompt && element("p", {}, emphasised(question.prompt)),
    ] : isStudent && !this.options.onStale && element("p", {}, this.text.waiting));
    if (isNew && question) this.root.closest("[data-testid=stMain]")?.scrollTo(0, 0);
    if (isNew) this.refusal = "";
    this.part("form", [asked, question?.is_open], () =>
      question?.is_open && (isStudent ? this.answerForm(question) : this.projectedOptions(question)));
    this.drawOwn();
    this.part("results", question && [question.number, question.charts, question.rounds, question.explanation], () =>
      question && this.results(question));
    const covers = Boolean(this.options.at) && question?.covers === this.options.at;
    this.part("cover", covers, () => covers && this.text.covered);
    this.part("foot", personal_code, () => personal_code && !this.options.onStale && element("details", {},
      element("summary", {}, this.text.otherDevice),
      element("p", {}, this.text.personalHelp), element("code", {}, personal_code)));
  }

  joinForm() {
    const { text, options } = this, plain = { autocomplete: "off", autocapitalize: "characters", spellcheck: false };
    const personal = field(text.personalCode, { name: "personal_code", ...plain });
    const refusal = element("p", { role: "alert", className: "wv-class-refusal" }, this.hasLeft && text.ended);
    personal.hidden = true;
    const onsubmit = async (event) => {
      event.preventDefault();
      const values = Object.fromEntries(new FormData(event.target));
      const reply = await this.post("enter", { ...values, invitation: options.invitation });
      refusal.textContent = reply ? reply.refusal ?? "" : text.unreachable;
      if (reply?.is_name_taken) personal.hidden = false;
      if (!reply?.joined) return;
      this.code = reply.joined;
      options.onJoin?.(reply.joined);
      this.watch();
    };
    return element("form", { onsubmit },
      field(text.code, { name: "code", value: this.hasLeft ? "" : this.code ?? "", required: true, ...plain }),
      field(text.name, { name: "name", required: true, autocomplete: "name" }),
      personal, element("button", { className: "wv-primary" }, text.join), refusal);
  }

  // A tab follows for as long as it stays on the step where it last met the instructor.
  drawPlace() {
    const { place } = this.screen, { at, base, language, onFollow } = this.options;
    const met = memory("sessionStorage", `class-step:${this.code}`), isThere = Boolean(place) && at === place.key;
    if (isThere || met.get() !== at) met.set(isThere ? at : null);
    const follows = Boolean(place && at) && met.get() === at;
    if (!follows || isThere) this.following = clearTimeout(this.following);
    else this.following ??= setTimeout(() => this.follow(), Math.random() * RETRY_MS);
    this.part("place", [place, follows], () => {
      if (!place || follows) return place && this.text.following;
      const href = `${base}${place.link}&lang=${language}`, label = this.text.follow;
      return [
        element("span", {}, emphasised(place.label)),
        onFollow ? button(label, () => this.options.onFollow()) : element("a", { href }, label),
      ];
    });
  }

  follow() {
    this.options.onFollow();
    this.following = setTimeout(() => this.follow(), FOLLOW_AGAIN_MS); // it is lost if Streamlit is reconnecting
  }

  projectedOptions({ form, options }) {
    return ["choice", "ratings"].includes(form) && element("ul", {}, options.map((option) => element("li", {}, option)));
  }

  answerForm(question) {
    const { form, options, number, round, unit, value } = question, text = this.text;
    const answer = (given) => this.answer({ number, round, value: given });
    if (form === "choice") return options.map((option, place) => button(option, () => answer(place)));
    const word = { autocomplete: "off", autocapitalize: "none" };
    const fields = {
      // A phone's keypad for decimals has no minus sign.
      number: () => (options.length ? options : [text.answer]).map((label, name) => field(label, { name, ...word }, unit)),
      word: () => field(text.answer, { name: 0, ...word }),
      text: () => field(text.answer, { name: 0, rows: 3 }),
      neighbours: () => Array.from({ length: question.guesses }, (_, name) => field(`${text.guess} ${name + 1}`, { name, ...word })),
      ratings: () => options.map((pair, name) => element("fieldset", {}, element("legend", {}, pair),
        Array.from({ length: question.top + 1 }, (_, rating) => element("label", {},
          element("input", { type: "radio", name, value: rating, required: true }), element("span", {}, `${rating}`))))),
    };
    const made = element("form", {}, fields[form](), element("button", { className: "wv-primary" }, text.send));
    const draft = memory("sessionStorage", `class-draft:${this.code}`), typed = () => new FormData(made);
    const earlier = draft.get()?.asked === `${number} ${round}` ? draft.get().values : { ...[value ?? []].flat() };
    for (const [name, given] of Object.entries(earlier)) made.elements.namedItem(name).value = given;
    made.oninput = () => draft.set({ asked: `${number} ${round}`, values: Object.fromEntries(typed()) });
    made.onsubmit = (event) => {
      event.preventDefault();
      const values = [...typed().values()];
      answer(form === "text" ? values[0] : values);
    };
    return made;
  }

  get unsent() {
    return memory("localStorage", `class-answer:${this.code}`);
  }

  answer(given) {
    this.unsent.set(given);
    this.refusal = "";
    this.sendUnsent();
  }

  // One at a time, so that an older answer cannot overtake a newer. It is kept until the server has replied.
  async sendUnsent() {
    this.drawOwn();
    if (this.isSending) return;
    this.isSending = true;
    for (let given; (given = this.unsent.get()) && this.root.isConnected; ) {
      const reply = await this.post("answer", given);
      this.isDelayed = !reply;
      if (reply && JSON.stringify(this.unsent.get()) === JSON.stringify(given)) this.unsent.set(null);
      if (reply?.role) this.show(reply);
      if (reply) this.refusal = reply.refusal ?? "";
      this.drawOwn();
      if (!reply) await pause(RETRY_MS * (1 + Math.random()));
    }
    this.isSending = false;
  }

  drawOwn() {
    const { role, question } = this.screen, text = this.text;
    if (role !== "student") {
      return this.part("own", question?.count, () => question && [
        element("progress", { value: question.progress, ariaHidden: "true" }), element("strong", {}, question.count),
      ]);
    }
    const unsent = this.unsent.get(), value = question?.value ?? null, isOpen = question?.is_open;
    const status = unsent ? (this.isDelayed ? text.delayed : text.sending)
      : this.refusal || (value !== null && isOpen ? text.sent : question && !isOpen && !question.explanation ? text.closed : "");
    const kind = unsent ? "" : this.refusal ? "wv-class-refusal" : isOpen ? "wv-class-sent" : "";
    this.part("own", [status, question?.own], () => [
      status && element("p", { className: kind }, status), (question?.own ?? []).map((line) => element("p", {}, line)),
    ].flat());
    if (question?.form !== "choice") return;
    const chosen = unsent?.number === question.number && unsent.round === question.round ? unsent.value : value;
    [...this.parts.form.children].forEach((option, place) => option.setAttribute("aria-pressed", place === chosen));
  }

  results({ charts, rounds, explanation }) {
    return [
      explanation && element("p", { className: "wv-class-explanation" }, emphasised(explanation)),
      rounds.length && element("p", { className: "wv-class-rounds" }, rounds.map((line, round) =>
        element("span", {}, element("i", { className: `wv-round-${round}` }), line))),
      element("div", { className: "wv-class-charts" }, charts.map((chart) => this.chart(chart))),
    ].filter(() => charts.length);
  }

  chart({ title, bars, note, is_by_round }) {
    const row = ({ label, shares, figures, is_right }) => element("tr", { className: is_right ? "wv-class-right" : "" },
      element("th", { scope: "row" }, element("bdi", {}, label), is_right && element("b", { role: "img", ariaLabel: this.text.right }, " ✓")),
      element("td", {}, shares.map((share, round) => {
        const bar = element("i", { className: is_by_round ? `wv-round-${round}` : "" });
        bar.style.width = `${share * 75}%`;
        return element("div", {}, bar, figures[round]);
      })));
    return element("div", {},
      bars.length && element("table", {}, title && element("caption", {}, title), element("tbody", {}, bars.map(row))),
      note && element("p", {}, note));
  }
}
