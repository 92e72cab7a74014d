// Coming back after a switch to another app, in which a phone may take the page's graphics away or
// close it altogether. The engine cannot take up new graphics, so then the page is loaded again. An
// online match is rejoined through the address bar, and any other goes on from a bookmark.

import { canvas, fail } from "./browser.js";
import { runFrame } from "./frames.js";

const BOOKMARK = "dragback bookmark";
const LOSSES = "dragback lost graphics";
/** Graphics that are lost this often are broken, and loading again would never end. */
const [MOST_LOSSES, LOSSES_MS] = [3, 60_000];

let willReload = false;

/**
 * Changes a list that this tab keeps, and returns it as it was. With storage turned off, nothing is kept.
 *
 * @param {string} key
 * @param {(old: number[]) => number[]} change
 * @returns {number[]}
 */
function swap(key, change) {
  try {
    const old = JSON.parse(sessionStorage.getItem(key) ?? "[]");
    sessionStorage.setItem(key, JSON.stringify(change(old)));
    return old;
  } catch {
    return [];
  }
}

/** @param {Uint8Array} bytes */
export function keepBookmark(bytes) {
  swap(BOOKMARK, () => [...bytes]);
}

export function takeBookmark() {
  return new Uint8Array(swap(BOOKMARK, () => []));
}

/** @param {() => void} interrupt Asks the game to pause, and to leave a bookmark. */
export function surviveInterruptions(interrupt) {
  let isClosing = false;
  const stop = () => {
    interrupt();
    runFrame();
  };
  document.addEventListener("visibilitychange", () => {
    if (willReload) {
      void (document.hidden || location.reload());
    } else if (document.hidden && !isClosing) {
      stop();
    } else {
      takeBookmark();
    }
  });
  // A page that the system closes is not told. So this is the player, who wants a fresh start.
  addEventListener("pagehide", () => {
    isClosing = true;
    void (willReload || takeBookmark());
  });
  canvas().addEventListener("webglcontextlost", () => {
    const isRecent = (/** @type {number} */ time) => Date.now() - time < LOSSES_MS;
    const losses = swap(LOSSES, (times) => [...times.filter(isRecent), Date.now()]);
    willReload = losses.filter(isRecent).length < MOST_LOSSES;
    try {
      stop();
    } finally {
      if (!willReload) {
        fail("the browser took its graphics away");
      } else if (!document.hidden) {
        location.reload();
      }
    }
  });
}
