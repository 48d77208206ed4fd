//! The module for the first screen.

use wasm_bindgen::prelude::wasm_bindgen;

/// Empty, because wasm-bindgen runs it before the page's loader has joined miniquad to the module.
fn main() {}

#[wasm_bindgen]
pub fn start() {
    client_wasm::open_lab();
}
