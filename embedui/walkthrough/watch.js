// In presenter mode, scrolls just far enough that the figure which a step is about is on screen.
const MARGIN = 6;

export default function ({ data: { step, figures } }) {
  const main = document.querySelector("[data-testid=stMain]");
  if (window.watchedStep !== step) main.scrollTop = 0;
  window.watchedStep = step;
  const selector = figures.map(CSS.escape).map((name) => `.st-key-chart-${name}, .st-key-${name}`).join();
  const resized = new ResizeObserver(() => {
    const figure = selector && main.querySelector(selector), bar = main.querySelector(".st-key-walkthrough");
    if (!figure || !bar) return;
    const { top, bottom } = figure.getBoundingClientRect();
    const room = top - bar.offsetHeight - MARGIN; // the bar stays at the top of the screen
    main.scrollTop += Math.max(0, Math.min(bottom + MARGIN - innerHeight, room));
  });
  resized.observe(main.querySelector("[data-testid=stMainBlockContainer]"));
  return () => resized.disconnect();
}
