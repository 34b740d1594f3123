// A box that was disabled while it had the focus has not sent its text. `data` names the answer that it replaces.
// A new session may draw an empty box before it has heard of that text, so the text is kept, and sent again.
const MOST_TRIES = 3; // the server may refuse it

export default function ({ data, parentElement, setStateValue }) {
  const send = () => {
    const unsent = window.unsentAnswer;
    if (!unsent || unsent.box !== data.box) return;
    if (unsent.replaces !== data.replaces || unsent.tries++ >= MOST_TRIES) window.unsentAnswer = null;
    else setStateValue("unsent", { ...unsent, time: Date.now() });
  };
  send();
  onReconnecting(parentElement, () => {
    const text = document.querySelector("[class*=st-key-answer-] :is(input, textarea)")?.value.trim();
    if (text && text !== data.replaces) window.unsentAnswer = { ...data, text, tries: 0 };
    send();
  });
}
