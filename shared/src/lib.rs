//! Replab's arena, with its replication and weapons. It has no I/O, clock or global state.
//!
//! A machine is a value. A [`Server`] and a [`Client`] take bytes and ticks in and give bytes out,
//! so a socket, a simulated link or a plain loop can join them:
//!
//! ```
//! use replab_shared::{Client, Controls, Level, Server};
//!
//! let mut server = Server::new(&Level::arena(), 0);
//! let connection = server.connect();
//! let mut client = Client::new("Ada");
//! for _ in 0..10 {
//!     client.tick(Some(Controls::new([1.0, 0.0], 0.0, false)))?;
//!     server.receive(connection, client.outgoing().unwrap());
//!     server.tick();
//!     for (_, packet) in server.outgoing() {
//!         client.receive(packet)?;
//!     }
//! }
//! assert_eq!(client.actors()["Ada"]["Role"], "ROLE_AutonomousProxy");
//! # Ok::<(), replab_shared::Disconnect>(())
//! ```
//!
//! Everything here keeps working in later releases. It is a thin front for the crates in the folders
//! beside this one, which do the work. To write a game of your own, use `replab-engine`.

#![warn(missing_docs)]

mod machines;
mod scenario;

pub use machines::{Bot, Client, Server};
pub use replab_arena::{Command, Controls};
pub use replab_engine::{ConnectionId, Disconnect, MAX_CLIENT_PACKET, TICKS_PER_SECOND};
pub use replab_scenario::MAX_SCENARIO_BYTES;
pub use scenario::{Level, Scenario, ScenarioError};
