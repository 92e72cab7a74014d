// Calls the wasm build of the core that tools/wasm-core put in FOLDER, and prints its answer.
//
//   node wasm.mjs FOLDER verify FILE
//   node wasm.mjs FOLDER sim OPTIONS SEED
//   node wasm.mjs FOLDER rollbacks OPTIONS SEED

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { performance } from "node:perf_hooks";
import { argv, stdout } from "node:process";

/**
 * What src/web/bare.rs exports.
 * @typedef {object} Core
 * @property {(file: Uint8Array) => string} verify
 * @property {(options: string, seed: bigint) => string} sim
 * @property {new (options: string, seed: bigint) => {frame: (ticks: number) => boolean}} Rollbacks
 */

const [folder, call, subject, seed] = argv.slice(2);
/** @type {Core} */
const core = createRequire(import.meta.url)(resolve(folder, "dragback.js"));

/** @returns {string} The 99th percentile of a 16-tick rollback over a whole match, in microseconds. */
function timeRollbacks() {
  const match = new core.Rollbacks(subject, BigInt(seed));
  const times = [];
  for (let start = performance.now(); match.frame(16); start = performance.now()) {
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return String(1000 * times[Math.floor(times.length * 0.99)]);
}

/** @type {Record<string, () => string>} */
const calls = {
  verify: () => core.verify(readFileSync(subject)),
  sim: () => core.sim(subject, BigInt(seed)),
  rollbacks: timeRollbacks,
};
stdout.write(`${calls[call]()}\n`);
