//! The state of a page's connection, and the notice that shows it.

use crate::dom::*;
use crate::panels::widgets::primary_button;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Joining,
    Connected,
    /// The connection broke, perhaps for this reason, and we are trying again.
    Lost(String),
    /// The server ended the connection for this reason. Trying again is up to the user.
    Ended(String),
    /// The server runs another build than this page.
    Outdated,
}

/// Nothing while all is well.
pub fn status_notice(status: &Status, rejoin: impl Fn() + 'static) -> View {
    let words = |title, detail: &str| group([el("h2").text(title), el("p").text(detail)]);
    match status {
        Status::Connected => View::default(),
        Status::Joining => words("Joining…", ""),
        Status::Lost(why) => {
            words("The connection was lost", format!("{why} Reconnecting…").trim())
        }
        Status::Ended(why) => {
            words("You are out of the game", why).child(primary_button("Rejoin", rejoin))
        }
        Status::Outdated => words("The server runs another build", "Reload the page to get it.")
            .child(primary_button("Reload", || _ = window().location().reload())),
    }
}
