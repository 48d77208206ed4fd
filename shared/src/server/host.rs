//! A listen server's own player, the host.
//!
//! Its pawn is in the only true world, so it needs no connection, prediction or lag compensation,
//! and whatever it calls runs with the server's authority. That is why so much works for it alone.

use super::{Server, join};
use crate::engine::actor::AIM;
use crate::game::pawn::{self, start::PlayerSetup};

impl Server {
    pub(crate) fn admit_host(&mut self, name: &str, setup: &PlayerSetup) {
        self.world.player = join::join(&mut self.world, name, setup).map(|joined| joined.pawn);
    }

    /// Only its pawn goes. The machine goes on serving the clients.
    pub(crate) fn dismiss_host(&mut self, why: &str) {
        let world = &mut self.world;
        let Some(pawn) = world.player.take() else { return };
        join::leave(world, world.name(pawn), pawn, why);
    }

    pub(super) fn run_host(&mut self) {
        let Some(pawn) = self.world.player.filter(|pawn| self.world.holds(*pawn)) else { return };
        let input = self.host_controls.into_input(None);
        self.world.set(pawn, AIM, input.aim_degrees());
        pawn::step(&mut self.world, pawn, input.walk, input.fire);
        self.stepped.insert(pawn.slot());
    }
}
