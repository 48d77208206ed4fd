// The part of wasm-bindgen's generated client.js that the loader uses.
export default function init(options: { module_or_path: BufferSource }): Promise<WasmExports>;
export function start(buildId: string): void;
