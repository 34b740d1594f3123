// Mounts the home page's map. `homeMap.news` and `homeMap.live` come from the small part: see live_map.py.
const GUEST_GAP = 9;

function unpacked(text) {
  return Array.from(new Int16Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer));
}

// Guests stand in a small spiral around their hosts.
function withGuests(frame, guests) {
  return frame.concat(guests.flatMap(([, host], n) =>
    [Math.cos, Math.sin].map((part, axis) => frame[2 * host + axis] + part(2.4 * n) * (GUEST_GAP + n))));
}

function drawHome(map, base, { news, live }) {
  const { guests = [], selected, neighbours } = news?.view === base.view ? news : {};
  const wasLive = live?.view === base.view, isLive = wasLive && !base.isFinal;
  const packed = isLive ? [live.frame] : base.packed, frames = packed.map((text) => withGuests(unpacked(text), guests));
  const before = map.scene?.view === base.view ? map.scene : null;
  map.camera.covered = parseFloat(getComputedStyle(map.root).scrollPaddingLeft) || 0;
  map.show({
    ...base, selected, neighbours,
    title: isLive ? base.liveTitle : base.title,
    words: [...base.words, ...guests.map(([word]) => word)],
    shades: base.shades && [...base.shades, ...guests.map(([, host]) => base.shades[host])],
    wheelScrolls: true,
    bounds: [0, 0, 1000, 500],
    points: frames.at(-1),
    frames: frames.length > 1 ? frames : undefined,
    last: packed.at(-1),
  });
  if (before?.last === packed.at(-1) && before.isFinal === base.isFinal) return;
  // Whoever did not see the run happen gets it replayed.
  if (frames.length > 1 && !wasLive && !isCalm()) return map.play();
  map.time = frames.length - 1;
  if (before) map.glide();
}

export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".word-map");
  if (!root) {
    parentElement.appendChild(document.createElement("style")).textContent = data.style;
    root = parentElement.appendChild(document.createElement("div"));
    root.map = new WordMap(root);
  }
  const home = (window.homeMap ??= {});
  root.map.onSelect = (_, word) => setTriggerValue("select", word);
  home.draw = () => drawHome(root.map, data.scene, home);
  home.draw();
  return () => {
    root.map.close();
    Object.assign(home, { draw: null, live: null });
  };
}
