// What a phone has that a desktop window lacks. src/browser.rs declares and documents these functions.

import { canvas, copy, element } from "./browser.js";

const finger = matchMedia("(pointer: coarse)");

export function isHandheld() {
  return finger.matches;
}

/** @param {number} milliseconds */
export function vibrate(milliseconds) {
  navigator.vibrate?.(milliseconds);
}

export function canShare() {
  return isHandheld() && "share" in navigator;
}

/** @param {string} invite */
export function share(invite) {
  const content = /^https?:/.test(invite) ? { url: invite } : { text: invite };
  navigator.share({ title: "Play Dragback with me", ...content }).catch((/** @type {Error} */ error) => {
    // That one means that the player closed the sheet.
    if (error.name !== "AbortError") {
      copy(invite);
    }
  });
}

let isAwakeWanted = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;

/** @param {boolean} isWanted */
export function keepAwake(isWanted) {
  isAwakeWanted = isWanted;
  void wakeLock?.then((lock) => lock?.release());
  // A phone that is saving its battery refuses, and there is nothing to be done about that.
  const canAsk = isWanted && !document.hidden;
  wakeLock = canAsk ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
}

// The browser lets go of the lock whenever the page is hidden.
document.addEventListener("visibilitychange", () => keepAwake(isAwakeWanted));

/** @type {string | undefined} */
let fieldChoice;

function field() {
  return /** @type {HTMLInputElement} */ (element("field"));
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} complaint
 */
export function showField(title, text, complaint) {
  const form = element("typing");
  if (form.hidden) {
    [element("field-title").textContent, field().value, form.hidden] = [title, text, false];
    form.onsubmit = (event) => {
      event.preventDefault();
      fieldChoice = "done";
    };
    element("field-cancel").onclick = () => (fieldChoice = "cancel");
    // On an iPhone the keyboard comes up only when the field itself is tapped.
    field().focus();
    field().select();
  }
  if (element("field-complaint").textContent !== complaint) {
    element("field-complaint").textContent = complaint;
  }
  const choice = fieldChoice;
  fieldChoice = undefined;
  return choice;
}

export function fieldText() {
  return field().value;
}

export function hideField() {
  if (!element("typing").hidden) {
    element("typing").hidden = true;
    canvas().focus();
  }
}
