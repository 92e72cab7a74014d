// Draws fewer pixels when frames run late. The game sizes its picture by `devicePixelRatio`, and
// the browser stretches that to fill the page.

/** Beyond this many pixels to a CSS pixel, more cost battery and cannot be seen in play. */
const MOST_RATIO = 2;
const STEP = 0.75;
/** A frame that takes longer than this is late. */
const LATE_MS = 22;
/** Frames are judged by their median over this long. */
const SAMPLE_MS = 1500;

const descriptor = Object.getOwnPropertyDescriptor(window, "devicePixelRatio");
const screenRatio = () => Number(descriptor?.get?.call(window) ?? 1);
/** The share of the usual ratio that is in use. */
let share = 1;
/** @type {Set<() => void>} */
const listeners = new Set();

function ratio() {
  // Any lower, and the smallest words could not be read.
  const least = Math.min(1, screenRatio() * STEP);
  const most = matchMedia("(pointer: coarse)").matches ? MOST_RATIO : Infinity;
  return Math.max(least, Math.min(screenRatio(), most) * share);
}

/** Puts our own ratio in place of the screen's, wherever the game's window library looks for it. */
export function takeOverPixelRatio() {
  let told = ratio();
  Object.defineProperty(window, "devicePixelRatio", { get: () => told });
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  const match = matchMedia.bind(window);
  window.matchMedia = (query) => {
    if (!query.includes("dppx")) {
      return match(query);
    }
    // It takes a query that stops matching to mean that the ratio has changed.
    const list = {
      matches: false,
      media: query,
      addListener: listeners.add.bind(listeners),
      removeListener: listeners.delete.bind(listeners),
    };
    return /** @type {MediaQueryList} */ (/** @type {unknown} */ (list));
  };
  return () => {
    if (told !== ratio()) {
      told = ratio();
      [...listeners].forEach((listener) => listener());
    }
  };
}

/** The median time from one frame to the next, over a stretch in which the page could be seen. */
async function frameTime() {
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  for (let total = 0; total < SAMPLE_MS || times.length < 5; ) {
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    [total, last] = [total + Math.min(now - last, SAMPLE_MS / 5), now];
  }
  return times.sort((one, other) => one - other)[times.length >> 1];
}

/**
 * Steps down for as long as that helps. It does not on a phone that halves its frame rate to save
 * its battery, and then the pixels are given back.
 *
 * @param {() => void} tellGame
 */
export async function keepUp(tellGame) {
  addEventListener("resize", tellGame);
  let hopelessMs = 0;
  for (;;) {
    const [before, shareBefore, ratioBefore] = [await frameTime(), share, ratio()];
    if (before > Math.max(LATE_MS, hopelessMs)) {
      let now = before;
      // A frame is late by whole refreshes of the screen, so one step may show no gain.
      for (let last = 0; now > LATE_MS && last !== ratio(); now = await frameTime()) {
        [last, share] = [ratio(), share * STEP];
        tellGame();
      }
      if (now > before * 0.9 || ratio() === ratioBefore) {
        [share, hopelessMs] = [shareBefore, before * 1.3];
        tellGame();
      }
    }
  }
}
