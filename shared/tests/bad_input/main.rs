//! What the engine does with packets and scenarios that no well-behaved peer or author would send.
//!
//! `REPLAB_CASES=100000` makes the seeded tests try more cases.

mod cheating;
mod mutated_packets;
mod random_scenarios;
mod refused_packets;
mod room;

fn cases(usual: u32) -> u32 {
    std::env::var("REPLAB_CASES").map_or(usual, |number| number.parse().unwrap())
}
