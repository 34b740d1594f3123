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

  // A clicker's keys change the stop from anywhere, even from a text box or a slider.
  addEventListener("keydown", (event) => {
    const isClicker = event.key === "PageDown" || event.key === "PageUp";
    if (!isClicker || !event.target.matches("input") || !document.querySelector(".st-key-walkthrough")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    const { key, code, keyCode } = event;
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code, keyCode, bubbles: true }));
  }, true);
}
