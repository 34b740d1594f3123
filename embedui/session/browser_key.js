// A cookie serves every port of a host. Local storage outlasts a cookie that a browser lets expire early.
const DAYS = 400; // the most that browsers allow
const KEY = /^[\w-]{43}$/;

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // storage is blocked, so the workspace lasts as long as the tab
  }
}

export default function ({ data, setStateValue }) {
  const cookie = attempt(() => document.cookie.match(`(?:^|; )${data.store}=([^;]*)`)[1]);
  const key = [cookie, attempt(() => localStorage.getItem(data.store)), data.workspace].find((held) => KEY.test(held));
  const secure = location.protocol === "https:" ? "; secure" : "";
  attempt(() => (document.cookie = `${data.store}=${key}; path=/; max-age=${DAYS * 86400}; samesite=lax${secure}`));
  attempt(() => localStorage.setItem(data.store, key));
  if (key !== data.workspace) setStateValue("held", key);
}
