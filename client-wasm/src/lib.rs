//! Replab's browser client. macroquad draws the worlds (`render`), and the page round them is
//! real DOM (`dom`, `panels`).
//!
//! It is linked into a module for each page (`bin`), so that nobody downloads another page's code.

mod arena;
mod browser;
mod classroom;
mod clock;
mod dom;
mod input;
mod interface;
mod lab;
mod panels;
mod render;
mod room;

pub fn open_lab() {
    dom::mount(lab::page);
}

pub fn open_lesson() {
    dom::mount(lab::lesson_page);
}

/// `build_id` names this build of the client.
pub fn open_room(build_id: &str) {
    dom::mount(|| match (room::Room::from_address(), browser::query("present")) {
        (Some(room), None) => arena::page(room, build_id),
        (Some(room), Some(_)) => classroom::presenters_page(room, build_id),
        (None, _) => classroom::start_page(),
    });
}
