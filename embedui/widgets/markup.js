function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 1000);
}

function asPage(html) {
  const styles = [...document.querySelectorAll("style")].filter((style) => style.textContent.includes(".wv-figure"));
  return `<!doctype html><meta charset="utf-8"><style>${styles[0]?.textContent ?? ""}</style>` +
    `<body style="font-family:sans-serif;max-width:50em"><div class="wv-figure">${html}</div>`;
}

export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".wv-figure");
  if (!root) {
    root = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "wv-figure" }));
    root.innerHTML = '<div></div><button class="wv-save"></button>';
  }
  const [body, save] = root.children;
  if (root.shown !== data.html) body.innerHTML = root.shown = data.html;
  Object.assign(save, { hidden: !data.save, textContent: data.csv ? "CSV" : "HTML", title: data.save });
  save.onclick = () => data.csv
    ? download(`${data.name}.csv`, "text/csv", data.csv)
    : download(`${data.name}.html`, "text/html", asPage(data.html));
  body.onclick = (event) => {
    const target = event.target.closest("[data-pick]");
    if (target) setTriggerValue("pick", target.dataset.pick);
  };
  body.onkeydown = (event) => event.key === "Enter" && body.onclick(event);
  body.onpointerover = (event) => {
    const hint = body.querySelector(".wv-hint"), target = event.target.closest("[data-hint]");
    if (hint && target) hint.textContent = target.dataset.hint;
  };
}
