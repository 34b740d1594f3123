// Our own markup with its Save button, redrawn in place. `data` is as markup.py gives it.
function drawFigure(parentElement, data, pick) {
  let root = parentElement.querySelector(".wv-figure");
  if (!root) {
    root = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "wv-figure" }));
    root.innerHTML = '<div></div><button class="wv-save wv-opens"></button>';
  }
  const [body, save] = root.children, { figure, csv } = data;
  if (root.shown !== data.html) redraw(body, (root.shown = data.html));
  Object.assign(body, { role: data.html && figure ? "figure" : null, ariaLabel: (data.html && figure?.title) || null });
  // Without markup of its own, this is the button of the Plotly chart beside it.
  const chart = () => root.closest("[class*=st-key-chart-]").querySelector(".js-plotly-plot");
  const subject = data.html ? { body, csv } : { chart };
  Object.assign(save, { hidden: !figure, textContent: figure?.label, title: figure?.title, figure, subject });
  save.onclick = () => window.figureMenu?.attach(save, root);
  body.onclick = (event) => {
    const target = event.target.closest("[data-pick]");
    if (target) pick(target.dataset.pick);
  };
  body.onkeydown = (event) => {
    if (event.key === "Enter") body.onclick(event); // a handler that returned false would cancel Tab
  };
  body.onpointerover = showHint;
}

function showHint({ target, currentTarget }) {
  const hint = currentTarget.querySelector(".wv-hint"), about = target.closest("[data-hint]");
  if (hint && about) hint.textContent = about.dataset.hint;
}

// The keyboard keeps its place among the clickable parts, and can reach any box that scrolls.
function redraw(body, html) {
  const parts = () => [...body.querySelectorAll("[data-pick][tabindex]")];
  const place = parts().findIndex((part) => part.matches(":focus-visible"));
  body.innerHTML = html;
  if (place >= 0) (parts()[place] ?? parts().at(-1))?.focus({ preventScroll: true });
  if (!body.sizes) body.addEventListener("focusin", showHint);
  body.sizes?.disconnect();
  body.sizes = new ResizeObserver((boxes) => boxes.forEach(({ target: box }) => {
    const scrolls = box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
    if (scrolls && !box.querySelector("[data-pick][tabindex]")) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }));
  body.querySelectorAll(".wv-scroll").forEach((box) => body.sizes.observe(box));
}
