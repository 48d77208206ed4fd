//! `Inventory`: an item in a pawn's chain. Each item points at the next.

use replab_engine::Route::Simulated;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, ClassId, Condition, World, functions, variables};

use super::weapon;
use crate::actor::{self, OWNER};
use crate::pawn::switching;
use crate::{INVENTORY, WEAPON};

/// A chain is followed this far, which also ends one that a scenario has tied in a loop.
const MAX_ITEMS: usize = 64;

variables! {
    after actor::VARIABLES;
    NEXT: Option<ActorId> = "Inventory";
}

functions! {
    after actor::FUNCTIONS;
    pub CHANGED_WEAPON() = "ChangedWeapon";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.make_abstract();
    class.relevant_with(OWNER);
    class.var(NEXT, None).replicated_if(Condition::OWNER).of_type(Type::Actor(INVENTORY));
    class.function(Simulated, CHANGED_WEAPON, pass_on_changed_weapon);
    class.function(Simulated, actor::DESTROYED, |world, me, ()| remove(world, me));
}

pub(super) fn pass_on_changed_weapon(world: &mut World, me: ActorId, (): ()) {
    if let Some(next) = world.get(me, NEXT) {
        world.call(next, CHANGED_WEAPON, ());
    }
}

/// A pawn's items, front first.
pub fn chain(world: &World, pawn: ActorId) -> impl Iterator<Item = ActorId> {
    let front = world.get(pawn, switching::INVENTORY);
    std::iter::successors(front, |item| world.get(*item, NEXT)).take(MAX_ITEMS)
}

pub(crate) fn weapons(world: &World, pawn: ActorId) -> impl Iterator<Item = ActorId> {
    chain(world, pawn).filter(|item| world.is_a(*item, WEAPON))
}

/// In the order of the weapon bar, which does not depend on when each was picked up.
pub(crate) fn weapons_in_order(world: &World, pawn: ActorId) -> Vec<ActorId> {
    let mut weapons: Vec<_> = weapons(world, pawn).collect();
    weapons.sort_by_key(|id| (world.get(*id, weapon::GROUP), world.class_id(*id)));
    weapons
}

pub(crate) fn find(world: &World, pawn: ActorId, class: ClassId) -> Option<ActorId> {
    chain(world, pawn).find(|item| world.class_id(*item) == class)
}

/// Gives a pawn a new item and returns it. If it has one already, that one only gains ammo.
pub(crate) fn give(world: &mut World, pawn: ActorId, class: ClassId) -> Option<ActorId> {
    if let Some(held) = find(world, pawn, class) {
        if world.is_a(held, WEAPON) {
            weapon::add_ammo(world, held, world.get(held, weapon::PICKUP_AMMO));
        }
        return None;
    }
    let item = world.spawn(class, &[OWNER.is(Some(pawn))])?;
    add(world, pawn, item);
    Some(item)
}

/// New items go to the front.
pub(super) fn add(world: &mut World, pawn: ActorId, item: ActorId) {
    world.set(item, OWNER, Some(pawn));
    world.set(item, NEXT, world.get(pawn, switching::INVENTORY));
    world.set(pawn, switching::INVENTORY, Some(item));
}

/// Takes an item out of its owner's chain.
pub(super) fn remove(world: &mut World, item: ActorId) {
    let pawn = weapon::holder(world, item).filter(|_| world.has_authority(item));
    let Some(pawn) = pawn else { return };
    let next = world.get(item, NEXT);
    let before = chain(world, pawn).find(|other| world.get(*other, NEXT) == Some(item));
    if let Some(before) = before {
        world.set(before, NEXT, next);
    } else if world.get(pawn, switching::INVENTORY) == Some(item) {
        world.set(pawn, switching::INVENTORY, next);
    }
    world.set(item, NEXT, None);
    world.set(item, OWNER, None);
}
