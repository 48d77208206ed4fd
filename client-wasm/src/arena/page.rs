//! The arena's page.

use std::rc::Rc;

use gloo_net::http::Request;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::game::Game;
use super::host::{Host, Status};
use super::hud::Hud;
use super::names;
use super::online::Online;
use super::practice::Practice;
use super::room::Room;
use crate::dom::*;
use crate::input::{Action, Input};
use crate::panels::widgets::primary_button;
use crate::panels::{controls_card, copy_link, legend, masthead, scoreboard, weapon_bar};
use crate::render::{Pane, open_stage, seat_style};
use crate::{browser, interface};

/// What the page's buttons act on.
struct Session {
    host: Rc<dyn Host>,
    input: Rc<Input>,
}

pub fn page(build_id: &str) -> View {
    let room = Room::from_address().unwrap_or_default();
    let hud = RwSignal::new(Hud::default());
    let has_server = RwSignal::new(None);
    let session = StoredValue::new_local(None::<Session>);
    let pane = el("div.pane").role("img").named("The arena, from above");
    let (surface, address) = (pane.cast::<Element>(), room.socket_address(build_id));
    spawn_local(async move {
        let found = finds_server().await;
        has_server.set(Some(found));
        session.set_value(Some(play(&surface, found.then_some(address), hud)));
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
    let status = Watch::new(move || hud.read().status.clone());
    let health = move || hud.read().health.to_string();
    let message = move || hud.read().message.as_deref().unwrap_or_default().to_owned();
    let header = el("header")
        .child(el("h1").live_text(move || hud.read().name.to_string()))
        .child(el("p").live_text(move || summary(&hud.read())));
    let window = el("div.window")
        .child(pane)
        .child(el("p.toast").role("status").live_text(message))
        .child(el("div.notice").role("alert").child(live(move || notice(status.get(), rejoin))));
    let footer = el("footer")
        .child(weapon_bar(Watch::new(move || hud.read().weapons.clone()), command))
        .child(
            el("label.health")
                .text("Health ")
                .child(el("b").live_text(health))
                .child(el("progress").attr("max", 100).live_attr("value", health)),
        );
    let machine = el("section.machine")
        .live_attr("style", move || seat_style(hud.read().seat))
        .children([header, window, footer]);
    let narration = live(move || has_server.get().map(|f| narration(&room, f)).unwrap_or_default());
    let scores = scoreboard(Watch::new(move || hud.read().scores.clone()));
    let main = el("main.arena")
        .child(el("div.narration").child(narration))
        .child(machine)
        .child(el("aside").children([scores, legend(), controls_card()]));
    group([masthead("Play online", View::default()), main])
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

fn narration(room: &Room, has_server: bool) -> View {
    if !has_server {
        return el("p")
            .child(el("b").text("There is no server here"))
            .text(", so one is running inside this tab, with three bots. Step on a plate.");
    }
    let words = el("p")
        .text("You are in room ")
        .child(el("code").text(room.code()))
        .text(". Open the link in a second tab, and step on a plate.");
    group([words, copy_link(&room.link())])
}

fn summary(hud: &Hud) -> String {
    if hud.status != Status::Playing {
        return String::new();
    }
    let round_trip = hud.round_trip_ms.map(|ms| format!("round trip {ms} ms"));
    let parts = hud.conditions.iter().copied().chain(["you are playing"]);
    parts.chain(round_trip.as_deref()).collect::<Vec<_>>().join(" · ")
}

fn notice(status: Status, rejoin: impl Fn() + Copy + 'static) -> View {
    let (title, detail, button) = match &status {
        Status::Playing => return View::default(),
        Status::Joining => ("Joining…", "", None),
        Status::Lost => ("The connection was lost", "Reconnecting…", None),
        Status::Ended(why) => ("You are out of the game", why.as_str(), Some("Rejoin")),
        Status::Outdated => {
            ("The server runs another build", "Reload the page to get it.", Some("Reload"))
        }
    };
    let outdated = status == Status::Outdated;
    let mend = move || if outdated { drop(window().location().reload()) } else { rejoin() };
    group([el("h2").text(title), el("p").text(detail)])
        .children(button.map(|label| primary_button(label, mend)))
}
