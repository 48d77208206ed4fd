//! An actor's life: loading a level, spawning, ticking, timers and being destroyed.

use std::collections::VecDeque;
use std::sync::Arc;

use super::actor::{self, Role};
use super::actors::Actors;
use super::trace::{Entry, Kind, Tracer};
use super::{
    Actor, ActorId, Chance, ClassId, Field, HISTORY_TICKS, Level, MAX_ACTORS, Mask, NetMode, Rules,
    Value, World, slots,
};

/// Hands out the ids of the actors that this machine spawns.
#[derive(Clone, Default)]
pub(super) struct FreeSlots {
    next_unused: usize,
    /// Each with the tick at which it may be used again.
    freed: VecDeque<(u32, ActorId)>,
    spawned: u32,
}

impl World {
    pub fn load(level: &Level, net_mode: NetMode, seed: u64, trace: Tracer) -> Self {
        Self::load_with_rules(level, net_mode, seed, trace, Rules::default())
    }

    pub fn load_with_rules(
        level: &Level,
        net_mode: NetMode,
        seed: u64,
        trace: Tracer,
        rules: Rules,
    ) -> Self {
        let (name, next_unused) = match &net_mode {
            NetMode::Client(name) => (&**name, 0),
            _ => ("server", level.actors.len()),
        };
        let mut world = Self {
            level: level.clone(),
            player: None,
            tick: 0,
            chance: Chance::new(seed, name, 0),
            net_mode,
            rules,
            trace,
            outbox: Vec::new(),
            tracks: Default::default(),
            shooter_saw: None,
            effects: None,
            is_opening_update: false,
            script: Default::default(),
            actors: Actors::new(level.classes.len()),
            free_slots: FreeSlots { next_unused, ..Default::default() },
            events: Default::default(),
            timers: Default::default(),
            call_depth: 0,
            changed: Vec::new(),
        };
        for (slot, placed) in level.actors.iter().enumerate() {
            let id = ActorId::new(slot, 0);
            if !world.can_hold(placed.class) {
                world.events.listens_elsewhere(id, &placed.values[actor::TAG.slot]);
            } else {
                world.insert(id, placed.class, placed.values.clone(), slot.to_string());
            }
        }
        let placed = world.all(ClassId::ACTOR).to_vec();
        for &id in &placed {
            world.begin_play(id);
        }
        for id in placed {
            world.call(id, actor::POST_NET_BEGIN_PLAY, ());
        }
        world
    }

    /// Spawns an actor that this machine has authority over, with these values in place of its
    /// class's defaults.
    pub fn spawn(&mut self, class: ClassId, settings: &[(usize, Value)]) -> Option<ActorId> {
        let table = &self.level.classes[class];
        let name = table.name.clone();
        let refusal = match (self.can_hold(class), self.is_server()) {
            (true, _) => None,
            (false, true) => Some("it exists on clients only"),
            (false, false) => Some("it exists on the server only"),
        };
        let mut values = table.defaults.to_vec();
        let id = match refusal.map_or_else(|| self.allocate(), Err) {
            Ok(id) => id,
            Err(why) => {
                self.skip(None, "Spawn", |_| format!("No {name} was spawned, because {why}."));
                return None;
            }
        };
        for (slot, value) in settings {
            values[*slot] = value.clone();
        }
        self.free_slots.spawned += 1;
        let number = match &self.net_mode {
            NetMode::Client(client) => format!("{}_{client}", self.free_slots.spawned),
            _ => id.slot().to_string(),
        };
        self.insert(id, class, values.into(), number);
        let cause = self.trace_life(Kind::Spawn, id);
        self.because(cause, |world| {
            world.begin_play(id);
            world.raise(id, actor::POST_NET_BEGIN_PLAY);
        });
        Some(id)
    }

    /// Makes a client's copy of an actor that the server spawned.
    pub fn spawn_copy(&mut self, id: ActorId, class: ClassId, values: Arc<[Value]>) {
        if !self.classes()[class].is_scripted {
            return self.insert(id, class, values, id.slot().to_string());
        }
        // Its class's default may be ROLE_None, which the server has evidently changed.
        let mut values = values.to_vec();
        values[actor::REMOTE_ROLE.slot] = Role::SimulatedProxy.into_value();
        self.insert(id, class, values.into(), id.slot().to_string());
        // As in Unreal, PostBeginPlay runs before the first update's values are in place.
        let defaults = self.classes()[class].defaults.clone();
        for (slot, default) in defaults.iter().enumerate().skip(actor::VARIABLES) {
            self.write(id, slot, default.clone());
        }
        self.begin_script(id);
    }

