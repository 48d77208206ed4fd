//! Giving a new player a name, a seat and a pawn.

use std::collections::BTreeSet;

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

/// A player with no name is called after its pawn, like any other actor.
pub(super) fn free_name(world: &World, wanted: &str) -> Text {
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
