//! Starting a classroom: its code, its presenter's token, and the link for its students.

mod key;
mod lan;

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use replab_room::{Admission, Credentials};

pub use key::Key;
pub use lan::addresses_for_phones;

use crate::close::Close;
use crate::http::{App, Peer};
use crate::output;
use crate::rooms::RoomCode;

/// `POST /class`. An empty body starts a classroom. A classroom's code and token resume it.
pub async fn start(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    body: String,
) -> Response {
    let code = if body.is_empty() {
        // Otherwise a student could ask until the lecturer's code came up, with its token.
        app.classroom_throttle.lock().await.tick().await;
        RoomCode::random()
    } else {
        match own_classroom(&body, &app.key) {
            Some(code) => code,
            None => {
                return (StatusCode::FORBIDDEN, Close::NotPresenter.to_string()).into_response();
            }
        }
    };
    // Somebody on another machine has a working address already, and no need to know the others.
    let is_local = peer.is_this_machine && !headers.contains_key("x-forwarded-for");
    let addresses = if is_local { addresses_for_phones(app.address) } else { vec![] };
    let links: Vec<_> =
        addresses.iter().map(|at| format!("http://{at}/?room={}", code.as_str())).collect();
    if let Some(link) = links.first() {
        let invitation = invitation(link);
        // The students must not lose their server because nobody reads its output any more.
        tokio::task::spawn_blocking(move || _ = output::print_line(invitation));
    }
    let credentials = Credentials { token: app.key.token(&code), code: code.as_str().into() };
    let json = serde_json::json!(Admission { credentials, links }).to_string();
    ([(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")], json).into_response()
}

fn own_classroom(body: &str, key: &Key) -> Option<RoomCode> {
    let Credentials { code, token } = serde_json::from_str(body).ok()?;
    code.parse().ok().filter(|code| key.accepts(code, &token))
}

fn invitation(link: &str) -> String {
    let picture = QrCode::new(link).map(|code| code.render::<Dense1x2>().build());
    // Black on white, whatever the terminal's own colours.
    let lines = picture.iter().flat_map(|p| p.lines()).map(|l| format!("\x1b[30;107m{l}\x1b[0m\n"));
    format!("\n{}Students join at {link}", lines.collect::<String>())
}
