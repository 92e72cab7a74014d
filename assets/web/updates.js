// Keeping a copy of the game in the browser, and moving to a newer one. worker.js holds the copy.

/** How long an invite waits to hear whether there is a newer version, which the room would need. */
const ASKING_MS = 2000;

let isUpdateReady = false;
/** A page that is still loading has nothing to lose. */
let isIdle = true;

/** @param {boolean} isAllowed Whether the page may be loaded again now. */
export function allowUpdate(isAllowed) {
  isIdle = isAllowed;
  if (isIdle && isUpdateReady) {
    location.reload();
  }
}

/**
 * If this page came from the copy, looks for a newer version. It resolves when there is none, or
 * when the host is slow to say.
 *
 * @param {() => void} onFound
 */
export async function lookForUpdate(onFound) {
  // There are no service workers over plain http.
  if (!navigator.serviceWorker?.controller) {
    return;
  }
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    isUpdateReady = true;
    allowUpdate(isIdle);
  });
  const registration = await navigator.serviceWorker.ready;
  const ask = () => registration.update().catch(() => {});
  // An app on a home screen can stay open for weeks.
  document.addEventListener("visibilitychange", () => void (document.hidden || ask()));
  await Promise.race([ask(), new Promise((done) => setTimeout(done, ASKING_MS))]);
  const worker = registration.installing ?? registration.waiting;
  if (worker) {
    onFound();
    // If it succeeds, the page is loaded again.
    await new Promise((done) => (worker.onstatechange = () => worker.state === "redundant" && done(null)));
  }
}

/** Call it once the game has come, so that the copy is made without downloading it again. */
export function keepCopy() {
  navigator.serviceWorker?.register(new URL("worker.js", import.meta.url)).catch(() => {});
}
