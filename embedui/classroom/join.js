// The students' own page. It uses the workspace's key, so the app's pages know the same student.
const query = new URLSearchParams(location.search), data = JSON.parse(document.querySelector("main").dataset.options);
const random = crypto.getRandomValues(new Uint8Array(32));
let key = btoa(String.fromCharCode(...random)).replace(/\+/g, "-").replace(/\//g, "_").slice(0, 43);
storeKey({ data: { store: data.store, workspace: key }, setStateValue: (_, held) => (key = held) });

function linkLanguages() {
  for (const link of document.querySelectorAll("a[hreflang]")) {
    link.search = new URLSearchParams({ ...Object.fromEntries(query), lang: link.hreflang });
  }
}

function onJoin(code) {
  query.set("code", code);
  query.delete("invitation");
  history.replaceState(null, "", `?${query}`);
  linkLanguages();
}

linkLanguages();
const given = { code: query.get("code") ?? "", invitation: query.get("invitation") ?? "" };
new ClassPanel(document.querySelector("#panel"), { ...data, ...given, base: "./", key, onJoin }).start();
