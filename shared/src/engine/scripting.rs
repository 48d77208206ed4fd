//! What a world keeps for script classes: their fuel, their timers and the lines that have run.

use std::collections::BTreeMap;

use super::trace::{Entry, Kind};
use super::{ActorId, BitSet, Route, Text, Type, World};

const FULL_TANK: i64 = 4_000_000;
const FUEL_PER_TICK: i64 = 100_000;
/// What it costs to do something that the trace records. A plain instruction costs 1.
pub(crate) const TRACED_COST: u32 = 100;
const MAX_TIMERS: usize = 4096;

#[derive(Clone, Copy)]
struct Timer {
    due: u32,
    /// If it repeats.
    period: Option<u32>,
    cause: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Scripting {
    tank: i64,
    /// What the outermost running script function, and all that it calls, may still use. Built-in
    /// code does not stop half way, so this can go below zero, and the tank with it.
    pub fuel: i64,
    is_running: bool,
    /// The running functions have been stopped, and are on their way out.
    pub is_stopped: bool,
    /// The last server function that a script called on the server, and at what depth.
    pub server_call: Option<(Text, u32)>,
    /// What scripts have spawned, some of which may be gone.
    pub spawned: Vec<ActorId>,
    /// Only kept while the trace is on.
    pub lines_run: BitSet,
    /// By actor and function.
    timers: BTreeMap<(ActorId, usize), Timer>,
    last_dry_tick: Option<u32>,
}

impl Default for Scripting {
    fn default() -> Self {
        Self {
            tank: FULL_TANK,
            fuel: 0,
            is_running: false,
            is_stopped: false,
            server_call: None,
            spawned: Vec::new(),
            lines_run: BitSet::default(),
            timers: BTreeMap::new(),
            last_dry_tick: None,
        }
    }
}

impl Scripting {
    pub fn burn(&mut self, fuel: u32) {
        self.fuel -= i64::from(fuel);
    }
}

impl World {
    /// Runs a script function. The outermost one gets half of the tank, so that one which runs
    /// away in every tick still leaves fuel for the others.
    pub fn with_fuel<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let script = &mut self.script;
        let is_outermost = !std::mem::replace(&mut script.is_running, true);
        if is_outermost {
            script.fuel = script.tank.max(0) / 2;
            script.tank -= script.fuel;
            // Its own call, unless that would only deepen a debt that others have made.
            script.fuel = (script.fuel - i64::from(TRACED_COST)).max(0);
        }
        let result = run(self);
        if is_outermost {
            let script = &mut self.script;
            script.tank += script.fuel;
            (script.is_running, script.is_stopped, script.server_call) = (false, false, None);
        }
        result
    }

    /// Whether a timer or a `Tick` may start. If not, the trace says so once a tick.
    pub fn has_fuel_to_start(&mut self) -> bool {
        let has_fuel = self.script.tank > FUEL_PER_TICK / 10;
        if !has_fuel && self.script.last_dry_tick.replace(self.tick) != Some(self.tick) {
            self.skip(None, "Tick", |_| {
                "Scripts have used up this tick's fuel, so the remaining timers wait and the \
                 remaining Tick functions are left out."
                    .into()
            });
        }
        has_fuel
    }

    /// Calls a function `ticks` from now, in place of any earlier request for it. Returns false if
    /// there are too many timers already.
    pub fn start_timer(&mut self, id: ActorId, function: usize, ticks: u32, repeats: bool) -> bool {
        self.stop_timer(id, function);
        let has_room = self.script.timers.len() < MAX_TIMERS;
        if has_room {
            let due = self.tick.saturating_add(ticks.max(1));
            let timer =
                Timer { due, period: repeats.then_some(ticks.max(1)), cause: self.trace.cause };
            self.script.timers.insert((id, function), timer);
        }
        has_room
    }

    pub fn stop_timer(&mut self, id: ActorId, function: usize) {
        self.script.timers.remove(&(id, function));
    }

    pub fn has_timer(&self, id: ActorId, function: usize) -> bool {
        self.script.timers.contains_key(&(id, function))
    }

    /// Refuels, and runs the timers that are due, those that have waited longest first.
    pub(super) fn tick_scripts(&mut self) {
        self.script.tank = (self.script.tank + FUEL_PER_TICK).min(FULL_TANK);
        if self.script.timers.is_empty() {
            return;
        }
        let (now, actors) = (self.tick, &self.actors);
        self.script.timers.retain(|(id, _), _| actors.get(*id).is_some());
        let due = self.script.timers.iter().filter(|(_, timer)| timer.due <= now);
        let due: BTreeMap<_, _> = due.map(|(key, timer)| ((timer.due, *key), ())).collect();
        for (_, (id, function)) in due.into_keys() {
            // An earlier one may have stopped it, or set it again.
            let timer = self.script.timers.get(&(id, function)).copied();
            let Some(timer) = timer.filter(|timer| timer.due <= now) else { continue };
            if !self.has_fuel_to_start() {
                return;
            }
            self.because(timer.cause, |world| {
                match timer.period {
                    Some(period) => _ = world.start_timer(id, function, period, true),
                    None => world.stop_timer(id, function),
                }
                world.call_without_arguments(id, function);
            });
        }
    }

    fn call_without_arguments(&mut self, id: ActorId, slot: usize) {
        if let Some(function) = self.function(id, slot) {
            self.dispatch(id, slot, function.params.iter().map(Type::zero).collect());
        }
    }

    /// Calls the events with which a script starts. Unlike a built-in class's, they are tried on
    /// a client's copy too.
    pub(super) fn begin_script(&mut self, id: ActorId) {
        for event in ["Spawned", "PreBeginPlay", "BeginPlay", "PostBeginPlay"] {
            let class = self.class_of(id);
            let Some(slot) = class.function(event) else { continue };
            let function = &class.functions[slot];
            let is_wanted = match function.line {
                _ if self.has_authority(id) => class.overrides(slot, self.classes()),
                // In Unreal even a client's own pawn is a simulated proxy at first.
                Some(_) => {
                    function.route != Route::Plain || self.player != Some(id) || self.rules.ue5
                }
                None => false,
            };
            if is_wanted {
                self.call_without_arguments(id, slot);
            }
        }
    }

    pub fn log(&mut self, id: ActorId, text: Text) {
        if self.trace.is_on() {
            self.trace.record(Entry::new(Kind::Log, Some(self.name(id)), text));
        }
    }
}
