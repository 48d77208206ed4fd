//! Replab's browser client. macroquad draws the worlds (`render`), and Leptos builds the page
//! round them (`app`, `panels`).

mod app;
mod arena;
mod browser;
mod clock;
mod input;
mod interface;
mod lab;
mod panels;
mod render;

use wasm_bindgen::prelude::wasm_bindgen;

/// Empty, because wasm-bindgen runs it before the page's loader has joined miniquad to the module.
fn main() {}

/// Called by the page's loader. `build_id` names this build of the client.
#[wasm_bindgen]
pub fn start(build_id: String) {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(move || app::app(build_id));
}
