// A box that was disabled while it had the focus has not sent its text. `data` names the answer that it replaces.
export default function ({ data, parentElement, setStateValue }) {
  onReconnecting(parentElement, () => {
    const text = document.querySelector("[class*=st-key-answer-] :is(input, textarea)")?.value;
    setStateValue("unsent", { ...data, text, time: Date.now() });
  });
}
