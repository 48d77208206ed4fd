//! One machine's actors and their variables.

use std::collections::BTreeSet;

use super::actor::{self, Role};
use super::actors::Actors;
use super::call::{Effects, Outgoing};
use super::event::Events;
use super::life::FreeSlots;
use super::scripting::Scripting;
use super::trace::{Entry, Kind, Tracer};
use super::{
    Actor, ActorId, Class, ClassId, Classes, Field, Level, Mask, Text, Tracks, Value, Var,
};

/// An `Owner` chain is followed this far, which also ends one that runs in a circle.
const MAX_OWNER_CHAIN: usize = 16;

/// What kind of machine holds a world.
#[derive(Clone, PartialEq)]
pub(crate) enum NetMode {
    DedicatedServer,
    /// A server with a player of its own, the host.
    ListenServer,
    /// With its player's name.
    Client(Text),
}

#[derive(Clone)]
pub(crate) struct World {
    pub level: Level,
    pub net_mode: NetMode,
    /// The pawn of whoever plays on this machine: a client's own, or the host's.
    pub player: Option<ActorId>,
    pub tick: u32,
    pub chance: super::Chance,
    pub rules: super::Rules,
    pub trace: Tracer,
    /// Calls waiting to leave for other machines.
    pub outbox: Vec<Outgoing>,
    /// Where the server has told clients that moving actors were.
    pub tracks: Tracks,
    /// While the server runs an input: the tick that its player was looking at.
    pub shooter_saw: Option<u32>,
    /// While a client runs an input ahead of the server.
    pub effects: Option<Effects>,
    /// While a client runs the events of an actor's first update.
    pub is_opening_update: bool,
    pub script: Scripting,
    pub(super) actors: Actors,
    pub(super) free_slots: FreeSlots,
    pub(super) events: Events,
    pub(super) timers: BTreeSet<(u32, ActorId)>,
    pub call_depth: u32,
    /// Spawned, assigned to or destroyed since `drain_changes`.
    pub(super) changed: Vec<ActorId>,
}

/// What happened to an actor since the world was last asked.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub id: ActorId,
    pub assigned: Mask,
    pub forced: bool,
}

impl World {
    pub fn is_server(&self) -> bool {
        !matches!(self.net_mode, NetMode::Client(_))
    }

    /// Whether somebody looks at this world, so that effects are worth showing.
    pub fn has_screen(&self) -> bool {
        self.net_mode != NetMode::DedicatedServer
    }

    /// Whether actors of that class exist on this kind of machine.
    pub fn can_hold(&self, class: ClassId) -> bool {
        self.net_mode == NetMode::ListenServer
            || self.classes()[class].presence.includes(self.is_server())
    }

