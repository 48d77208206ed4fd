//! The shell: the header, and the page that the address asks for.

use leptos::prelude::*;

use crate::arena::{Arena, Room};

pub fn app(build_id: String) -> impl IntoView {
    let room = Room::from_address().unwrap_or_default();
    let arena_link = room.link();
    view! {
        <header class="masthead">
            <a class="brand" href="./">"Replab"</a>
            <nav aria-label="Pages">
                <a href=arena_link aria-current="page">"Arena"</a>
            </nav>
        </header>
        <Arena room build_id />
    }
}
