//! Replab's browser client. macroquad draws the worlds (`render`), and the page round them is
//! real DOM (`dom`, `panels`).
//!
//! It is linked into two modules (`bin`), so that the Lab's visitors do not download the class's
//! code, nor a class's phones the Lab's.

mod arena;
mod browser;
mod clock;
mod dom;
mod input;
mod interface;
mod lab;
mod panels;
mod render;

pub fn open_lab() {
    dom::mount(lab::page);
}

/// `build_id` names this build of the client.
pub fn open_room(build_id: &str) {
    dom::mount(|| arena::page(build_id));
}
