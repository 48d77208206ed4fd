//! A pawn can outlast its client's socket.

use super::{ConnectionId, Server};
use crate::engine::ActorId;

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
}
