// One for the whole page. A figure's button calls `figureMenu.attach` when it is pressed, and holds:
//   figure     key, title, source, file and legend, as `describe` in __init__.py gives them
//   subject    { body } of our own markup, with its `csv` if it is a table; { chart }; or { map }
class FigureMenu {
  constructor() {
    // Streamlit's shortcuts would take the keys that work the menu. The arrows still step from its button.
    document.body.addEventListener("keydown", (event) => {
      const isPress = event.target.matches(".wv-opens") && [" ", "Enter"].includes(event.key);
      if (isPress || event.target.closest(".wv-menu")) event.stopPropagation();
    });
    addEventListener("scroll", () => this.place(), true);
    addEventListener("resize", () => this.place());
    try {
      this.drafts = sessionStorage;
    } catch {} // a browser may forbid it
  }

  update({ text, reply }, send) {
    Object.assign(this, { text, send });
    if (!reply || reply.id !== this.asked?.id) return;
    if (reply.error) this.asked.reject(new Error(reply.error, { cause: "refused" }));
    else this.asked.resolve(reply);
  }

  download(name, blob) {
    const href = URL.createObjectURL(blob);
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 1000);
  }

  ask(request) {
    const id = Math.random().toString(36);
    return new Promise((resolve, reject) => {
      this.asked = { id, resolve, reject };
      this.send({ id, ...request });
    });
  }

  async svg({ figure, subject: { body, chart, map } }) {
    if (map) return (await this.ask({ action: "draw", key: figure.key, view: map.view() })).svg;
    return chart ? chartAsSvg(chart(), figure) : markupAsSvg(body, figure);
  }

  async save(button, format) {
    const content = format === "csv" ? button.subject.csv : await this.svg(button);
    const type = format === "csv" ? "text/csv" : "image/svg+xml";
    this.download(`${button.figure.file}.${format}`, format === "png" ? await svgAsPng(content) : new Blob([content], { type }));
  }

  async collect(button, note) {
    const { csv, map } = button.subject;
    const picture = csv ? {} : map ? { view: map.view() } : { svg: await this.svg(button) };
    await this.ask({ action: "add", key: button.figure.key, note: note.value, ...picture });
    note.value = "";
    note.oninput();
  }

  // The browser then opens and shuts the panel, and minds Escape and the focus.
  attach(button, holder) {
    button.popoverTargetElement ??= holder.appendChild(this.panel(button));
  }

  panel(button) {
    const { text } = this, status = element("div", { role: "status" });
    const note = element("textarea", { placeholder: text.note, ariaLabel: text.note, rows: 2 });
    const draft = `note:${location.pathname}:${button.figure.key}`; // it outlives a reload
    note.oninput = () => this.drafts?.setItem(draft, note.value);
    note.value = this.drafts?.getItem(draft) ?? "";
    const action = (textContent, work) => element("button", { textContent, onclick: async () => {
      if (panel.ariaBusy) return;
      panel.ariaBusy = "true";
      status.textContent = text.working;
      try {
        await work();
        panel.togglePopover(false);
      } catch (error) {
        status.textContent = error.cause === "refused" ? error.message : text.failed;
        if (error.cause !== "refused") throw error;
      } finally {
        panel.ariaBusy = null;
      }
    } });
    const formats = (button.subject.csv ? ["csv"] : ["svg", "png"]).map((format) =>
      action(format.toUpperCase(), () => this.save(button, format)));
    formats[0].autofocus = true;
    const panel = element(
      "div",
      { className: "wv-menu", popover: "auto", role: "dialog", ariaLabel: button.textContent },
      element("div", {}, ...formats),
      note,
      action(text.add, () => this.collect(button, note)),
      status,
    );
    panel.addEventListener("beforetoggle", ({ newState }) => {
      if (newState !== "open") return;
      this.opener = button;
      panel.ariaBusy = null;
      status.textContent = "";
      this.place();
    });
    panel.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget && relatedTarget !== button && !panel.contains(relatedTarget)) panel.togglePopover(false);
    });
    return panel;
  }

  // Under its button, or over it in the lower part of the window.
  place() {
    if (!this.opener) return;
    const { top, bottom, right } = this.opener.getBoundingClientRect(), isLow = bottom > innerHeight - 220;
    Object.assign(this.opener.popoverTargetElement.style, {
      left: `max(4px, ${right}px - 15rem)`,
      top: isLow ? "auto" : `${bottom + 3}px`,
      bottom: isLow ? `${innerHeight - top + 3}px` : "auto",
    });
  }
}

export default function ({ data, setTriggerValue }) {
  window.figureMenu ??= new FigureMenu();
  window.figureMenu.update(data, (request) => setTriggerValue("request", request));
}
