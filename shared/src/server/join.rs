//! Giving a new player a name, a seat and a pawn.

use crate::engine::trace::{Entry, Kind};
use crate::engine::{ActorId, BitSet, MAX_ACTORS, Text, World, actor, same_name};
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
    let is_free = |name: &String| {
        !same_name(name, "server") && !same_name(name, "None") && world.find(name).is_none()
    };
    let candidates = (1..).map(|n| if n == 1 { tidy.to_owned() } else { format!("{tidy} {n}") });
    candidates.into_iter().find(is_free).unwrap_or_default().into()
}

fn free_seat(world: &World) -> u32 {
    let players = world.all(PAWN).iter().filter(|id| world.owning_pawn(**id) == Some(**id));
    let mut taken = BitSet::default();
    let seats = players.map(|id| world.get(*id, life::SEAT) as usize);
    seats.filter(|seat| *seat < MAX_ACTORS).for_each(|seat| taken.insert(seat));
    (0..).find(|seat| !taken.contains(*seat as usize)).unwrap_or(0)
}
