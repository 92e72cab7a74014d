// Loads the game and starts it.

import {
  HOME, canvas, fail, filePicker, hasWebRtc, say, showProgress, showUnsaved, started,
} from "./browser.js";
import { tendConnections } from "./connections.js";
import { gameResponse } from "./download.js";
import { keepFramesComing, runFrame } from "./frames.js";
import { surviveInterruptions, takeBookmark } from "./interruptions.js";
import { keepUp, takeOverPixelRatio } from "./resolution.js";
import { releaseSeats } from "./seats.js";
import { openStore } from "./store.js";
import { keepCopy, lookForUpdate } from "./updates.js";

/** @typedef {typeof import("./dragback.js")} Game */

/** Keys that would scroll the page, move the focus or start a search. */
const GAME_KEYS = /^(Arrow.*|Space|Tab|Backspace|Slash|Quote|F[1-4])$/;

/** Waits for the game, and moves the bar as it comes. */
async function download() {
  const response = await gameResponse;
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  // A copy is counted, because a browser keeps its compiled code only for the response itself.
  let bytes = 0;
  const counter = new WritableStream({ write: (chunk) => showProgress((bytes += chunk.length)) });
  response.clone().body?.pipeTo(counter).catch(() => {});
  return response;
}

/** The game would do this itself, but this way it happens while the game is still on its way. */
async function openGraphics() {
  await new Promise((done) => setTimeout(done));
  [canvas().width, canvas().height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
  if (!canvas().getContext("webgl2", { antialias: false })) {
    throw new Error("this browser lacks WebGL 2, or has it turned off");
  }
}

/** A browser keeps sound off until the player has pressed something, and after a phone call. */
function unmuteOnFirstPress() {
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      for (const press of ["keydown", "pointerup", "touchend"]) {
        addEventListener(press, () => void (this.state !== "running" && this.resume()));
      }
    }
  };
}

/**
 * @param {Game} game
 * @param {File | undefined} file
 */
async function watch(game, file) {
  if (file) {
    // A folder cannot be read, and the game says that it is no replay.
    const start = file.slice(0, game.readLimit());
    game.watch(file.name, new Uint8Array(await start.arrayBuffer().catch(() => new ArrayBuffer(0))));
  }
}

/** @param {Game} game */
function listen(game) {
  addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (GAME_KEYS.test(event.code) && isPlain && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
    }
  });
  canvas().addEventListener("contextmenu", (event) => event.preventDefault());
  // The click that follows a tap would land on whatever the tap had put under the finger.
  canvas().addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void watch(game, event.dataTransfer?.files[0]);
  });
  filePicker().addEventListener("change", async () => {
    await watch(game, filePicker().files?.[0]);
    // Otherwise choosing the same file again would be no change.
    filePicker().value = "";
  });
  addEventListener("pagehide", () => {
    game.leave();
    runFrame();
    releaseSeats();
  });
  // An invite that is pasted into the address bar may differ from this page only after the #.
  addEventListener("hashchange", () => location.reload());
  // A page that comes back from the browser's history has left its room.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

async function start() {
  const fragment = location.hash.slice(1);
  const isUpToDate = lookForUpdate(() => say("Fetching the newest version…"));
  const tellRatio = takeOverPixelRatio();
  keepFramesComing();
  if (hasWebRtc()) {
    tendConnections();
  }
  unmuteOnFirstPress();
  // Imported only now, because it takes its own copy of `AudioContext` as it loads.
  const [game, module] = await Promise.all([import("./dragback.js"), download()]);
  await Promise.all([
    game.default({ module_or_path: module }),
    openGraphics(),
    openStore((paths, isFull) => showUnsaved(paths.length, isFull, () => game.downloadFiles(paths))),
    fragment && isUpToDate,
  ]);
  say("Starting…");
  listen(game);
  surviveInterruptions(game.interrupt);
  void started.then(() => {
    keepCopy();
    void keepUp(tellRatio);
  });
  game.play(HOME.href, module.headers.has("dragback-server"), fragment, takeBookmark());
}

start().catch((/** @type {unknown} */ error) => {
  fail(error instanceof Error ? error.message : String(error));
});
