/** The part of wasm-bindgen's generated glue, such as lab.js, that the loader uses. */
interface Bindings {
  default(options: { module_or_path: BufferSource }): Promise<WasmExports>;
  start(buildId: string): void;
}
