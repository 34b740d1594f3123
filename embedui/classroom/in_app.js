// Mounts the panel as a Streamlit component. It stays from one rerun to the next.
export default function ({ data, parentElement, setTriggerValue }) {
  // A proxy may serve the app under a prefix of its own, as Community Cloud does.
  const base = location.pathname.replace(new RegExp(`(/${data.page})?/*$`), "/");
  const onFollow = () => setTriggerValue("follow", true), onStale = () => setTriggerValue("stale", true);
  const options = { ...data, base, onFollow, onStale }, identity = [data.key, data.code, data.language].join();
  let root = parentElement.querySelector(".wv-class");
  if (!root) {
    parentElement.appendChild(document.createElement("style")).textContent = data.style;
    root = parentElement.appendChild(document.createElement("div"));
  }
  if (root.identity !== identity) {
    root.panel?.stop();
    Object.assign(root, { identity, panel: new ClassPanel(root, options) });
  }
  root.panel.options = options;
  root.panel.start();
  return () => root.panel.stop();
}
