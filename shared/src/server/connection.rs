//! One connection, from its hello to its end.

use super::player::Player;
use super::{ConnectionId, Outbox, join};
use crate::Disconnect;
use crate::engine::{ActorId, Outgoing, Text, World};
use crate::game::pawn::{self, start::PlayerSetup};
use crate::net::{Publisher, Subscriber};
use crate::wire::{self, BitReader, Hello, MAX_CLIENT_PACKET, Malformed, Welcome};

/// The level is sent again this often until the client shows that it has it.
const WELCOME_TICKS: u32 = 4;

#[derive(Clone)]
pub(super) struct Connection {
    pub id: ConnectionId,
    pub player: Option<Player>,
    /// It outlasts `player` while the connection is suspended.
    pub pawn: Option<ActorId>,
    /// Set when it must end, which it does at the next tick.
    pub failure: Option<Disconnect>,
    setup: PlayerSetup,
    /// The name that it asked for.
    hello: Option<Text>,
    next_welcome: Option<u32>,
}

impl Connection {
    pub fn new(id: ConnectionId, setup: PlayerSetup) -> Self {
        let (player, pawn, failure, hello) = Default::default();
        Self { id, player, pawn, failure, setup, hello, next_welcome: Some(0) }
    }

    pub fn suspend(&mut self) {
        *self = Self { pawn: self.pawn, ..Self::new(self.id, std::mem::take(&mut self.setup)) };
    }

    pub fn receive(&mut self, packet: &[u8], fingerprint: u32, world: &World) {
        if self.failure.is_none() {
            self.failure = self.read(packet, fingerprint, world).err();
        }
    }

    fn read(&mut self, packet: &[u8], fingerprint: u32, world: &World) -> Result<(), Disconnect> {
        if packet.len() > MAX_CLIENT_PACKET {
            return Err(Disconnect::Oversized);
        }
        let mut reader = BitReader::new(packet);
        if wire::is_handshake(packet) {
            self.hello.get_or_insert(Hello::read(&mut reader, fingerprint)?.name);
            return Ok(());
        }
        let player = self.player.as_mut().ok_or(Malformed("it came before any hello"))?;
        self.next_welcome = None;
        player.receive(&mut reader, world)
    }

    /// Gives a pawn, or its old one, to a connection that has said hello.
    pub fn admit(&mut self, world: &mut World) {
        if let (None, Some(name)) = (&self.player, &self.hello) {
            let subscriber = match self.pawn.filter(|pawn| world.holds(*pawn)) {
                Some(pawn) => Some(Subscriber::new(world.name(pawn), pawn)),
                None => join::join(world, name, &self.setup),
            };
            self.pawn = subscriber.as_ref().map(|subscriber| subscriber.pawn);
            self.player = subscriber.map(|subscriber| Player::new(subscriber, world.tick));
            self.failure = self.player.is_none().then_some(Disconnect::Full);
        }
    }

    /// Updates start at once, without waiting for the welcome to be answered. A client that has
    /// no level yet ignores them, which is no worse than losing them.
    pub fn replicate(
        &mut self,
        outbox: &mut Outbox,
        fingerprint: u32,
        publisher: &mut Publisher,
        calls: &[Outgoing],
        world: &mut World,
    ) {
        let Some(Player { subscriber, .. }) = &mut self.player else { return };
        if let Err(failure) = subscriber.gather(publisher, calls, world) {
            self.failure = Some(failure);
            return;
        }
        if self.next_welcome.is_some_and(|due| due <= world.tick) {
            self.next_welcome = Some(world.tick + WELCOME_TICKS);
            let (name, level) = (subscriber.name.clone(), world.level.clone());
            let welcome = Welcome { tick: world.tick, name, level };
            outbox.send(self.id, |writer| *writer = welcome.write(fingerprint));
        }
        let me = subscriber.pawn;
        subscriber.capture_owner_state(publisher, world, || pawn::predicted_actors(world, me));
        if subscriber.has_something_to_send(world) {
            outbox.send(self.id, |writer| subscriber.write_packet(writer, publisher, world));
        }
    }

    pub fn leave(self, why: &str, world: &mut World) {
        let Some(pawn) = self.pawn else { return };
        let name = self.player.map_or_else(|| world.name(pawn), |player| player.subscriber.name);
        join::leave(world, name, pawn, why);
    }
}
