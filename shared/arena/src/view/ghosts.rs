//! Outlines that show a client where the server has the pawns.

use super::{Scene, Shape, Thing};

/// Set in a ghost's key, and in no actor's.
const GHOST_KEY: u64 = 1 << 63;

impl Scene {
    /// Adds an outline for each pawn where the server's scene has it, unless it is there already.
    pub fn add_ghosts(&mut self, server: &Scene) {
        let is_in_place =
            |pawn: &Thing| self.things.iter().any(|t| (t.key, t.at) == (pawn.key, pawn.at));
        let ghost = |thing: &Thing| {
            let mut ghost = Thing { key: thing.key | GHOST_KEY, held: false, ..thing.clone() };
            let Shape::Pawn(pawn) = &mut ghost.shape else { return None };
            pawn.flashlight = false;
            (!pawn.dead && !self.things.is_empty() && !is_in_place(thing)).then_some(ghost)
        };
        let ghosts: Vec<_> = server.things.iter().filter_map(ghost).collect();
        self.things.splice(0..0, ghosts);
    }
}
