//! A random game, as the text of a scenario.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub const CLIENTS: [&str; 4] = ["A", "B", "C", "D"];
pub const HEAL_TICK: u32 = 360;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len() as u32) as usize]
    }
}

/// A scenario in pieces of TOML. An actor, client or step is a table without its braces.
#[derive(Default)]
pub struct Game {
    pub settings: Vec<String>,
    pub actors: Vec<String>,
    pub clients: Vec<String>,
    steps: Vec<String>,
}

impl Game {
    pub fn step(&mut self, tick: u32, on: &str, action: &str) {
        self.steps.push(format!("tick = {tick}, on = '{on}', {action}"));
    }

    pub fn text(&self) -> String {
        let list = |key: &str, tables: &[String]| {
            let rows: String = tables.iter().map(|table| format!("  {{ {table} }},\n")).collect();
            format!("\n{key} = [\n{rows}]")
        };
        self.settings.join("\n")
            + &list("actor", &self.actors)
            + &list("client", &self.clients)
            + &list("step", &self.steps)
    }
}
