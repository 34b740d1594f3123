// On a phone the sidebar lies over the page, so a tap that leads somewhere shuts it.
if (!window.sidebarShuts) {
  window.sidebarShuts = true;
  addEventListener("click", ({ target }) => {
    const leads = target.closest?.("[data-testid=stSidebar] :is([data-testid=stPageLink], .st-key-tools button)");
    if (leads && innerWidth <= 768) setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
  }, true);
}

// Tells the browser the page's language, and translates the few phrases that Streamlit's own controls write.
function speak(tag, phrases) {
  document.documentElement.lang = tag; // which also picks the Simplified forms of shared characters
  const OWN = "[data-testid=stFileUploaderDropzone], [data-testid=InputInstructions], [data-trigger=ComboBox]";
  const state = (window.spoken ??= { english: new WeakMap() });
  const rules = phrases.map(([english, own]) => [new RegExp(`^${english.replace(/\{\w+\}/, "(.+)")}$`), own]);
  const translate = () => {
    for (const control of document.querySelectorAll(OWN)) {
      const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const node = texts.currentNode, [was, became] = state.english.get(node) ?? [];
        const english = node.data === became ? was : node.data;
        const [pattern, own] = rules.find(([pattern]) => pattern.test(english)) ?? [];
        const text = pattern ? english.replace(pattern, own.replace(/\{\w+\}/, "$$1")) : english;
        if (text !== node.data) state.english.set(node, [english, (node.data = text)]);
      }
    }
  };
  state.watcher?.disconnect();
  translate();
  if (!rules.length) return;
  state.watcher = new MutationObserver(translate);
  state.watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
}
