//! A player's name, seat and pawn, from joining to leaving.

use std::collections::BTreeSet;

use super::{ConnectionId, Server};
use crate::engine::trace::{Entry, Kind};
use crate::engine::{ActorId, BitSet, ClassId, MAX_ACTORS, Text, World, actor, same_name};
use crate::game::PAWN;
use crate::game::pawn::life;
use crate::game::pawn::start::{self, PlayerSetup};
use crate::net::Subscriber;

pub const MAX_NAME_CHARS: usize = 24;

pub(super) fn join(world: &mut World, wanted: &str, setup: &PlayerSetup) -> Option<Subscriber> {
    let name = free_name(world, wanted);
    let cause = world.trace.record(Entry::new(Kind::Join, None, name.clone()));
    world.because(cause, |world| {
        let pawn = start::spawn_player(world, name.clone(), free_seat(world), setup)?;
        for (slot, placed) in world.level.actors.clone().iter().enumerate() {
            if placed.owner.as_ref().is_some_and(|owner| same_name(owner, &name)) {
                world.set(ActorId::new(slot, 0), actor::OWNER, Some(pawn));
            }
        }
        Some(Subscriber::new(world.name(pawn), pawn))
    })
}

/// `why` is for the trace.
pub(super) fn leave(world: &mut World, name: Text, pawn: ActorId, why: &str) {
    let entry = Entry::new(Kind::Leave, None, name);
    let cause = world.trace.record(Entry { why: Some(why.into()), ..entry });
    world.because(cause, |world| world.destroy(pawn));
}

impl Server {
    /// Like a joiner's, the name may be shortened or numbered.
    pub(crate) fn rename(&mut self, id: ConnectionId, wanted: &str) {
        let Some(pawn) = self.pawn_of(id) else { return };
        // So that its own old name is not in the way.
        self.world.set(pawn, actor::NAME, "".into());
        let name = free_name(&self.world, wanted);
        self.world.set(pawn, actor::NAME, name);
    }
}

/// A player with no name is called after its pawn, like any other actor.
fn free_name(world: &World, wanted: &str) -> Text {
    // A dot would split a path such as `A.Weapon`.
    let allowed = wanted.chars().filter(|letter| !letter.is_control() && *letter != '.');
    let tidy: String = allowed.take(MAX_NAME_CHARS).collect();
    let tidy = tidy.trim();
    if !same_name(tidy, "server") && !same_name(tidy, "None") && world.find(tidy).is_none() {
        return tidy.into();
    }
    // Listed once, since searching the world for each number would let namesakes stall a room.
    let fold = |name: &str| name.chars().flat_map(char::to_lowercase).collect::<String>();
    let (mut taken, stem) = (BTreeSet::new(), fold(tidy));
    taken.extend(world.all(ClassId::ACTOR).iter().map(|id| fold(&world.name(*id))));
    let number = (2..).find(|number| !taken.contains(&format!("{stem} {number}"))).unwrap_or(0);
    format!("{tidy} {number}").into()
}

fn free_seat(world: &World) -> u32 {
    let players = world.all(PAWN).iter().filter(|id| world.owning_pawn(**id) == Some(**id));
    let mut taken = BitSet::default();
    let seats = players.map(|id| world.get(*id, life::SEAT) as usize);
    seats.filter(|seat| *seat < MAX_ACTORS).for_each(|seat| taken.insert(seat));
    (0..).find(|seat| !taken.contains(*seat as usize)).unwrap_or(0)
}
