// Draws the picture of a word's uses, and lets each point glide from where it was.
export default function ({ data, parentElement }) {
  const points = () => [...parentElement.querySelectorAll("[data-use]")];
  const place = (point) => {
    const { e, f } = point.transform.baseVal[0].matrix;
    return `translate(${e}px, ${f}px)`;
  };
  const before = new Map(points().map((point) => [point.dataset.use, place(point)]));
  drawFigure(parentElement, data, () => {});
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const point of points()) {
    const transform = [before.get(point.dataset.use), place(point)];
    if (transform[0] && transform[0] !== transform[1]) point.animate({ transform }, { duration: 450, easing: "ease-in-out" });
  }
}
