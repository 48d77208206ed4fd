/** The part of wasm-bindgen's generated lab.js and room.js that the loader uses. */
interface Bindings {
  default(options: { module_or_path: BufferSource }): Promise<WasmExports>;
  start(buildId: string): void;
}
