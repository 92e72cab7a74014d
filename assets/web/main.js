// Loads the game and starts it.

import { HOME, canvas, fail, filePicker, say, showProgress, showUnsaved } from "./browser.js";
import { tendConnections } from "./connections.js";
import { keepFramesComing, runFrame } from "./frames.js";
import { releaseSeats } from "./seats.js";
import { openStore } from "./store.js";

/** @typedef {typeof import("./dragback.js")} Game */

/** Keys that would scroll the page, move the focus or start a search. */
const GAME_KEYS = /^(Arrow.*|Space|Tab|Backspace|Slash|Quote|F[1-4])$/;

/** Fetches the game, and moves the bar as it comes. */
async function download() {
  const response = await fetch(new URL("dragback_bg.wasm", HOME));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  let bytes = 0;
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const counter = new TransformStream({
    transform(chunk, output) {
      showProgress((bytes += chunk.length));
      output.enqueue(chunk);
    },
  });
  const headers = { "content-type": "application/wasm" };
  return {
    module: new Response(response.body.pipeThrough(counter), { headers }),
    hasServer: response.headers.has("dragback-server"),
  };
}

/** A browser keeps sound off until the player has pressed something. */
function unmuteOnFirstPress() {
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      for (const press of ["keydown", "pointerup"]) {
        addEventListener(press, () => void (this.state === "suspended" && this.resume()));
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
    if (GAME_KEYS.test(event.code) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
    }
  });
  canvas().addEventListener("contextmenu", (event) => event.preventDefault());
  canvas().addEventListener("webglcontextlost", () => fail("the browser took its graphics away"));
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
  if (!document.createElement("canvas").getContext("webgl2") || !window.RTCPeerConnection) {
    throw new Error("this browser lacks WebGL 2 or WebRTC, or has one turned off");
  }
  keepFramesComing();
  tendConnections();
  unmuteOnFirstPress();
  // Imported only now, because it takes its own copy of `AudioContext` as it loads.
  const [game, { module, hasServer }] = await Promise.all([import("./dragback.js"), download()]);
  await Promise.all([
    game.default({ module_or_path: module }),
    openStore((paths, isFull) => showUnsaved(paths.length, isFull, () => game.downloadFiles(paths))),
  ]);
  say("Starting…");
  listen(game);
  game.play(HOME.href, hasServer, location.hash.slice(1));
}

start().catch((/** @type {unknown} */ error) => {
  fail(error instanceof Error ? error.message : String(error));
});
