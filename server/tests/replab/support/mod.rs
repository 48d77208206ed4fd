mod player;
mod process;

use std::time::Duration;

pub use player::{Player, Socket};
pub use process::{Process, Replab, replab, run, scenario_file};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub async fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let wait = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, wait).await.unwrap_or_else(|_| panic!("never saw: {what}"));
}
