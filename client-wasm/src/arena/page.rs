//! The arena's page.

use std::rc::Rc;

use gloo_net::http::Request;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use super::game::Game;
use super::host::{Host, Status};
use super::hud::Hud;
use super::names;
use super::online::Online;
use super::practice::Practice;
use super::room::Room;
use crate::input::{Action, Input};
use crate::panels::{ControlsCard, CopyLink, Legend, Scoreboard, WeaponBar};
use crate::render::{Pane, open_stage, seat_style};
use crate::{browser, interface};

/// What the page's buttons act on.
struct Session {
    host: Rc<dyn Host>,
    input: Rc<Input>,
}

#[component]
pub fn Arena(room: Room, build_id: String) -> impl IntoView {
    let hud = RwSignal::new(Hud::default());
    let has_server = RwSignal::new(None);
    let session = StoredValue::new_local(None::<Session>);
    let surface = NodeRef::<Div>::new();
    let address = room.socket_address(&build_id);
    surface.on_load(move |surface| {
        spawn_local(async move {
            let found = finds_server().await;
            has_server.set(Some(found));
            session.set_value(Some(play(&surface, found.then_some(address), hud)));
        });
    });

    let command = move |command| {
        if let Some(session) = &*session.read_value() {
            session.input.act(Action::Command(command));
        }
    };
    let rejoin = move || {
        if let Some(session) = &*session.read_value() {
            session.host.rejoin();
        }
    };
    let status = Memo::new(move |_| hud.read().status.clone());
    let seat = Memo::new(move |_| hud.read().seat);
    let health = Memo::new(move |_| hud.read().health);
    let message = Memo::new(move |_| hud.read().message.as_deref().map(str::to_owned));
    let weapons = Memo::new(move |_| hud.read().weapons.clone());
    let scores = Memo::new(move |_| hud.read().scores.clone());
    view! {
        <main class="arena">
            <div class="narration">{move || has_server.get().map(|found| narration(&room, found))}</div>
            <section class="machine" style=move || seat_style(seat.get())>
                <header>
                    <h1>{move || hud.read().name.to_string()}</h1>
                    <p>{move || summary(&hud.read())}</p>
                </header>
                <div class="window">
                    <div class="pane" node_ref=surface role="img" aria-label="The arena, from above" />
                    <p class="toast" role="status">{message}</p>
                    <div class="notice" role="alert">{move || notice(status.get(), rejoin)}</div>
                </div>
                <footer>
                    <WeaponBar weapons on_command=command />
                    <label class="health">
                        "Health "<b>{health}</b>
                        <progress max="100" value=health />
                    </label>
                </footer>
            </section>
            <aside>
                <Scoreboard scores />
                <Legend />
                <ControlsCard />
            </aside>
        </main>
    }
}

/// A static host may answer any address with a page, so the words count too.
async fn finds_server() -> bool {
    let Ok(response) = Request::get("healthz").send().await else { return false };
    response.ok() && response.text().await.is_ok_and(|text| text.trim() == "ok")
}

/// Starts the game, on the server at `address` or else inside the tab.
fn play(surface: &Element, address: Option<String>, hud: RwSignal<Hud>) -> Session {
    let name = names::generate(&mut browser::random());
    let host: Rc<dyn Host> = match address {
        Some(address) => Rc::new(Online::join(address, name)),
        None => Rc::new(Practice::new(name)),
    };
    let input = Rc::new(Input::new(&window(), surface));
    let mut game = Game::new(Rc::clone(&host), Rc::clone(&input), Pane::new(surface), hud);
    open_stage(move |stage| game.frame(stage));

    let watched = Rc::clone(&host);
    interface::publish(move || {
        let server = watched.server_actors().map(|actors| ("server".to_owned(), actors));
        let (asked, actors) = watched.client_actors();
        let given = hud.read_untracked().name.to_string();
        let name = if given.is_empty() { asked } else { given };
        server.into_iter().chain([(name, actors)]).collect()
    });
    Session { host, input }
}

fn narration(room: &Room, has_server: bool) -> AnyView {
    if !has_server {
        return view! {
            <p><b>"There is no server here"</b>", so one is running inside this tab, with three bots. Step on a plate."</p>
        }
        .into_any();
    }
    view! {
        <p>"You are in room "<code>{room.code().to_owned()}</code>". Open the link in a second tab, and step on a plate."</p>
        <CopyLink link=room.link() />
    }
    .into_any()
}

fn summary(hud: &Hud) -> String {
    if hud.status != Status::Playing {
        return String::new();
    }
    let round_trip = hud.round_trip_ms.map(|ms| format!("round trip {ms} ms"));
    let parts = hud.conditions.iter().copied().chain(["you are playing"]);
    parts.chain(round_trip.as_deref()).collect::<Vec<_>>().join(" · ")
}

fn notice(status: Status, rejoin: impl Fn() + Copy + 'static) -> Option<impl IntoView> {
    let (title, detail, button) = match &status {
        Status::Playing => return None,
        Status::Joining => ("Joining…", "", None),
        Status::Lost => ("The connection was lost", "Reconnecting…", None),
        Status::Ended(why) => ("You are out of the game", why.as_str(), Some("Rejoin")),
        Status::Outdated => {
            ("The server runs another build", "Reload the page to get it.", Some("Reload"))
        }
    };
    let outdated = status == Status::Outdated;
    let mend = move |_| if outdated { drop(window().location().reload()) } else { rejoin() };
    Some(view! {
        <h2>{title}</h2>
        <p>{detail.to_owned()}</p>
        {button.map(|label| view! { <button class="primary" on:click=mend>{label}</button> })}
    })
}
