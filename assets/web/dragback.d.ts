// What src/web/page.rs exports. wasm-bindgen writes dragback.js itself.

export default function init(options: { module_or_path: Response }): Promise<unknown>;
export function play(home: string, hasServer: boolean, fragment: string, bookmark: Uint8Array): void;
export function interrupt(): void;
export function survey(): void;
export function watch(name: string, file: Uint8Array): void;
export function downloadFiles(paths: string[]): void;
export function readLimit(): number;
export function leave(): void;
