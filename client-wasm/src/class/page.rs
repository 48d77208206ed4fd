//! The presenter's page. It is on the projector, so nothing on it is secret.

use replab_shared::room::Credentials;
use wasm_bindgen::JsValue;

use super::invitation::Invitation;
use super::memory::SavedClass;
use super::monitors::{Monitor, start_drawing};
use super::podium::Podium;
use super::{roster, settings, toolbar, vote, watched};
use crate::browser;
use crate::dom::*;
use crate::panels::masthead;
use crate::panels::widgets::{alert, row};
use crate::room::{Room, status_notice};

pub fn page(room: Room, build_id: &str) -> View {
    document().set_title(&format!("Class {} · Replab", room.code()));
    let class = match find_class(&room) {
        Ok(class) => class,
        Err(why) => return group([masthead("", View::default()), stranger(&room, &why)]),
    };
    let podium = Podium::connect(&room, class, build_id);
    let invitation = Invitation::new(podium, &room);
    let (server, student) = (Monitor::new(), Monitor::new());
    let is_watching = move || podium.watching.get().student.is_some();

    let census = move || {
        let count = podium.overview.read().students.len();
        let frozen = if podium.overview.read().is_frozen { "frozen · " } else { "" };
        format!("{frozen}{count} player{}", if count == 1 { "" } else { "s" })
    };
    let server_card = el("section.machine.server")
        .named("Server")
        .child(el("header").child(el("h2").text("Server")).child(el("p").live_text(census)))
        .child(el("div.window").child(server.view(podium)))
        .child(when(is_watching, move || watched::comparison(podium)));
    let worlds = el("div.worlds")
        .live_class("watching", is_watching)
        .child(server_card)
        .child(watched::card(podium, student.view(podium)))
        .child(when(move || !is_watching(), move || invitation.card()))
        .child(roster::card(podium));
    start_drawing(podium, server, student);

    let notice = move || status_notice(&podium.status.read(), move || podium.rejoin());
    let main = el("main.class")
        .live_class("asking", move || podium.overview.read().poll.is_some())
        .child(el("h1.unseen").text(format!("Class {}", room.code())))
        .child(toolbar::toolbar(podium))
        .child(alert(podium.notice))
        .child(worlds)
        .child(vote::board(podium))
        .child(el("div.notice").role("alert").child(live(notice)));
    group([masthead("", group([settings::opener(podium, room), invitation.button()])), main])
}

/// A link that hands a class to another browser has its token in the fragment, which is not left
/// in the address bar.
fn find_class(room: &Room) -> Result<SavedClass, String> {
    let fragment = browser::fragment();
    let saved = SavedClass::find(room.code());
    let Some(token) = fragment.strip_prefix("token=") else {
        return saved.ok_or("This browser did not start this class.".into());
    };
    let link = room.presenters_link();
    _ = window().history().and_then(|h| h.replace_state_with_url(&JsValue::NULL, "", Some(&link)));
    // A link from somebody else must not replace a token that works.
    let credentials = Credentials { code: room.code().into(), token: token.into() };
    let class = saved.unwrap_or_else(|| SavedClass::new(credentials, None));
    class.save().map(|()| class)
}

fn stranger(room: &Room, why: &str) -> View {
    let advice = "To present it here, open it where it was started, and copy the presenter’s link \
                  from Settings.";
    el("main.start")
        .child(el("h1").text(format!("Class {}", room.code())))
        .child(el("p").text(format!("{why} {advice}")))
        .child(row(vec![
            el("a.button.primary").attr("href", room.link()).text("Join as a student"),
        ]))
}
