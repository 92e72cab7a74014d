// Starts to fetch the game. It imports nothing, so that this does not wait for the other scripts.

export const gameResponse = fetch(new URL("dragback_bg.wasm", import.meta.url));
