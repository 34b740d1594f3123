// Streamlit ignores a shortcut while a control holds the keyboard. These listeners hand the keys back.
if (!window.keysHandedBack) {
  window.keysHandedBack = true;
  const CHOICES = ["stButtonGroup", "stCheckbox", "stRadio"].map((name) => `[data-testid=${name}]`).join();

  // After a choice made by pointer. Whoever came by Tab keeps the focus, and the arrows within the row.
  addEventListener("pointerup", ({ target }) => {
    const isListed = target.closest?.("[role=option]");
    if (!isListed && !target.closest?.(CHOICES)) return;
    setTimeout(() => {
      const holder = document.activeElement;
      if (holder.closest("[data-testid=stPopoverBody]")) return;
      if (holder.closest(isListed ? "[data-testid=stSelectbox]" : CHOICES)) holder.blur();
    }, 30);
  }, true);

  // An input method's keys choose among its candidates. Safari ends the composition first, and marks the key 229.
  for (const type of ["keydown", "keypress", "keyup"]) {
    addEventListener(type, (event) => (event.isComposing || event.keyCode === 229) && event.stopImmediatePropagation(), true);
  }

  // Where a click brings another button under the pointer, the second half of a double click is not meant for it.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest?.("[class*=st-key-no-repeat-] button")) event.stopPropagation();
  }, true);

  // Streamlit merges the presses of a shortcut that come during one rerun, and drops those that come during a
  // change of page. So a press waits here until the page has answered the one before it.
  const SHORTCUTS = { PageDown: "PageDown", PageUp: "PageUp", ArrowLeft: "←", ArrowRight: "→", a: "A", n: "N" };
  const OWN_KEYS = "input, textarea, [role=slider], [role=listbox], [data-testid=stButtonGroup], .wv-menu, .takes-keys";
  const POLL_MS = 25, UNCHANGED_MS = 400, UNANSWERED_MS = 3000, LONGEST_MS = 20000;
  const waiting = [];
  let isBusy = false;
  const find = (selector) => document.querySelector(selector);
  const isClicker = (key) => key === "PageDown" || key === "PageUp";
  const isLeaving = () => waiting.some((press) => isClicker(press.key));
  const isDeck = (key) => key.startsWith("Arrow") && find(".st-key-stages"); // deck.js keeps its own queue
  const isDeckLoading = (key) =>
    isDeck(key) && !(find(".st-key-picture [data-started]") && find(".st-key-stages button[aria-checked]"));
  const hasButton = (key) =>
    [...document.querySelectorAll("button:enabled kbd")].some((label) => label.textContent === SHORTCUTS[key]);
  const pause = () => new Promise((resume) => setTimeout(resume, POLL_MS));

  const stepNow = () => new URLSearchParams(location.search).get("stop");
  const isDrawn = () =>
    (!stepNow() || find(`.st-key-at-step-${CSS.escape(stepNow())}`)) &&
    find("[data-test-script-state=notRunning]") &&
    (isLeaving() || !find("[data-testid=stSkeleton]"));

  // A clicker's key always changes the step. Another shortcut changes the address, unless it has nowhere to go,
  // as at a last stage. Then the end of its rerun must do.
  const answered = async (key) => {
    const place = () => (isClicker(key) ? stepNow() : location.href);
    const before = place(), start = performance.now();
    let drawnSince = start, hasRun = false;
    while (performance.now() - start < LONGEST_MS) {
      await pause();
      if (!isDrawn()) [drawnSince, hasRun] = [performance.now(), true];
      else if (place() !== before) return;
      else if (!isClicker(key) && performance.now() - drawnSince > (hasRun ? UNCHANGED_MS : UNANSWERED_MS)) return;
    }
  };

  const work = async () => {
    isBusy = true;
    while (waiting.length) {
      const { key } = waiting[0];
      // The page may still be computing the part that has the key's button. A change of step does not wait for it.
      while (!hasButton(key) && find("[data-testid=stProgress]") && !isLeaving()) await pause();
      // A press in the middle of a rerun would send the values of controls that are about to be replaced.
      for (let i = 0; i < 80 && !isClicker(key) && !isDeck(key) && !find("[data-test-script-state=notRunning]"); i++) await pause();
      while (isDeckLoading(key) && !isLeaving()) await pause();
      const press = waiting.shift(), startsRerun = hasButton(key) && !isDeck(key);
      for (const type of ["keydown", "keyup"]) document.body.dispatchEvent(new KeyboardEvent(type, press));
      if (startsRerun) await answered(key);
    }
    isBusy = false;
  };

  addEventListener("keydown", (event) => {
    const { key, code, keyCode, target } = event;
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!event.isTrusted || isModified || !(key in SHORTCUTS)) return;
    // A clicker's keys change the step from anywhere, even from a text box or a slider.
    const isTaken = target.closest(OWN_KEYS);
    if (isTaken && !(isClicker(key) && !target.matches("textarea") && find(".st-key-walkthrough"))) return;
    if (!isBusy && (isDeck(key) ? !isDeckLoading(key) : !hasButton(key))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isTaken) target.blur();
    if (isBusy && event.repeat) return; // a key that is held down must not run on after its release
    waiting.push({ key, code, keyCode, bubbles: true, cancelable: true });
    if (!isBusy) work();
  }, true);
}
