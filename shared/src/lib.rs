//! Replab's replication engine and game. It has no I/O, clock or global state.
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
//! What these docs show keeps working in later releases. What they hide is there for Replab's own
//! page and tools, and changes with them.

mod bot;
mod client;
mod disconnect;
mod drone;
mod engine;
mod game;
#[doc(hidden)]
pub mod lab;
mod net;
#[doc(hidden)]
pub mod probe;
#[doc(hidden)]
pub mod room;
mod scenario;
#[doc(hidden)]
pub mod script;
mod server;
#[doc(hidden)]
pub mod view;
mod wire;

pub use bot::Bot;
pub use client::{Client, Command, Controls};
pub use disconnect::Disconnect;
#[doc(hidden)]
pub use drone::Drone;
pub use engine::TICKS_PER_SECOND;
pub use engine::level::Level;
#[doc(hidden)]
pub use scenario::{Choice, LESSONS, Lesson, Stop, Task};
pub use scenario::{MAX_SCENARIO_BYTES, Scenario, ScenarioError};
pub use server::{ConnectionId, Server};
pub use wire::MAX_CLIENT_PACKET;
