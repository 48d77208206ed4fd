//! What one machine's world looks like, as plain data for a renderer.

mod scene;

pub use scene::*;
