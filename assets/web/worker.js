// The service worker. It holds one whole version of the page, which then starts with no network.

/** @type {Record<string, string>} Each file, and its hash. tools/web fills it in. */
const FILES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
/** Other games may share the host, so a cache's name starts with the page's folder. */
const PREFIX = `dragback ${HOME} `;
const CACHE = PREFIX + Object.values(FILES).map((hash) => hash.slice(7, 15)).join("");

/** A file with another hash fails the whole copy, so a host in mid-update cannot mix two versions. */
async function install() {
  const requests = Object.entries(FILES).map(([name, integrity]) => {
    return new Request(addressOf(name), { integrity, cache: "no-cache" });
  });
  try {
    await (await caches.open(CACHE)).addAll(requests);
  } catch (cause) {
    throw new Error(`no copy of this version was kept: ${String(cause)}`, { cause });
  }
  await worker.skipWaiting();
}

async function deleteOlderCopies() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** @param {string} name */
function addressOf(name) {
  return name === "index.html" ? HOME : HOME + name;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOlderCopies()));
worker.addEventListener("fetch", (event) => {
  // A chat app may add its own query to a link.
  const end = event.request.mode === "navigate" ? /[?#]/ : "#";
  const name = event.request.url.split(end)[0].slice(HOME.length) || "index.html";
  if (event.request.url.startsWith(HOME) && Object.hasOwn(FILES, name)) {
    const copy = caches.match(addressOf(name), { cacheName: CACHE, ignoreVary: true });
    event.respondWith(copy.then((found) => found ?? fetch(event.request)));
  }
});
