//! The module for a room's players and its presenter.

use wasm_bindgen::prelude::wasm_bindgen;

/// Empty, as in `lab.rs`.
fn main() {}

#[wasm_bindgen]
pub fn start(build_id: &str) {
    client_wasm::open_room(build_id);
}
