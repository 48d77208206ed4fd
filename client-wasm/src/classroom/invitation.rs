//! How students get in: a link, a QR code of it, and the room's code.

use std::fmt::Write;

use qrcode::{Color, QrCode};
use wasm_bindgen_futures::spawn_local;

use super::state::PresenterState;
use super::storage;
use crate::browser;
use crate::dom::*;
use crate::panels::widgets::{captioned, prose, select};
use crate::panels::{copy_link, dialog_button};
use crate::room::Room;

/// The white margin that a scanner needs, in squares.
const QUIET_ZONE: usize = 4;
const LOOPBACK_ONLY: &str = "Phones cannot reach this server, because it listens to this machine \
    alone. Stop it, start it again with `--host 0.0.0.0`, and reload this page. The class keeps its code.";

#[derive(Clone, Copy)]
pub struct Invitation {
    room: StoredValue<Room>,
    /// The links that phones may be able to open. None until the server has said.
    links: RwSignal<Option<Vec<String>>>,
    chosen: RwSignal<String>,
}

impl Invitation {
    pub fn new(presenter: PresenterState, room: &Room) -> Self {
        let (links, chosen) = (RwSignal::new(None), RwSignal::new(room.link()));
        let credentials = presenter.classroom.read_untracked().credentials();
        spawn_local(async move {
            let offered = storage::admission(Some(credentials)).await.map(|given| given.links);
            let found = if is_loopback() {
                offered.unwrap_or_default()
            } else {
                vec![chosen.get_untracked()]
            };
            if let Some(likeliest) = found.first() {
                chosen.set(likeliest.clone());
            }
            links.set(Some(found));
        });
        Self { room: StoredValue::new(room.clone()), links, chosen }
    }

    pub fn card(self) -> View {
        el("section.card.invitation").named("Invitation").child(self.contents())
    }

    /// Shows it as large as the screen allows.
    pub fn button(self) -> View {
        let label = format!("Join {}", self.room.read_value().code());
        dialog_button(&label, "invitation", move |_| self.contents())
    }

    fn contents(self) -> View {
        live(move || {
            let Some(links) = self.links.get() else { return View::default() };
            let code = el("p.code").text(self.room.read_value().code());
            let shown = move || {
                let link = self.chosen.get();
                let typed = link.strip_prefix("http://").unwrap_or(&link);
                group([el("p.address").text(typed), copy_link(&link)])
            };
            if links.is_empty() {
                let advice = el("p.advice").child(prose(LOOPBACK_ONLY));
                return group([el("h2").text("Open it to the class"), advice, code, live(shown)]);
            }
            let networks = (links.len() > 1).then(|| {
                let (chosen, choose) =
                    (move || self.chosen.get(), move |link| self.chosen.set(link));
                captioned("Network", select("Network", move || links.clone(), chosen, choose))
            });
            let picture = live(move || qr_code(&self.chosen.read()));
            group([el("h2").text("Scan to join"), picture, code, live(shown)]).children(networks)
        })
    }
}

/// Such an address means something else on a phone.
fn is_loopback() -> bool {
    let host = browser::url("").hostname();
    ["localhost", "[::1]", "0.0.0.0"].contains(&&*host)
        || host.ends_with(".localhost")
        || host.starts_with("127.")
}

/// Black on white in either theme, since some scanners cannot read the reverse.
fn qr_code(link: &str) -> View {
    let Ok(code) = QrCode::new(link) else { return View::default() };
    let (width, mut path) = (code.width(), String::new());
    for (index, _) in code.to_colors().iter().enumerate().filter(|(_, c)| **c == Color::Dark) {
        _ = write!(path, "M{} {}h1v1h-1z", index % width + QUIET_ZONE, index / width + QUIET_ZONE);
    }
    let side = width + 2 * QUIET_ZONE;
    svg("svg.qr")
        .role("img")
        .named("QR code of the link")
        .attr("viewBox", format!("0 0 {side} {side}"))
        .child(svg("rect").attr("width", side).attr("height", side).attr("fill", "#fff"))
        .child(svg("path").attr("d", path))
}
