//! The arena's page.

use std::rc::Rc;

use replab_shared::Command;
use replab_shared::lab::Rules;
use replab_shared::room::{Request, Standing};
use replab_shared::view::Anim;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;

use super::connection::Connection;
use super::game::Game;
use super::hud::Hud;
use super::online::Online;
use super::practice::Practice;
use super::{ballot, identity, settings};
use crate::dom::*;
use crate::input::{Action, Input};
use crate::panels::widgets::on_tap;
use crate::panels::{controls_card, copy_link, legend, masthead, scoreboard, weapon_bar};
use crate::render::{Pane, open_stage, seat_style};
use crate::room::{Room, Status, finds_server, status_notice};
use crate::{classroom, interface};

/// What a finger needs that the sticks and the weapon bar do not give it.
const TOUCH_ACTIONS: [(&str, Action); 4] = [
    ("Light", Action::Flashlight),
    ("Grab", Action::Command(Command::Grab)),
    ("Throw", Action::Command(Command::ThrowWeapon)),
    ("Wave", Action::Emote(Anim::Wave)),
];

/// What the panels reach of a game that has started.
type Started = (Rc<dyn Connection>, Rc<Input>);

/// The page's state. It is a handle, to be copied into whatever needs it.
#[derive(Clone, Copy)]
pub struct Session {
    pub hud: RwSignal<Hud>,
    pub standing: RwSignal<Standing>,
    pub rules: RwSignal<Rules>,
    /// None until we know.
    has_server: RwSignal<Option<bool>>,
    game: StoredValue<Option<Started>, LocalStorage>,
}

impl Session {
    pub fn ask(self, request: Request) {
        if let Some((connection, _)) = &*self.game.read_value() {
            connection.ask(request);
        }
    }

    fn act(self, action: Action) {
        if let Some((_, input)) = &*self.game.read_value() {
            input.act(action);
        }
    }

    fn rejoin(self) {
        if let Some((connection, _)) = &*self.game.read_value() {
            connection.rejoin();
        }
    }

    /// Starts the game, on the server or else inside the tab.
    async fn start(self, room: Room, build_id: String, surface: Element) {
        let has_server = finds_server().await;
        self.has_server.set(Some(has_server));
        let connection: Rc<dyn Connection> = match has_server {
            true => Rc::new(Online::join(&room, &build_id, self.standing, self.rules)),
            false => Rc::new(Practice::new(identity::name())),
        };
        let input = Rc::new(Input::new(&window(), &surface));
        self.game.set_value(Some((Rc::clone(&connection), Rc::clone(&input))));
        let mut game = Game::new(Rc::clone(&connection), input, Pane::new(&surface), self.hud);
        open_stage(move |stage| game.frame(stage));
        interface::publish(move || {
            let server = connection.server_actors().map(|actors| ("server".to_owned(), actors));
            let given = self.hud.read_untracked().name.to_string();
            let name = if given.is_empty() { identity::name() } else { given };
            server.into_iter().chain([(name, connection.client_actors())]).collect()
        });
    }
}

pub fn page(room: Room, build_id: &str) -> View {
    let session = Session {
        hud: RwSignal::default(),
        standing: RwSignal::default(),
        rules: RwSignal::default(),
        has_server: RwSignal::default(),
        game: StoredValue::new_local(None),
    };
    let pane = el("div.pane.playable").role("img").named("The arena, from above");
    spawn_local(session.start(room.clone(), build_id.into(), pane.cast()));

    let (hud, settings_room) = (session.hud, room.clone());
    let is_online = move || session.has_server.get() == Some(true);
    let aside = el("aside").attr("id", "more").children([
        scoreboard(Watch::new(move || hud.read().scores.clone())),
        when(is_online, move || settings::card(session, &settings_room)),
        legend(),
        controls_card(),
    ]);
    let main = el("main.arena")
        .child(el("div.narration").child(narration(session, room)))
        .child(machine(session, pane))
        .child(aside);
    group([masthead("Play online", classroom::start_link()), main])
}

fn narration(session: Session, room: Room) -> View {
    let is_classroom = Watch::new(move || session.standing.read().is_class);
    live(move || match session.has_server.get() {
        None => View::default(),
        Some(false) => el("p")
            .child(el("b").text("There is no server here"))
            .text(", so one is running inside this tab, with three bots. Step on a plate."),
        Some(true) => {
            let (kind, advice) = match is_classroom.get() {
                true => ("class", "The presenter can see your view of it, and delay your packets."),
                false => ("room", "Open the link in a second tab, and step on a plate."),
            };
            let words = el("p")
                .text(format!("You are in {kind} "))
                .child(el("code").text(room.code()))
                .text(format!(". {advice}"));
            group([words, copy_link(&room.link())])
        }
    })
}

fn machine(session: Session, pane: View) -> View {
    let Session { hud, standing, .. } = session;
    let name = move || Some(hud.read().name.to_string()).filter(|name| !name.is_empty());
    let header = el("header")
        .child(el("h1").live_text(move || name().unwrap_or("The arena".into())))
        .child(el("p").live_text(move || summary(&hud.read())))
        .child(el("a.button.more").attr("href", "#more").text("More"));

    let toast = move || match (hud.read().message.as_deref(), &*standing.read()) {
        (Some(message), _) => message.to_owned(),
        (None, Standing { is_spotlit: true, .. }) => "You are in the spotlight".into(),
        (None, _) => String::new(),
    };
    let state = Watch::new(move || (hud.read().status.clone(), standing.read().is_frozen));
    let notice = move || match state.get() {
        (Status::Connected, true) => el("h2").text("The presenter has frozen the room"),
        (status, _) => status_notice(&status, move || session.rejoin()),
    };
    let touch_button =
        |(label, action)| on_tap(el("button").text(label), move || session.act(action));
    let window = el("div.window").children([
        pane,
        el("div.touch-actions").children(TOUCH_ACTIONS.map(touch_button)),
        el("p.toast").role("status").live_text(toast),
        el("div.notice").role("alert").child(live(notice)),
        ballot::ballot(session),
    ]);

    let health = move || hud.read().health.to_string();
    let weapons = Watch::new(move || hud.read().weapons.clone());
    let footer = el("footer")
        .child(weapon_bar(weapons, move |command| session.act(Action::Command(command))))
        .child(
            el("label.health")
                .text("Health ")
                .child(el("b").live_text(health))
                .child(el("progress").attr("max", 100).live_attr("value", health)),
        );
    el("section.machine")
        .live_attr("style", move || seat_style(hud.read().seat))
        .children([header, window, footer])
}

fn summary(hud: &Hud) -> String {
    if hud.status != Status::Connected || hud.name.is_empty() {
        return String::new();
    }
    let round_trip = hud.round_trip_ms.map(|ms| format!("round trip {ms} ms"));
    let parts = round_trip.as_deref().into_iter().chain(hud.conditions.iter().copied());
    parts.chain(["you are playing"]).collect::<Vec<_>>().join(" · ")
}
