// Hands the browser a file, once, however often the page is drawn again.
export default function ({ data }) {
  if (window.lastReport === data.id) return;
  window.lastReport = data.id;
  window.figureMenu.download(data.name, new Blob([data.report], { type: "text/html" }));
}
