//! Where the player's client finds its server.

use replab_shared::view::Scene;

use crate::input::Intent;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Joining,
    Playing,
    /// The connection broke, and we are trying again.
    Lost,
    /// The server ended the connection for this reason. Trying again is up to the player.
    Ended(String),
    /// The server runs another build than this page.
    Outdated,
}

pub trait Host {
    /// Runs one tick of the player's client, and returns its world.
    fn tick(&self, intent: Intent) -> Scene;

    fn status(&self) -> Status;

    /// `None` where no network is crossed.
    fn round_trip_ticks(&self) -> Option<u32>;

    /// Joins again after the connection has [`Ended`](Status::Ended).
    fn rejoin(&self);

    /// The player's name and the client's actors.
    fn client_actors(&self) -> (String, serde_json::Value);

    /// The server's actors, if it is in this tab.
    fn server_actors(&self) -> Option<serde_json::Value>;
}
