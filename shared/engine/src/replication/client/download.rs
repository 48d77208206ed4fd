//! A client that is joining: it says hello, and collects the level's pieces.
//! `server/upload.rs` is the other end.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::tools::{Linker, MAX_TEXT_BYTES, Placement};
use crate::wire::{self, BitReader, BitWriter, Hello, Progress, Welcome};
use crate::{Classes, Disconnect, Game, Level, Text};

/// What a client knows once it has every piece.
pub(super) struct Joined {
    pub level: Level,
    /// The name that the player got.
    pub name: Text,
    /// The server's tick, roughly.
    pub tick: u32,
}

#[derive(Clone)]
pub(super) struct Download {
    name: Text,
    classes: Arc<Classes>,
    fingerprint: u32,
    pub link: Linker,
    /// Placed actors that are in memory already.
    pub known_actors: Arc<[Placement]>,
    /// The pieces that have arrived in order, end to end, and how many those are.
    bytes: Vec<u8>,
    first_missing: usize,
    /// Those that have arrived ahead of a missing one.
    later: BTreeMap<usize, Vec<u8>>,
    /// The low bits of the tick of the last packet that arrived.
    heard: Option<u16>,
}

impl Download {
    pub fn new<G: Game>(name: &str, classes: Arc<Classes>) -> Self {
        Self {
            name: name[..name.floor_char_boundary(MAX_TEXT_BYTES)].into(),
            fingerprint: wire::fingerprint::<G::Input>(&classes),
            classes,
            link: |_, _| Err("its level has scripts, and this client cannot run any"),
            known_actors: Arc::default(),
            bytes: Vec::new(),
            first_missing: 0,
            later: BTreeMap::new(),
            heard: None,
        }
    }

    pub fn hello(&self) -> Vec<u8> {
        let first_missing = self.first_missing;
        let later = self.later.keys().map(|piece| 1 << (piece - first_missing)).sum();
        let progress = self.heard.map(|heard| Progress { heard, first_missing, later });
        let mut writer = BitWriter::default();
        Hello { name: self.name.clone(), progress }.write(&mut writer, self.fingerprint);
        writer.into_bytes()
    }

    /// Returns the level if this packet completes it.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Option<Joined>, Disconnect> {
        let mut reader = BitReader::new(packet);
        if !wire::is_handshake(packet) {
            // An update cannot be read without the level, but its tick shows what has been lost.
            self.heard = Some(wire::read_header(&mut reader, 1 << 16)? as u16);
            return Ok(None);
        }
        let Welcome { tick, name, pieces, piece } = Welcome::read(&mut reader, self.fingerprint)?;
        self.heard = Some(tick as u16);
        let window = self.first_missing..self.first_missing + Progress::WINDOW;
        self.later.extend(piece.filter(|(index, _)| window.contains(index)));
        while let Some(bytes) = self.later.remove(&self.first_missing) {
            self.bytes.extend(bytes);
            self.first_missing += 1;
        }
        if self.first_missing < pieces {
            return Ok(None);
        }
        let bytes = std::mem::take(&mut self.bytes);
        let mut level = wire::read_level(&mut BitReader::new(&bytes), &self.classes, self.link)?;
        level.share_values(&self.known_actors);
        Ok(Some(Joined { level, name, tick }))
    }
}
