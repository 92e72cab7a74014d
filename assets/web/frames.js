// Frames for a hidden tab. A browser gives it none, and slows its timers to one a second, which
// would hold up the others in its room. A worker's timers are left alone.

/** @type {Map<number, FrameRequestCallback>} */
const waiting = new Map();
let isWanted = false;
let isMetronomeSet = false;
/** @type {Worker} */
let metronome;

/** Keeps track of requests for frames, so that they can be met without the browser. */
export function keepFramesComing() {
  const request = requestAnimationFrame.bind(window);
  const cancel = cancelAnimationFrame.bind(window);
  window.requestAnimationFrame = (callback) => {
    const id = request((time) => {
      waiting.delete(id);
      callback(time);
    });
    waiting.set(id, callback);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    waiting.delete(id);
    cancel(id);
  };

  metronome = new Worker(new URL("metronome.js", import.meta.url));
  metronome.onmessage = () => {
    isMetronomeSet = false;
    setMetronome();
    runFrame();
  };
  document.addEventListener("visibilitychange", setMetronome);
}

/** Runs the frame that the game is waiting for, now. */
export function runFrame() {
  for (const [id, callback] of [...waiting]) {
    cancelAnimationFrame(id);
    callback(performance.now());
  }
}

/** @param {boolean} wanted */
export function runWhileHidden(wanted) {
  isWanted = wanted;
  setMetronome();
}

/** Asks for one beat at a time, so that slow frames cannot pile up. */
function setMetronome() {
  if (document.hidden && isWanted && !isMetronomeSet) {
    isMetronomeSet = true;
    metronome.postMessage(null);
  }
}
