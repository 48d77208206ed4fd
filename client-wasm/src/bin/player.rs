//! The wasm module for a player in a room. A whole classroom of phones downloads it at once, so it
//! must reach nothing of the Lab, the presenter's page, the scenario reader or the compiler.

use wasm_bindgen::prelude::wasm_bindgen;

/// Empty, because wasm-bindgen runs it before the page's loader has joined miniquad to the module.
fn main() {}

#[wasm_bindgen]
pub fn open_player(build_id: &str) {
    client_wasm::mount(|| client_wasm::arena::online_page(build_id));
}
