// wasm-bindgen's glue imports miniquad's functions from a module called "env". The import map sends
// it here, and the loader puts the real ones in their place.
export {};
