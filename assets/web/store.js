// The player's files. src/store/browser.rs calls these functions.
//
// Replays are in IndexedDB. The game cannot wait for that, so the tab holds a copy of them all, and
// stores each change in the background. Settings, records and the career are in local storage,
// which has its own allowance: replays cannot crowd them out, and every tab sees a change at once.
// A small file that local storage refuses goes to IndexedDB too.

const ROOT = "dragback/";
const SMALL_FILE = /^dragback\/((settings|career)[^/]*$|records\/)/;
/** The most that IndexedDB is given: about 20,000 matches. It is all held in memory. */
const MAX_BYTES = 250e6;
const RETRY_MS = 5000;

/** @type {Map<string, Uint8Array>} What is in IndexedDB, or on its way there. */
const files = new Map();
/** @type {Set<string>} The paths whose last change IndexedDB has not confirmed. */
const unconfirmed = new Set();
/** @type {Map<string, unknown>} Those that it has refused, and its error. */
const refused = new Map();
const otherTabs = new BroadcastChannel("dragback files");

/** @type {IDBDatabase | undefined} */
let database;
/** @type {(paths: string[], isFull: boolean) => void} */
let showUnsaved;
let hasAskedToPersist = false;

/**
 * Reads the files, and moves replays out of local storage. The game can run even if this fails.
 *
 * @param {typeof showUnsaved} show Called with the files that are stored nowhere, as that changes.
 */
export async function openStore(show) {
  showUnsaved = show;
  const loaded = load().catch(() => {});
  otherTabs.onmessage = async (/** @type {MessageEvent<[string, Uint8Array?]>} */ message) => {
    await loaded;
    const [path, bytes] = message.data;
    if (!unconfirmed.has(path)) {
      hold(path, bytes);
    }
  };
  await loaded;
  for (const path of localPaths().filter((path) => !SMALL_FILE.test(path))) {
    const bytes = readLocal(path);
    // An empty replay is all that was left of a match played while local storage was full.
    void (bytes?.length ? change(path, bytes) : removeLocal(path));
  }
  setInterval(retry, RETRY_MS);
}

/** @param {string} path */
export function read(path) {
  return unconfirmed.has(path) ? files.get(path) : (readLocal(path) ?? files.get(path));
}

/** @param {string} path */
export function size(path) {
  return read(path)?.length;
}

export function secondsAheadOfUtc() {
  return -60 * new Date().getTimezoneOffset();
}

export function paths() {
  return [...new Set([...localPaths(), ...files.keys()])];
}

/**
 * @param {string} path
 * @param {Uint8Array} view Into the game's memory, so it has to be copied.
 */
export function write(path, view) {
  if (!SMALL_FILE.test(path) || !writeLocal(path, view)) {
    void change(path, view.slice());
  } else if (files.has(path)) {
    void change(path, undefined);
  }
  // Some browsers ask the player, so this waits until there is a replay or a record to lose.
  if (path.endsWith(".dragback") && !hasAskedToPersist) {
    hasAskedToPersist = true;
    void navigator.storage?.persist();
  }
}

/** @param {string} path */
export function remove(path) {
  removeLocal(path);
  void change(path, undefined);
}

async function load() {
  const opening = indexedDB.open("dragback");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  database = await resultOf(opening);
  const store = database.transaction("files").objectStore("files");
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  keys.forEach((key, index) => files.has(String(key)) || hold(String(key), values[index]));
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 */
function hold(path, bytes) {
  void (bytes ? files.set(path, bytes) : files.delete(path));
}

/**
 * Stores a file in IndexedDB or, with no bytes, deletes it there.
 *
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 */
async function change(path, bytes) {
  hold(path, bytes);
  void (bytes ? unconfirmed.add(path) : unconfirmed.delete(path));
  const localCopy = readLocalText(path);
  const error = await commit(path, bytes).catch((/** @type {unknown} */ error) => error ?? true);
  if (!error) {
    otherTabs.postMessage([path, bytes]);
  }
  if (files.get(path) !== bytes) {
    // A later change is on its way.
    return;
  }
  if (error && bytes) {
    refused.set(path, error);
  } else {
    refused.delete(path);
    unconfirmed.delete(path);
    if (bytes && readLocalText(path) === localCopy) {
      removeLocal(path);
    }
  }
  // A replay that has not left local storage yet is safe where it is.
  const unsaved = [...refused].filter(([path]) => SMALL_FILE.test(path) || !readLocalText(path));
  const isFull = unsaved.some(([, it]) => it instanceof Error && it.name === "QuotaExceededError");
  showUnsaved(unsaved.map(([path]) => path), isFull);
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes
 * @returns {Promise<void>}
 */
function commit(path, bytes) {
  return new Promise((resolve, reject) => {
    if (!database) {
      throw new Error("IndexedDB is not open");
    }
    if (bytes && [...files.values()].reduce((sum, file) => sum + file.length, 0) > MAX_BYTES) {
      throw new DOMException("over the game's own limit", "QuotaExceededError");
    }
    const transaction = database.transaction("files", "readwrite");
    const store = transaction.objectStore("files");
    void (bytes ? store.put(bytes, path) : store.delete(path));
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    // Without this, a change made as the tab closes would be dropped.
    transaction.commit();
  });
}

async function retry() {
  if (refused.size === 0) {
    return;
  }
  // A browser may close the database, as when its storage is cleared.
  if ([...refused.values()].some((it) => it instanceof Error && it.name !== "QuotaExceededError")) {
    await load().catch(() => {});
  }
  for (const path of refused.keys()) {
    const bytes = files.get(path);
    if (bytes) {
      write(path, bytes);
    }
  }
}

// Local storage holds text, so a file there has a character for each byte. Any use of it can throw.

/**
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withLocalStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function localPaths() {
  return withLocalStorage(Object.keys)?.filter((key) => key.startsWith(ROOT)) ?? [];
}

/** @param {string} path */
function readLocalText(path) {
  return withLocalStorage((storage) => storage.getItem(path)) ?? undefined;
}

/** @param {string} path */
function readLocal(path) {
  const text = readLocalText(path);
  return text === undefined ? undefined : Uint8Array.from(text, (byte) => byte.charCodeAt(0));
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
function writeLocal(path, bytes) {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return withLocalStorage((storage) => (storage.setItem(path, text), true)) ?? false;
}

/** @param {string} path */
function removeLocal(path) {
  withLocalStorage((storage) => storage.removeItem(path));
}
