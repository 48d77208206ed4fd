//! A player's machine. Its world is fed by packets alone.

mod controls;
mod playback;
mod prediction;
mod replica;
mod session;

use std::sync::Arc;

pub use controls::{Command, Controls};
pub(crate) use session::Session;

use crate::engine::trace::Tracer;
use crate::engine::{Classes, Func, MAX_TEXT_BYTES, Params, Rules, World};
use crate::game::pawn::{emote, flashlight};
use crate::wire::{self, BitReader, Hello, Welcome};
use crate::{Disconnect, game, view};

/// One player's end of one connection. Give it each packet as it arrives, tick it
/// [30 times a second](crate::TICKS_PER_SECOND), and send what each tick leaves in
/// [`outgoing`](Self::outgoing). After an error, close the connection.
#[derive(Clone)]
pub struct Client {
    /// From the server's welcome on.
    pub(crate) session: Option<Box<Session>>,
    /// The world takes this over when the level loads.
    trace: Tracer,
    rules: Rules,
    classes: Arc<Classes>,
    fingerprint: u32,
    hello: Vec<u8>,
    packet: Vec<u8>,
}

impl Client {
    /// A client that will ask to join under this name. The server may shorten or number it.
    pub fn new(name: &str) -> Self {
        Self::with_trace(name, game::classes().into(), Tracer::default())
    }

    pub(crate) fn with_trace(name: &str, classes: Arc<Classes>, trace: Tracer) -> Self {
        let fingerprint = wire::fingerprint(&classes);
        let name = name[..name.floor_char_boundary(MAX_TEXT_BYTES)].into();
        let hello = Hello { name }.write(fingerprint);
        let rules = Rules::default();
        Self { session: None, trace, rules, classes, fingerprint, hello, packet: Vec::new() }
    }

    /// Applies a packet. A stale or duplicate one is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Disconnect> {
        let mut reader = BitReader::new(packet);
        match (&mut self.session, wire::is_handshake(packet)) {
            (Some(session), false) => session.receive(&mut reader)?,
            (None, true) => {
                let welcome = Welcome::read(&mut reader, self.fingerprint, &self.classes)?;
                let trace = std::mem::take(&mut self.trace);
                self.session = Some(Session::new(welcome, self.rules, trace).into());
            }
            // A second welcome, or an update that overtook the first.
            _ => {}
        }
        Ok(())
    }

    /// Advances by one tick. With no `controls`, as in a hidden tab, it sends no input and only
    /// keeps up with the server.
    pub fn tick(&mut self, controls: Option<Controls>) -> Result<(), Disconnect> {
        self.packet.clear();
        match &mut self.session {
            Some(session) => session.tick(controls, &mut self.packet)?,
            None => self.packet.extend(&self.hello),
        }
        Ok(())
    }

    /// The last tick's packet, if it had anything to say.
    pub fn outgoing(&self) -> Option<&[u8]> {
        Some(&self.packet[..]).filter(|packet| !packet.is_empty())
    }

    /// Puts a command into the next input.
    pub fn command(&mut self, command: Command) {
        if let Some(session) = &mut self.session {
            let (function, args) = command.call();
            session.press(function, args);
        }
    }

    /// Calls `Toggle` on the player's pawn.
    pub fn toggle_flashlight(&mut self) {
        self.call_on_pawn(flashlight::TOGGLE, ());
    }

    #[doc(hidden)]
    pub fn emote(&mut self, anim: view::Anim) {
        self.call_on_pawn(emote::SERVER_EMOTE, Some(anim));
    }

    fn call_on_pawn<P: Params>(&mut self, function: Func<P>, args: P) {
        if let Some(session) = &mut self.session {
            session.press(function.slot, args.into_values());
        }
    }

    /// Whether it has joined and holds its pawn.
    pub fn is_playing(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.pawn().is_some())
    }

    /// How many inputs the server has not answered yet, which is the round trip in ticks.
    pub fn round_trip_ticks(&self) -> u32 {
        self.session.as_ref().map_or(0, |session| session.unanswered_inputs())
    }

    #[doc(hidden)]
    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        if let Some(session) = &mut self.session {
            session.world.rules = rules;
        }
    }

    /// Every actor that it holds with every variable, by name. It is for inspection, and slow.
    pub fn actors(&self) -> serde_json::Value {
        self.world().map_or_else(|| serde_json::json!({}), World::show_actors)
    }

    #[doc(hidden)]
    pub fn scene(&self) -> view::Scene {
        self.world().map(view::Scene::of).unwrap_or_default()
    }

    pub(crate) fn world(&self) -> Option<&World> {
        self.session.as_ref().map(|session| &session.world)
    }

    pub(crate) fn tracer(&mut self) -> &mut Tracer {
        self.session.as_mut().map_or(&mut self.trace, |session| &mut session.world.trace)
    }
}
