// One entry in the browser's history for each thing that the visitor does. Streamlit adds one whenever the address
// changes: for every letter typed, and again when a new page writes in its defaults. Those replace the entry instead.
if (!window.historyMerged) {
  window.historyMerged = true;
  let hasActed = false, typingIn = null;
  const listen = (type, hear) => addEventListener(type, (event) => event.isTrusted && hear(event), true);
  const act = (box = null) => ([hasActed, typingIn] = [true, box]);

  for (const type of ["pointerdown", "click"]) listen(type, () => act());
  listen("input", ({ target }) => target === typingIn || act(target));
  listen("keydown", ({ target, key, isComposing }) => {
    if (target !== typingIn || key.startsWith("Page")) act();
    else if (key === "Enter" && !isComposing) typingIn = null;
  });
  listen("popstate", () => ([hasActed, typingIn] = [false, null]));

  // The first page may have written in its defaults before this script ran. Back passes over its bare address.
  const bare = window.navigation?.entries()[navigation.currentEntry?.index - 1];
  const isFirstLoad = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (bare?.sameDocument && isFirstLoad) listen("popstate", () => navigation.currentEntry.key === bare.key && history.back());

  const push = history.pushState;
  history.pushState = (...entry) => {
    (hasActed ? push : history.replaceState).apply(history, entry);
    hasActed = false;
  };
}
