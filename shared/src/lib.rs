//! Replab's replication engine and game.

#[doc(hidden)]
pub mod view;
