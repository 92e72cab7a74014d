// Draws words with the system's fonts, which the game cannot read from a page.
// src/view/typeface/browser.rs calls these functions.

const LINE_EMS = 1.2;
/** Every WebGL 2 can hold a texture of this width and height. */
const MAX_PIXELS = 2048;

/** @type {CanvasRenderingContext2D | undefined} */
let shared;

/**
 * A cleared canvas, set to write at `size`.
 *
 * @param {number} width
 * @param {number} height
 * @param {number} size
 */
function sheet(width, height, size) {
  shared ??= /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  const fit = (/** @type {number} */ side) => Math.min(Math.max(Math.ceil(side), 1), MAX_PIXELS);
  [shared.canvas.width, shared.canvas.height] = [fit(width), fit(height)];
  shared.font = `600 ${size}px Dragback, system-ui, sans-serif`;
  shared.textBaseline = "middle";
  return shared;
}

/** @param {Uint8Array} bytes The game's own font, so that Latin letters look the same as elsewhere. */
export function useFont(bytes) {
  document.fonts.add(new FontFace("Dragback", bytes.slice(), { weight: "600" }));
}

/**
 * Whether `character` looks different from one that no font has.
 *
 * @param {string} character
 */
export function hasGlyph(character) {
  const [own, missing] = [character, "\u{10fffd}"].map((text) => {
    const context = sheet(24, 24, 16);
    context.fillText(text, 4, 12);
    return context.getImageData(0, 0, 24, 24).data.join();
  });
  return own !== missing;
}

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
function wrap(text, fits) {
  const lines = [""];
  for (const word of text.match(/[^ ]+ ?| /g) ?? []) {
    for (const piece of fits(word) ? [word] : [...word]) {
      const line = lines.pop() ?? "";
      lines.push(...(line && !fits((line + piece).trimEnd()) ? [line, piece] : [line + piece]));
    }
  }
  return lines;
}

/**
 * @param {string} text
 * @param {number} size
 * @param {Uint8Array} colour
 * @param {number | undefined} mostWidth
 * @param {boolean} hasShadow
 */
export function drawText(text, size, [red, green, blue, alpha], mostWidth, hasShadow) {
  const ruler = sheet(1, 1, size);
  const measure = (/** @type {string} */ line) => ruler.measureText(line).width;
  const fits = (/** @type {string} */ line) => measure(line) <= (mostWidth ?? Infinity);
  const lines = text.split("\n").flatMap((line) => wrap(line, fits));
  const context = sheet(Math.max(...lines.map(measure)) + 1, lines.length * LINE_EMS * size, size);
  context.fillStyle = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  context.shadowColor = hasShadow ? "black" : "transparent";
  context.shadowOffsetX = context.shadowOffsetY = size * 0.06;
  lines.forEach((line, index) => context.fillText(line, 0, (index + 0.54) * LINE_EMS * size));
  const { width, height } = context.canvas;
  return { width, height, pixels: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}
