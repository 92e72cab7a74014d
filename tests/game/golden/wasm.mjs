// Calls the wasm build of the core that tools/wasm-core put in FOLDER, and prints its answer.
//
//   node wasm.mjs FOLDER verify FILE
//   node wasm.mjs FOLDER sim OPTIONS SEED

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { argv, stdout } from "node:process";

/**
 * What src/web/bare.rs exports.
 * @typedef {object} Core
 * @property {(file: Uint8Array) => string} verify
 * @property {(options: string, seed: bigint) => string} sim
 */

const [folder, call, subject, seed] = argv.slice(2);
/** @type {Core} */
const core = createRequire(import.meta.url)(resolve(folder, "dragback.js"));
const summary = call === "sim" ? core.sim(subject, BigInt(seed)) : core.verify(readFileSync(subject));
stdout.write(`${summary}\n`);
