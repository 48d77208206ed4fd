//! The module for the lessons and their list.

use wasm_bindgen::prelude::wasm_bindgen;

/// Empty, as in `lab.rs`.
fn main() {}

#[wasm_bindgen]
pub fn start() {
    client_wasm::open_lesson();
}
