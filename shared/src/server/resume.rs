//! A pawn can outlast its client's socket, and its name.

use super::{ConnectionId, Server, join};
use crate::engine::{ActorId, actor};

impl Server {
    /// Forgets all that a connection's client knew, and sends it nothing more. Its pawn stays, and
    /// goes to the next client that says hello on that connection.
    pub(crate) fn suspend(&mut self, id: ConnectionId) {
        if let Some(index) = self.index_of(id) {
            self.connections[index].suspend();
        }
    }

    pub(crate) fn pawn_of(&self, id: ConnectionId) -> Option<ActorId> {
        self.connections[self.index_of(id)?].pawn.filter(|pawn| self.world.holds(*pawn))
    }

    /// Like a joiner's, the name may be shortened or numbered.
    pub(crate) fn rename(&mut self, id: ConnectionId, wanted: &str) {
        let Some(pawn) = self.pawn_of(id) else { return };
        // So that its own old name is not in the way.
        self.world.set(pawn, actor::NAME, "".into());
        let name = join::free_name(&self.world, wanted);
        self.world.set(pawn, actor::NAME, name);
    }
}
