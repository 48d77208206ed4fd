//! Interpolation: showing other actors slightly in the past, between two snapshots.

use std::collections::VecDeque;

use crate::actor::{AIM, LOCATION};
use crate::tools::Motion;
use crate::wire::Snapshot;
use crate::{ActorId, Field, TICKS_PER_SECOND, Technique, World};

/// How many ticks behind the newest snapshot it aims to be. That bridges a lost packet or two.
const DELAY: u32 = 2;
/// Further behind than this, as after a hidden tab, it jumps to the present.
const MAX_DELAY: u32 = TICKS_PER_SECOND;
/// This often it looks at how much of its delay it did not need, and catches that up.
const REVIEW_TICKS: u32 = 20;

#[derive(Clone, Default)]
pub(super) struct Interpolation {
    /// The server tick on show.
    shown: u32,
    /// The least delay since the last review.
    least_delay: u32,
    /// The ticks that it has yet to catch up.
    surplus: u32,
    /// What was last written to each slot. An actor is only written to when that changes, so a
    /// client's own write stands until the server moves the actor.
    written: Vec<Option<(ActorId, Motion)>>,
}

impl Interpolation {
    pub fn shown(&self) -> u32 {
        self.shown
    }

    /// After a silence, such as when nothing moved, it starts again just behind the new packet.
    pub fn on_packet(&mut self, tick: u32, previous: Option<u32>) {
        let had_run_dry = previous.is_none_or(|previous| self.shown >= previous);
        if had_run_dry || tick - self.shown > MAX_DELAY {
            self.shown = self.shown.max(tick.saturating_sub(DELAY + 1));
        }
    }

    /// Waiting for a late packet lengthens the delay, so it grows to fit a link's jitter.
    fn next_tick(&mut self, newest: u32, now: u32) -> u32 {
        let hurry = self.surplus.min(now % 2);
        self.surplus -= hurry;
        let next = self.shown.saturating_add(1 + hurry).min(newest);
        self.least_delay = self.least_delay.min(newest - next);
        if now.is_multiple_of(REVIEW_TICKS) {
            self.surplus = self.least_delay.saturating_sub(DELAY);
            self.least_delay = u32::MAX;
        }
        next
    }

    pub fn advance(&mut self, world: &mut World, snapshots: &VecDeque<Snapshot>) {
        let Some(newest) = snapshots.back() else { return };
        let interpolates = world.techniques.has(Technique::Interpolation);
        self.shown =
            if interpolates { self.next_tick(newest.tick, world.tick) } else { newest.tick };

        let next = snapshots.partition_point(|snapshot| snapshot.tick < self.shown);
        let (before, after) = (&snapshots[next.saturating_sub(1)], &snapshots[next]);
        for &(id, to) in after.movers.iter() {
            let from = (after.tick > self.shown).then(|| before.motion_of(id)).flatten();
            let span = after.tick - before.tick;
            let blend = |from| blend(from, to, self.shown.saturating_sub(before.tick), span);
            self.show(world, id, from.map_or(to, blend));
        }
        // An actor that is newer than the tick on show waits where it first appears.
        for later in snapshots.range(next + 1..) {
            for &(id, motion) in later.movers.iter() {
                if self.written.get(id.slot()).is_none_or(|w| w.is_none_or(|(of, _)| of != id)) {
                    self.show(world, id, motion);
                }
            }
        }
    }

    fn show(&mut self, world: &mut World, id: ActorId, motion: Motion) {
        self.written.resize(self.written.len().max(id.slot() + 1), None);
        let written = &mut self.written[id.slot()];
        if *written != Some((id, motion)) && world.avatar != Some(id) && world.holds(id) {
            *written = Some((id, motion));
            place(world, id, motion);
        }
    }
}

pub(super) fn place(world: &mut World, id: ActorId, motion: Motion) {
    world.write(id, LOCATION.slot, motion.at.into_value());
    world.write(id, AIM.slot, motion.aim_degrees().into_value());
}

fn blend(from: Motion, to: Motion, elapsed: u32, span: u32) -> Motion {
    let fastest = Motion::MAX_SPEED * span.min(TICKS_PER_SECOND) as i32;
    if span == 0 || !to.at.is_within(fastest, from.at) {
        return from;
    }
    let share = f64::from(elapsed) / f64::from(span);
    let swing = f64::from(to.aim.wrapping_sub(from.aim) as i8) * share;
    let at = from.at + (to.at - from.at).scaled(share);
    Motion { at, aim: from.aim.wrapping_add_signed(swing as i8), ..to }
}
