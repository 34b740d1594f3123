// Keeps entries in local storage. Each is [time, text], and of two with one name the later wins.
export default function ({ data, parentElement, setStateValue }) {
  let held;
  try {
    held = JSON.parse(localStorage.getItem(data.store)) ?? {};
    for (const [name, entry] of Object.entries(data.entries)) if (!(held[name]?.[0] > entry[0])) held[name] = entry;
    if (Object.keys(held).length) localStorage.setItem(data.store, JSON.stringify(held));
  } catch {
    held = null; // storage is blocked or full
  }
  // A report starts a rerun, so it is made only for what the server lacks, and once if the server refuses that.
  const isNews = !held || Object.entries(held).some(([name, entry]) => entry[0] !== data.entries[name]?.[0]);
  const told = JSON.stringify(held && [held, data.entries]);
  // The time makes it a change, even for a server that is sent the same entries again.
  const report = () => setStateValue("held", { entries: held ?? "blocked", time: Date.now() });
  if (isNews && parentElement.told !== told) report();
  parentElement.told = told;
  onReconnecting(parentElement, report);
}