    fn begin_play(&mut self, id: ActorId) {
        if self.class_of(id).is_scripted {
            self.begin_script(id);
        } else if self.has_authority(id) {
            self.raise(id, actor::POST_BEGIN_PLAY);
        }
    }

    fn allocate(&mut self) -> Result<ActorId, &'static str> {
        let free = &mut self.free_slots;
        if let Some((_, id)) = free.freed.pop_front_if(|(usable_at, _)| *usable_at <= self.tick) {
            return Ok(id.next_generation());
        }
        let slot = free.next_unused;
        if slot == MAX_ACTORS {
            return Err("this machine already holds the most actors that it can");
        }
        free.next_unused += 1;
        Ok(if self.is_server() { ActorId::new(slot, 0) } else { ActorId::local(slot) })
    }

    fn insert(&mut self, id: ActorId, class: ClassId, initial: Arc<[Value]>, number: String) {
        let table = &self.level.classes[class];
        let mut values = initial.to_vec();
        let replicated = values[actor::REMOTE_ROLE.slot] != Role::None.into_value();
        if id.is_local() {
            values[actor::REMOTE_ROLE.slot] = Role::None.into_value();
        } else if replicated && !self.is_server() {
            let own = self.player == Some(id);
            let role = if own { Role::AutonomousProxy } else { Role::SimulatedProxy };
            values[actor::ROLE.slot] = role.into_value();
            values[actor::REMOTE_ROLE.slot] = Role::Authority.into_value();
        }
        for slot in slots(table.tags) {
            if let Value::Text(tag) = &values[slot] {
                self.events.listen(id, tag);
            }
        }
        let actor = Actor {
            id,
            class,
            values,
            initial,
            numbered_name: self.level.numbered_name(class, &number),
            dirty: 0,
            force_net_update: false,
            timer: None,
            cause: None,
            is_being_destroyed: false,
            touching: Vec::new(),
        };
        self.actors.insert(actor, table);
        if self.is_server() {
            self.mark_changed(id, Mask::MAX, true);
        }
    }

    pub fn destroy(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get_mut(id) else { return };
        if std::mem::replace(&mut actor.is_being_destroyed, true) {
            return;
        }
        let cause = self.trace_life(Kind::Destroy, id);
        self.because(cause, |world| world.raise(id, actor::DESTROYED));
        self.clear_timer(id);
        self.force_net_update(id);
        for slot in slots(self.class_of(id).tags) {
            if let Value::Text(tag) = self.value(id, slot).clone() {
                self.events.stop_listening(id, &tag);
            }
        }
        let class = self.class_id(id);
        self.actors.remove(id, &self.level.classes[class]);
        if id.is_local() {
            self.free_slots.freed.push_back((self.tick, id));
        } else if self.is_server() && !self.is_placed(id) {
            // The motion stream counts on a slot meaning one actor for as long as it looks back.
            self.free_slots.freed.push_back((self.tick + HISTORY_TICKS + 1, id));
        }
    }

    pub fn trace_life(&mut self, kind: Kind, id: ActorId) -> Option<u64> {
        let class = self.trace.is_on().then(|| self.class_of(id).name.clone())?;
        self.trace.record(Entry::new(kind, Some(self.name(id)), class))
    }

    /// Calls the actor's `Timer` once, `ticks` from now, in place of any earlier request.
    pub fn set_timer(&mut self, id: ActorId, ticks: u32) {
        self.clear_timer(id);
        self.remember_cause(id);
        if let Some(actor) = self.actors.get_mut(id) {
            let due = self.tick + ticks.max(1);
            actor.timer = Some(due);
            self.timers.insert((due, id));
        }
    }

    pub fn clear_timer(&mut self, id: ActorId) {
        if let Some(due) = self.actors.get_mut(id).and_then(|actor| actor.timer.take()) {
            self.timers.remove(&(due, id));
        }
    }

    /// Runs the timers that are due, and then each actor that ticks.
    pub fn tick_actors(&mut self) {
        while let Some(&(_, id)) = self.timers.first().filter(|(due, _)| *due <= self.tick) {
            self.clear_timer(id);
            self.because(self.remembered_cause(id), |world| world.call(id, actor::TIMER, ()));
        }
        self.tick_scripts();
        let ticking: smallvec::SmallVec<[ActorId; 32]> = self.actors.ticking().into();
        for id in ticking {
            if let Some(tick) = self.class_of(id).tick {
                tick(self, id);
            }
        }
    }
}
