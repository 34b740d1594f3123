export default function ({ data, parentElement, setTriggerValue }) {
  drawFigure(parentElement, data, (value) => setTriggerValue("pick", value));
}
