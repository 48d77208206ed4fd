//! Replab's browser client. macroquad draws the worlds (`render`), and the page round them is
//! real DOM (`dom`, `panels`).
//!
//! It is linked into two modules (`bin`), so that the Lab's visitors do not download the class's
//! code, nor a class's phones the Lab's.

mod arena;
mod browser;
mod class;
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

/// `build_id` names this build of the client.
pub fn open_room(build_id: &str) {
    dom::mount(|| match (room::Room::from_address(), room::query("present")) {
        (Some(room), None) => arena::page(room, build_id),
        (Some(room), Some(_)) => class::presenters_page(room, build_id),
        (None, _) => class::start_page(),
    });
}
