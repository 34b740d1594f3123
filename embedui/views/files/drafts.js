// A box sends its text only when it loses the focus. Until the server has stored it, the browser keeps a draft.
//   data.store    the name in local storage, for this workspace
//   data.stored   the stored text of each box, by its key
export default function ({ data: { store, stored }, setTriggerValue }) {
  const keyOf = (box) => Object.keys(stored).find((key) => box?.closest(`.st-key-${CSS.escape(key)}`));
  const change = (edit) => {
    try {
      const drafts = JSON.parse(localStorage.getItem(store)) ?? {};
      edit(drafts);
      if (Object.keys(drafts).length) localStorage.setItem(store, JSON.stringify(drafts));
      else localStorage.removeItem(store);
    } catch {} // storage is full or forbidden; the box still sends its text
  };
  // The boxes whose drafts this page has typed or sent. It begins empty at each visit to the report.
  const known = (window.knownDrafts ??= new Set());

  change((drafts) => {
    const unsent = {};
    for (const [key, draft] of Object.entries(drafts)) {
      if (known.has(key) && keyOf(document.activeElement) === key) draft.base = stored[key];
      // If the stored text has changed since the draft began, it is the newer of the two.
      if (!(key in stored) || draft.base !== stored[key] || draft.text.trim() === stored[key]) delete drafts[key];
      else if (!known.has(key)) unsent[key] = draft.text;
    }
    Object.keys(unsent).forEach((key) => known.add(key));
    if (Object.keys(unsent).length) setTriggerValue("drafts", unsent);
  });

  const remember = ({ target }) => {
    const key = keyOf(target);
    if (!key) return;
    known.add(key);
    change((drafts) => (drafts[key] = { text: target.value, base: stored[key] }));
  };
  document.removeEventListener("input", window.rememberDraft, true);
  document.addEventListener("input", (window.rememberDraft = remember), true);
  return () => {
    document.removeEventListener("input", window.rememberDraft, true);
    delete window.knownDrafts;
  };
}
