//! Sending the level to a joiner, in pieces. `client/download.rs` is the other end.
//!
//! Each piece goes once, and again only if it was lost. There is no timer, because on a slow link a
//! timer would send again what is still on its way, and make the link slower still. A piece is lost
//! if the client lacks it, and has heard a packet that was sent after it.

use std::sync::Arc;

use crate::wire::{self, BitWriter, PIECE_BYTES, Progress, Welcome};
use crate::{Game, Level, Text};

/// What is the same for every joiner.
#[derive(Clone)]
pub(super) struct Handshake {
    pub fingerprint: u32,
    level: Arc<[u8]>,
}

impl Handshake {
    pub fn new<G: Game>(level: &Level) -> Self {
        let fingerprint = wire::fingerprint::<G::Input>(&level.classes);
        Self { fingerprint, level: wire::write_level(level).into() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    /// Never sent, or lost.
    Due,
    SentAt(u32),
    Arrived,
}

#[derive(Clone)]
pub(super) struct Upload {
    handshake: Handshake,
    pieces: Vec<Piece>,
    /// Every piece below this one has arrived.
    first_missing: usize,
    is_under_way: bool,
}

impl Upload {
    pub fn new(handshake: &Handshake) -> Self {
        let pieces = vec![Piece::Due; handshake.level.len().div_ceil(PIECE_BYTES)];
        Self { handshake: handshake.clone(), pieces, first_missing: 0, is_under_way: false }
    }

    /// Whether the client has said that it has some of the pieces, but not all.
    pub fn is_under_way(&self) -> bool {
        self.is_under_way
    }

    /// The pieces that may be on their way at one time.
    fn window(&self) -> std::ops::Range<usize> {
        self.first_missing..self.pieces.len().min(self.first_missing + Progress::WINDOW)
    }

    pub fn acknowledge(&mut self, progress: Progress, now: u32) {
        let heard = wire::expand(progress.heard, now);
        for index in self.window() {
            let Piece::SentAt(sent) = self.pieces[index] else { continue };
            if progress.has(index) {
                (self.pieces[index], self.is_under_way) = (Piece::Arrived, true);
            } else if sent < heard {
                self.pieces[index] = Piece::Due;
            }
        }
        while self.pieces.get(self.first_missing) == Some(&Piece::Arrived) {
            self.first_missing += 1;
        }
    }

    /// The next piece that should go in this tick.
    pub fn take_due(&mut self, now: u32) -> Option<usize> {
        let index = self.window().find(|index| self.pieces[*index] == Piece::Due)?;
        self.pieces[index] = Piece::SentAt(now);
        Some(index)
    }

    /// A welcome with no piece gives the client something to hear, so that a loss comes to light.
    pub fn write(&self, out: &mut BitWriter, piece: Option<usize>, name: &Text, tick: u32) {
        let Handshake { fingerprint, level } = &self.handshake;
        let piece = piece.and_then(|i| Some((i, level.chunks(PIECE_BYTES).nth(i)?.to_vec())));
        let welcome = Welcome { tick, name: name.clone(), pieces: self.pieces.len(), piece };
        welcome.write(out, *fingerprint);
    }
}
