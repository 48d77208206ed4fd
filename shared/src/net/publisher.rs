//! The part of replication that is the same for every client: at the end of a tick, what changed,
//! what is due to be checked, and whom it concerns. It visits changed actors only.

use std::sync::Arc;

use super::audience::Audience;
use super::channel::starting_values;
use super::motion_cache::MotionCache;
use crate::engine::actor::{self, Role};
use crate::engine::{ActorId, BitSet, Change, ClassId, Field, Mask, TICKS_PER_SECOND, Vec2, World};

const MOTION: Mask = actor::LOCATION.bit() | actor::AIM.bit();

#[derive(Clone, Copy, Default)]
struct Schedule {
    /// The actor in this slot, if the publisher has met it.
    id: Option<ActorId>,
    /// Assigned since the actor was last checked.
    assigned: Mask,
    /// The only variables that can differ from what a client starts with.
    ever_assigned: Mask,
    next_check: u32,
    is_waiting: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Publisher {
    pub(super) audience: Audience,
    /// The actors checked in this tick, with the replicated variables assigned since last time.
    pub(super) checked: Vec<(usize, Mask)>,
    /// The replicated placed actors that have been destroyed, oldest first.
    pub(super) destroyed_placed: Vec<ActorId>,
    pub(super) movers: BitSet,
    /// The movers that are relevant to everybody.
    pub(super) common_movers: Arc<BitSet>,
    pub(super) motion: MotionCache,
    /// The slots of the pawns that changed other than by moving, or whose items did.
    pub(super) owner_state_changed: BitSet,
    schedules: Vec<Schedule>,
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
            let mut common = self.audience.everybody().clone();
            common.intersect(&self.movers);
            if common != *self.common_movers {
                self.common_movers = Arc::new(common);
            }
        }
        self.check_due_actors(world);
        self.audience.locate(world);
        world.tracks.retire(world.tick);
    }

    pub(super) fn ever_assigned(&self, slot: usize) -> Mask {
        self.schedules[slot].ever_assigned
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
        let is_new = self.schedules[slot].id != Some(id);
        let Some(actor) = world.actor(id) else {
            self.forget(id, world);
            return false;
        };
        let class = world.class_of(id);
        if is_new {
            let pairs = actor.values.iter().zip(starting_values(actor, world));
            let ever_assigned =
                pairs.rfold(0, |mask, (now, start)| mask << 1 | Mask::from(now != start));
            self.schedules[slot] = Schedule { id: Some(id), ever_assigned, ..Schedule::default() };
            self.movers.insert_if(slot, class.moves);
            self.audience.refresh(id, world);
        } else {
            self.schedules[slot].ever_assigned |= change.assigned;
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
        self.movers.remove(slot);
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
        self.checked.clear();
        self.waiting.retain(|&id| {
            let schedule = &mut self.schedules[id.slot()];
            if schedule.id != Some(id) || world.tick < schedule.next_check {
                return schedule.id == Some(id);
            }
            let period = TICKS_PER_SECOND as f32 / world.get(id, actor::NET_UPDATE_FREQUENCY);
            let period = period.min(1e6).ceil() as u32;
            schedule.next_check = world.tick + period;

            let class = world.class_of(id);
            let assigned = std::mem::take(&mut schedule.assigned) & class.ever_replicated();
            if assigned != 0 {
                self.checked.push((id.slot(), assigned));
            }
            schedule.is_waiting = class.moves && world.sample_motion(id, period <= 1);
            schedule.is_waiting
        });
    }
}
