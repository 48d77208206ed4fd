//! What a client that is up to date has of an actor. Unreal calls this the shadow state.
//!
//! At any time nearly every client is up to date with nearly every actor. So values are compared
//! and kept once, here, and a client needs a channel only while it differs from that.

use super::record::{Record, starting_values};
use crate::engine::{Actor, ActorId, ClassId, Mask, World};

/// It stands for a client that does not own the actor, as most do not.
#[derive(Clone)]
pub(super) struct Shadow {
    pub id: ActorId,
    pub class: ClassId,
    /// The only variables that can differ from what a client starts with.
    ever_assigned: Mask,
    /// Assigned since the last check.
    unchecked: Mask,
    sent: Record,
    /// The variables in which `sent` differs from what a client starts with.
    altered: Mask,
    last_check: Check,
}

#[derive(Clone, Default)]
struct Check {
    tick: Option<u32>,
    before: Record,
    assigned: Mask,
    news: Mask,
}

impl Shadow {
    pub fn vacant() -> Self {
        let (id, class) = (ActorId::new(0, 0), ClassId::ACTOR);
        let (sent, last_check) = Default::default();
        Self { id, class, ever_assigned: 0, unchecked: 0, sent, altered: 0, last_check }
    }

    pub fn of(actor: &Actor, world: &World) -> Self {
        let pairs = actor.values.iter().zip(starting_values(actor, world));
        let ever_assigned =
            pairs.rfold(0, |mask, (now, start)| mask << 1 | Mask::from(now != start));
        let mut shadow = Self { id: actor.id, class: actor.class, ever_assigned, ..Self::vacant() };
        shadow.altered = shadow.sent.take(shadow.public(ever_assigned, world), actor, world);
        shadow
    }

    /// Those of the variables that every client is kept up to date with.
    fn public(&self, variables: Mask, world: &World) -> Mask {
        variables & world.classes()[self.class].replicated(false, false)
    }

    pub fn mark_assigned(&mut self, variables: Mask) {
        self.ever_assigned |= variables;
        self.unchecked |= variables;
    }

    pub fn ever_assigned(&self) -> Mask {
        self.ever_assigned
    }

    /// The variables of the last check.
    pub fn checked(&self) -> Mask {
        self.last_check.assigned
    }

    /// Takes the actor's current values of all that has been assigned since the last check.
    pub fn check(&mut self, assigned: Mask, world: &World) {
        let Some(actor) = world.actor(self.id) else { return };
        let before = self.sent.clone();
        let news = self.sent.take(self.public(assigned, world), actor, world);
        self.altered = self.sent.difference(&Record::default(), starting_values(actor, world));
        self.unchecked = 0;
        self.last_check = Check { tick: Some(world.tick), before, assigned, news };
    }

    /// What it held when the last tick ended.
    pub fn before_tick(&self, now: u32) -> &Record {
        if self.last_check.tick == Some(now) { &self.last_check.before } else { &self.sent }
    }

    /// What taking those variables would make of `record`, and which would be news, if the shadow
    /// has just done that very work.
    pub fn update_for(
        &self,
        record: &Record,
        variables: Mask,
        world: &World,
    ) -> Option<(Record, Mask)> {
        let Check { tick, before, assigned, news } = &self.last_check;
        let is_same_work = *tick == Some(world.tick)
            && record.is_copy_of(before)
            && variables == self.public(*assigned, world);
        is_same_work.then(|| (self.sent.clone(), *news))
    }

    /// The same for a client that has nothing of the actor yet.
    pub fn first_update(&self, variables: Mask, world: &World) -> Option<(Record, Mask)> {
        let is_same_work =
            variables == self.public(self.ever_assigned, world) && self.unchecked & variables == 0;
        is_same_work.then(|| (self.sent.clone(), self.altered))
    }

    /// Whether a client with that record was up to date when the last tick ended, in each variable
    /// that could be sent to it again.
    pub fn stood_for(&self, record: &Record, world: &World) -> bool {
        let (sent, class) = (self.before_tick(world.tick), &world.classes()[self.class]);
        let may_be_sent = class.replicated(false, false) | class.replicated(false, true);
        record.is_copy_of(sent)
            || world.actor(self.id).is_some_and(|actor| {
                record.difference(sent, starting_values(actor, world)) & may_be_sent == 0
            })
    }
}
