// A tab keeps the keys to its seats in session storage. A duplicated tab starts with a copy of
// that, and would take the first tab's seat.

const TAB_NAME = "dragback tab";

/** Forgets this tab's keys if another open tab has the same ones. */
export function dropCopiedKeys() {
  const tabs = new BroadcastChannel("dragback tabs");
  const rename = () => sessionStorage.setItem(TAB_NAME, String(Math.random()));
  tabs.onmessage = (/** @type {MessageEvent<["opened" | "in use", string]>} */ message) => {
    const [news, name] = message.data;
    if (name === sessionStorage.getItem(TAB_NAME)) {
      if (news === "opened") {
        tabs.postMessage(["in use", name]);
      } else {
        sessionStorage.clear();
        rename();
      }
    }
  };
  try {
    const name = sessionStorage.getItem(TAB_NAME);
    void (name ? tabs.postMessage(["opened", name]) : rename());
  } catch {
    // With storage turned off there are no keys to copy.
    tabs.close();
  }
}
