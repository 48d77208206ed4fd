//! Replication: the kind of netcode in which one server holds the true world, and sends each
//! client what changed in it.
//!
//! Another kind, such as lockstep, is a folder beside this one. It would share `Game`, `World`
//! and the bit codec. `docs/architecture.md` lists what it would have to add.

mod calls;
mod client;
pub mod explain;
mod outgoing;
mod server;

pub use client::{Client, HeadlessClient};
pub use server::{ConnectionId, MAX_NAME_CHARS, Server};
