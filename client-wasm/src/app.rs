//! The shell: the header, and the page that the address asks for.

use leptos::prelude::*;

use crate::arena::{Arena, Room};
use crate::lab::{self, Desk};

pub fn app(build_id: String) -> AnyView {
    if let Some(room) = Room::from_address() {
        let header = masthead("Play online", &room, ().into_any());
        return view! { {header} <Arena room build_id /> }.into_any();
    }
    let desk = Desk::new();
    (masthead("Lab", &Room::default(), lab::share_button(desk)), lab::page(desk)).into_any()
}

fn masthead(current: &str, room: &Room, actions: AnyView) -> AnyView {
    let pages = [("Lab", "./".to_owned()), ("Play online", room.link())];
    let links = pages.map(|(name, address)| {
        view! { <a href=address aria-current=(name == current).then_some("page")>{name}</a> }
    });
    view! {
        <header class="masthead">
            <a class="brand" href="./">"Replab"</a>
            <nav aria-label="Pages">{links}</nav>
            <div class="actions">{actions}</div>
        </header>
    }
    .into_any()
}
