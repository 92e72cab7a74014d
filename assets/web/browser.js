// What the game asks of the page. src/browser.rs declares and documents these functions.

import { runWhileHidden } from "./frames.js";
import { allowUpdate } from "./updates.js";

export { hangUp } from "./connections.js";

/** The folder that the page came from, whatever the address bar has been made to show. */
export const HOME = new URL(".", import.meta.url);

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

export function canvas() {
  return /** @type {HTMLCanvasElement} */ (element("game"));
}

export function filePicker() {
  return /** @type {HTMLInputElement} */ (element("picker"));
}

export function pickFile() {
  filePicker().click();
}

/**
 * Shows a bar over the game for as long as any file is stored nowhere.
 *
 * @param {number} count
 * @param {boolean} isFull
 * @param {() => void} downloadThem
 */
export function showUnsaved(count, isFull, downloadThem) {
  const cause = isFull
    ? "the browser's storage is full. Delete some replays to make room"
    : "the browser is not letting this page store anything";
  element("unsaved").hidden = count === 0;
  element("unsaved-cause").textContent =
    `${count === 1 ? "1 file is" : `${count} files are`} not saved: ${cause}. ` +
    "The game keeps trying until you close this tab.";
  element("unsaved-download").onclick = () => {
    downloadThem();
    canvas().focus();
  };
  // The browser then asks before it closes the tab.
  onbeforeunload = count === 0 ? null : (event) => event.preventDefault();
}

/** @param {number} bytes */
export function showProgress(bytes) {
  /** @type {HTMLProgressElement} */ (element("progress")).value = bytes;
}

/** @param {string} words */
export function say(words) {
  element("status").textContent = words;
}

/** @type {(value?: unknown) => void} */
let markStarted;
/** Resolves when the game is on screen. */
export const started = new Promise((resolve) => (markStarted = resolve));

export function ready() {
  markStarted();
  element("cover").hidden = true;
  canvas().focus();
}

/** @param {string} cause */
export function fail(cause) {
  console.error(cause);
  say(`The game has stopped: ${cause}. Reload the page to try again.`);
  element("progress").hidden = true;
  element("cover").hidden = false;
}

/**
 * @param {string} title
 * @param {boolean} isOnline
 * @param {boolean} isIdle
 */
export function show(title, isOnline, isIdle) {
  document.title = title;
  runWhileHidden(isOnline);
  allowUpdate(isIdle);
}

/** @param {string} address */
export function showAddress(address) {
  history.replaceState(null, "", new URL(address, HOME));
}

/** @param {string} pieces */
export function surveyed(pieces) {
  dispatchEvent(new CustomEvent("survey", { detail: JSON.parse(pieces) }));
}

/** @param {string} line */
export function log(line) {
  console.log(line);
}

export function isHidden() {
  return document.hidden;
}

export function hasWebRtc() {
  return Boolean(window.RTCPeerConnection);
}

export function isSecure() {
  return HOME.protocol === "https:";
}

/** @param {string} text */
export function copy(text) {
  const ask = () => prompt("Copy this:", text);
  if (isSecureContext) {
    navigator.clipboard.writeText(text).catch(ask);
    return;
  }
  // Over plain http a page has no clipboard, but may still do what Ctrl+C does.
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!isCopied) {
    ask();
  }
}

export function paste() {
  return prompt("Paste it here:") ?? "";
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes.slice()]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
