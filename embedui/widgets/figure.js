// Our own markup with its Save button, redrawn in place. `data` is as markup.py gives it.
function drawFigure(parentElement, data, pick) {
  let root = parentElement.querySelector(".wv-figure");
  if (!root) {
    root = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "wv-figure" }));
    root.innerHTML = '<div></div><button class="wv-save wv-opens"></button>';
  }
  const [body, save] = root.children, { figure, csv } = data;
  if (root.shown !== data.html) body.innerHTML = root.shown = data.html;
  // Without markup of its own, this is the button of the Plotly chart beside it.
  const chart = () => root.closest("[class*=st-key-chart-]").querySelector(".js-plotly-plot");
  const subject = data.html ? { body, csv } : { chart };
  Object.assign(save, { hidden: !figure, textContent: figure?.label, title: figure?.title, figure, subject });
  save.onclick = () => window.figureMenu?.attach(save, root);
  body.onclick = (event) => {
    const target = event.target.closest("[data-pick]");
    if (target) pick(target.dataset.pick);
  };
  body.onkeydown = (event) => event.key === "Enter" && body.onclick(event);
  body.onpointerover = (event) => {
    const hint = body.querySelector(".wv-hint"), target = event.target.closest("[data-hint]");
    if (hint && target) hint.textContent = target.dataset.hint;
  };
}
