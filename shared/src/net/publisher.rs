//! The part of replication that is the same for every client: at the end of a tick, what changed,
//! what is due to be checked, and whom it concerns. It visits changed actors only.

use super::audience::Audience;
use super::motion_cache::MotionCache;
use super::relevancy::Turnover;
use super::shadow::Shadow;
use crate::engine::actor::{self, Role};
use crate::engine::{
    ActorId, BitSet, Change, ClassId, Field, Mask, SlotList, TICKS_PER_SECOND, Vec2, World,
};

const MOTION: Mask = actor::LOCATION.bit() | actor::AIM.bit();

#[derive(Clone, Copy, Default)]
struct Schedule {
    /// The actor in this slot, if the publisher has met it.
    id: Option<ActorId>,
    /// Assigned since the actor was last checked.
    assigned: Mask,
    /// The ticks between two checks.
    period: u32,
    next_check: u32,
    is_waiting: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Publisher {
    pub(super) audience: Audience,
    /// The actors that were checked in this tick and have had replicated variables assigned: those
    /// that are relevant to everybody, and the rest.
    checked_common: Vec<usize>,
    checked_particular: BitSet,
    /// The replicated placed actors that have been destroyed, oldest first.
    pub(super) destroyed_placed: Vec<ActorId>,
    pub(super) turnover: Turnover,
    pub(super) motion: MotionCache,
    /// The slots of the pawns that changed other than by moving, or whose items did.
    pub(super) owner_state_changed: BitSet,
    schedules: Vec<Schedule>,
    /// By slot. One outlasts its actor, whose channels have yet to be closed.
    shadows: Vec<Shadow>,
    /// Changed, or still moving, and waiting for their `NetUpdateFrequency`.
    waiting: Vec<ActorId>,
}

impl Publisher {
    pub fn publish(&mut self, world: &mut World, changes: &[Change]) {
        self.owner_state_changed.clear();
        let version = self.audience.version;
        let mut affects_others = false;
        for change in changes {
            affects_others |= self.note(world, change);
        }
        if affects_others {
            for &id in world.all(ClassId::ACTOR) {
                if self.audience.refresh(id, world) {
                    self.wait(id, Mask::MAX, true);
                }
            }
        }
        if self.audience.version != version {
            self.audience.list_common_movers();
        }
        self.check_due_actors(world);
        self.audience.locate(world);
        world.tracks.retire(world.tick);
    }

    pub(super) fn shadow(&self, slot: usize) -> &Shadow {
        &self.shadows[slot]
    }

    /// The actors checked in this tick that are relevant to everybody or are among `particular`.
    pub(super) fn checked(&self, particular: &SlotList) -> impl Iterator<Item = &Shadow> {
        let particular = particular.iter().filter(|slot| self.checked_particular.contains(*slot));
        self.checked_common.iter().copied().chain(particular).map(|slot| &self.shadows[slot])
    }

    /// How far a pawn has moved since the motion stream last sampled it.
    pub(super) fn unsampled_move(&self, pawn: ActorId, world: &World) -> Vec2 {
        let schedule = &self.schedules[pawn.slot()];
        let is_behind = schedule.assigned & MOTION != 0 && schedule.id == Some(pawn);
        let sampled = is_behind.then(|| world.tracks.at(pawn.slot(), world.tick)).flatten();
        sampled.map_or(Vec2::ZERO, |sampled| world.get(pawn, actor::LOCATION) - sampled.at)
    }

    /// Returns whether the change may alter the reach of other actors, through an Owner chain.
    fn note(&mut self, world: &mut World, change: &Change) -> bool {
        let (id, slot) = (change.id, change.id.slot());
        self.schedules.resize(self.schedules.len().max(slot + 1), Schedule::default());
        self.shadows.resize_with(self.schedules.len(), Shadow::vacant);
        let is_new = self.schedules[slot].id != Some(id);
        let Some(actor) = world.actor(id) else {
            self.forget(id, world);
            return false;
        };
        let class = world.class_of(id);
        if is_new {
            self.schedules[slot] = Schedule { id: Some(id), ..Schedule::default() };
            self.shadows[slot] = Shadow::of(actor, world);
            self.audience.refresh(id, world);
        } else if change.assigned & class.ever_replicated() != 0 {
            self.shadows[slot].mark_assigned(change.assigned);
        }
        if is_new || change.assigned & actor::NET_UPDATE_FREQUENCY.bit() != 0 {
            let period = TICKS_PER_SECOND as f32 / world.get(id, actor::NET_UPDATE_FREQUENCY);
            self.schedules[slot].period = period.min(1e6).ceil() as u32;
        }
        if change.assigned & !MOTION != 0
            && let Some(pawn) = world.owning_pawn(id)
        {
            self.owner_state_changed.insert(pawn.slot());
        }
        let affects_others = !is_new && change.assigned & Audience::settings(class) != 0;
        self.wait(id, change.assigned, change.forced);
        affects_others
    }

    fn forget(&mut self, id: ActorId, world: &mut World) {
        let slot = id.slot();
        if let Some(pawn) = self.audience.reach(slot).owner {
            self.owner_state_changed.insert(pawn.slot());
        }
        self.audience.remove(slot);
        self.schedules[slot] = Schedule::default();
        world.tracks.forget(slot);
        let placed_as = world.level.actors.get(slot).map(|p| &p.values[actor::REMOTE_ROLE.slot]);
        if placed_as.is_some_and(|role| *role != Role::None.into_value()) {
            self.destroyed_placed.push(id);
        }
    }

    fn wait(&mut self, id: ActorId, assigned: Mask, forced: bool) {
        let schedule = &mut self.schedules[id.slot()];
        schedule.assigned |= assigned;
        if forced {
            schedule.next_check = 0;
        }
        if !std::mem::replace(&mut schedule.is_waiting, true) {
            self.waiting.push(id);
        }
    }

    fn check_due_actors(&mut self, world: &mut World) {
        self.checked_common.clear();
        self.checked_particular.clear();
        self.waiting.retain(|&id| {
            let schedule = &mut self.schedules[id.slot()];
            if schedule.id != Some(id) || world.tick < schedule.next_check {
                return schedule.id == Some(id);
            }
            schedule.next_check = world.tick + schedule.period;

            let class = world.class_of(id);
            let assigned = std::mem::take(&mut schedule.assigned) & class.ever_replicated();
            if assigned != 0 {
                self.shadows[id.slot()].check(assigned, world);
                if self.audience.everybody.contains(id.slot()) {
                    self.checked_common.push(id.slot());
                } else {
                    self.checked_particular.insert(id.slot());
                }
            }
            schedule.is_waiting = class.moves && world.sample_motion(id, schedule.period <= 1);
            schedule.is_waiting
        });
    }
}
