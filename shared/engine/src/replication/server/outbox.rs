//! One tick's packets in one buffer, so that a steady tick allocates nothing for them.

use std::ops::Range;

use super::ConnectionId;
use crate::wire::BitWriter;

#[derive(Clone, Default)]
pub(super) struct Outbox {
    writer: BitWriter,
    bytes: Vec<u8>,
    packets: Vec<(ConnectionId, Range<usize>)>,
}

impl Outbox {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.packets.clear();
    }

    pub fn send(&mut self, to: ConnectionId, write: impl FnOnce(&mut BitWriter)) {
        self.writer.clear();
        write(&mut self.writer);
        let start = self.bytes.len();
        self.writer.append_to(&mut self.bytes);
        self.packets.push((to, start..self.bytes.len()));
    }

    pub fn packets(&self) -> impl Iterator<Item = (ConnectionId, &[u8])> {
        self.packets.iter().map(|(to, bytes)| (*to, &self.bytes[bytes.clone()]))
    }
}
