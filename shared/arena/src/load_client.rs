//! A player for load tests. It walks, turns, fires and switches weapons at random, about as often
//! as a [`Bot`](crate::Bot) does, but it keeps no world, so one core can run a thousand.

use replab_engine::tools::{HeadlessClient, Linker};
use replab_engine::{Disconnect, Rng, Vec2};

use crate::bot::is_by_restart_plate;
use crate::pawn::switching::NEXT_WEAPON;
use crate::{Arena, Controls};

pub struct LoadClient {
    client: HeadlessClient<Arena>,
    rng: Rng,
    heading: f32,
    aim: f32,
    is_firing: bool,
}

impl LoadClient {
    pub fn new(name: &str, seed: u64, link: Linker) -> Self {
        let (client, rng) = (HeadlessClient::new(name, link), Rng::new(seed, "load", 0));
        Self { client, rng, heading: 0.0, aim: 0.0, is_firing: false }
    }

    pub fn is_playing(&self) -> bool {
        self.client.surroundings().is_some()
    }

    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Disconnect> {
        self.client.receive(packet)
    }

    /// Plays for a tick, and returns the packet to send.
    pub fn tick(&mut self) -> Vec<u8> {
        let controls = self.controls().unwrap_or_default();
        self.client.tick(controls, self.rng.happens(1.0 / 100.0).then_some(NEXT_WEAPON))
    }

    fn controls(&mut self) -> Option<Controls> {
        let (world, motion) = self.client.surroundings()?;
        let is_stuck = motion.velocity == Vec2::ZERO;
        if self.rng.happens(if is_stuck { 1.0 / 4.0 } else { 1.0 / 30.0 }) {
            self.heading = self.rng.between(0.0, 8.0).floor() as f32 * 45.0;
        }
        let is_safe =
            |heading: &f32| !is_by_restart_plate(world, motion.at + Vec2::polar(*heading, 150));
        let mut headings = (0..8).map(|turns| (self.heading + 45.0 * turns as f32) % 360.0);
        self.heading = headings.find(is_safe).unwrap_or(self.heading);
        self.aim = (self.aim + self.rng.between(-9.0, 9.0) as f32) % 360.0;
        self.is_firing ^= self.rng.happens(if self.is_firing { 1.0 / 25.0 } else { 1.0 / 35.0 });

        let walk = Vec2::polar(self.heading, 100).metres().map(|part| part as f32);
        Some(Controls::new(walk, self.aim, self.is_firing))
    }
}