    pub fn classes(&self) -> &Classes {
        &self.level.classes
    }

    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(id)
    }

    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(id)
    }

    pub fn actor_in_slot(&self, slot: usize) -> Option<&Actor> {
        self.actors.in_slot(slot)
    }

    pub fn holds(&self, id: ActorId) -> bool {
        self.actor(id).is_some()
    }

    /// The actors of a class and of those below it, in level order and then oldest first.
    pub fn all(&self, class: ClassId) -> &[ActorId] {
        self.actors.of_class(class)
    }

    pub fn class_id(&self, id: ActorId) -> ClassId {
        self.actor(id).map_or(ClassId::ACTOR, |actor| actor.class)
    }

    pub fn class_of(&self, id: ActorId) -> &Class {
        &self.classes()[self.class_id(id)]
    }

    pub fn is_a(&self, id: ActorId, class: ClassId) -> bool {
        self.class_of(id).is_a(class)
    }

    pub fn is_placed(&self, id: ActorId) -> bool {
        !id.is_local() && id.slot() < self.level.actors.len()
    }

    pub fn has_authority(&self, id: ActorId) -> bool {
        self.get(id, actor::ROLE) == Role::Authority
    }

    /// The actor itself, its Owner, that one's Owner, and so on.
    pub fn owner_chain(&self, id: ActorId) -> impl Iterator<Item = ActorId> {
        std::iter::successors(Some(id), |id| self.get(*id, actor::OWNER)).take(MAX_OWNER_CHAIN)
    }

    /// Whether the actor's Owner chain leads to the pawn that is played on this machine.
    pub fn owns(&self, id: ActorId) -> bool {
        self.owner_chain(id).any(|owner| Some(owner) == self.player)
    }

    /// This machine's copy of what a reference names, if it holds one.
    pub fn resolve(&self, reference: &Value) -> Option<ActorId> {
        match reference {
            Value::Actor(Some(id)) if self.holds(*id) => Some(*id),
            _ => None,
        }
    }

    pub fn value(&self, id: ActorId, slot: usize) -> &Value {
        self.actor(id).and_then(|actor| actor.values.get(slot)).unwrap_or(&Value::Actor(None))
    }

    pub fn get<T: Field>(&self, id: ActorId, variable: Var<T>) -> T {
        T::from_value(self.value(id, variable.slot), self)
    }

    pub fn set<T: Field>(&mut self, id: ActorId, variable: Var<T>, value: T) {
        self.assign(id, variable.slot, value.into_value());
    }

    /// Puts a variable back to what the actor was placed or spawned with.
    pub fn restore<T>(&mut self, id: ActorId, variable: Var<T>) {
        let initial = self.actor(id).and_then(|actor| actor.initial.get(variable.slot));
        if let Some(value) = initial.cloned() {
            self.assign(id, variable.slot, value);
        }
    }

    /// Every assignment by this machine's code comes through here, so none escapes replication or
    /// the trace.
    pub fn assign(&mut self, id: ActorId, slot: usize, value: Value) {
        if !self.write(id, slot, value) {
            return;
        }
        self.mark_changed(id, 1 << slot, false);
        if self.trace.is_on() && !self.class_of(id).variables[slot].untraced {
            self.trace.record(self.variable_entry(Kind::Set, id, slot));
        }
    }

    /// Stores a value that came from the server, which is no assignment of this machine's.
    /// Returns whether it differs from what was there.
    pub fn write(&mut self, id: ActorId, slot: usize, value: Value) -> bool {
        let Some(actor) = self.actors.get_mut(id) else { return false };
        let same_type =
            |old: &&mut Value| std::mem::discriminant(&**old) == std::mem::discriminant(&value);
        let Some(stored) = actor.values.get_mut(slot).filter(same_type) else { return false };
        if *stored == value {
            return false;
        }
        let old = std::mem::replace(stored, value);
        if let (Value::Text(old), Value::Text(new)) = (&old, &*stored)
            && self.level.classes[actor.class].tags >> slot & 1 == 1
        {
            self.events.stop_listening(id, old);
            self.events.listen(id, new);
        }
        true
    }

    /// Has the actor checked at the end of this tick, whatever its `NetUpdateFrequency`.
    pub fn force_net_update(&mut self, id: ActorId) {
        self.mark_changed(id, 0, true);
    }

    pub(super) fn mark_changed(&mut self, id: ActorId, assigned: Mask, forced: bool) {
        let Some(actor) = self.actors.get_mut(id) else { return };
        if actor.dirty == 0 && !actor.force_net_update {
            self.changed.push(id);
        }
        actor.dirty |= assigned;
        actor.force_net_update |= forced;
    }

    pub fn changed(&self) -> &[ActorId] {
        &self.changed
    }

    /// Replaces `changes` with what happened since the last call. An actor that this machine no
    /// longer holds was destroyed.
    pub fn drain_changes(&mut self, changes: &mut Vec<Change>) {
        changes.clear();
        changes.extend(self.changed.drain(..).map(|id| match self.actors.get_mut(id) {
            Some(actor) => Change {
                id,
                assigned: std::mem::take(&mut actor.dirty),
                forced: std::mem::take(&mut actor.force_net_update),
            },
            None => Change { id, assigned: 0, forced: false },
        }));
    }

    /// Says in the trace that something came to nothing, and why.
    pub fn skip(&mut self, id: Option<ActorId>, name: &str, why: impl FnOnce(&Self) -> String) {
        if self.trace.is_on() {
            let actor = id.map(|id| self.name(id));
            let entry = Entry::new(Kind::Skip, actor, name.into());
            self.trace.record(Entry { why: Some(why(self)), ..entry });
        }
    }
}
