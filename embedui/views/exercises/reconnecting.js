// A phone that sleeps while its owner calculates comes back to a new session, and Streamlit starts no run in it.
// The next click would then find no callbacks, and the answer that came with it would be lost.
function onReconnecting(holder, act) {
  const app = document.querySelector("[data-testid=stApp]");
  holder.watcher?.disconnect();
  holder.watcher = new MutationObserver(() => {
    if (!holder.isConnected) holder.watcher.disconnect();
    else if (app.dataset.testConnectionState === "CONNECTED") setTimeout(act);
  });
  holder.watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
