//! A record of what each machine did, and because of what. It costs nothing while it is off.

use std::sync::Arc;

use serde_json::Value as Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A function starts to run.
    Call,
    /// A call leaves for another machine.
    Send,
    /// A call, event or step came to nothing.
    Skip,
    /// This machine's code changed a variable.
    Set,
    /// A variable arrived.
    Receive,
    Spawn,
    Destroy,
    Join,
    Leave,
    /// A script's `log`. The text is in `name`.
    Log,
    /// A scenario's step starts. This and the kinds below only join causes to effects, and are
    /// left out of reports.
    Step,
    /// Something is put into a packet for `peer`.
    Carry,
    /// A call from `peer` is taken out of a packet.
    Arrive,
    /// The server's state differed from what the client had predicted.
    Correct,
}

/// Matches what arrives with the `Carry` that sent it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ticket {
    /// A variable's value, by the tick at which it was first sent.
    Variable(u32),
    /// An actor's first update, likewise.
    Open(u32),
    Close,
    /// A reliable call, by its number.
    Reliable(u32),
    Unreliable,
    /// A command, by the number of its input.
    Input(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Rises by one with each entry of a run, over all machines.
    pub id: u64,
    pub tick: u32,
    /// The machine: "server" or a client's name.
    pub on: Arc<str>,
    pub kind: Kind,
    pub actor: Option<Arc<str>>,
    /// The function, variable, event or class.
    pub name: Arc<str>,
    /// A variable's value, or a call's arguments.
    pub value: Json,
    /// A sentence for a learner.
    pub why: Option<String>,
    /// The client at the other end, on the server's entries that concern one.
    pub peer: Option<Arc<str>>,
    pub ticket: Option<Ticket>,
    /// Made while a client replayed its inputs.
    pub replay: bool,
    /// The entry on the same machine that led to this one.
    pub cause: Option<u64>,
    /// The line of script behind it, counting from 1 through all of the level's sources.
    pub line: Option<u32>,
}

impl Entry {
    pub(crate) fn new(kind: Kind, actor: Option<Arc<str>>, name: Arc<str>) -> Self {
        Self {
            id: 0,
            tick: 0,
            on: Arc::default(),
            kind,
            actor,
            name,
            value: Json::Null,
            why: None,
            peer: None,
            ticket: None,
            replay: false,
            cause: None,
            line: None,
        }
    }
}

/// One tick of one machine records no more than this.
pub(crate) const MAX_ENTRIES_AT_ONCE: usize = 1_000_000;

/// Collects one machine's entries. Whoever drains it stamps them with the tick and machine.
#[derive(Clone, Default)]
pub(crate) struct Tracer {
    on: bool,
    pub entries: Vec<Entry>,
    /// The id of `entries[0]`.
    pub first_id: u64,
    pub cause: Option<u64>,
    /// The line of script that is running.
    pub line: Option<u32>,
    pub replaying: bool,
}

impl Tracer {
    pub fn on() -> Self {
        Self { on: true, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.on && self.entries.len() < MAX_ENTRIES_AT_ONCE
    }

    pub fn record(&mut self, entry: Entry) -> Option<u64> {
        let id = self.is_on().then(|| self.first_id + self.entries.len() as u64)?;
        let (cause, line) = (entry.cause.or(self.cause), entry.line.or(self.line));
        self.entries.push(Entry { id, cause, line, replay: self.replaying, ..entry });
        Some(id)
    }
}
