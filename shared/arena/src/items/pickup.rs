//! `Pickup`: hands an item to the pawn that touches it, and comes back later.

use replab_engine::Route::Plain;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, ClassId, World, ticks, variables};

use super::{inventory, weapon};
use crate::collision::touchable::{self, COLLIDE_ACTORS};
use crate::pawn::life::tell;
use crate::pawn::switching::{self, PENDING_WEAPON};
use crate::{INVENTORY, PISTOL, WEAPON, actor};

variables! {
    after touchable::VARIABLES;
    pub ITEM: ClassId = "Item";
    RESPAWN_TIME: f32 = "RespawnTime";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.var(ITEM, PISTOL).replicated().of_type(Type::Class(INVENTORY));
    class.var(RESPAWN_TIME, 10.0).replicated();
    class.function(Plain, actor::TOUCH, touch);
    class.function(Plain, actor::TIMER, |world, me, ()| world.set(me, COLLIDE_ACTORS, true));
    class.function(Plain, actor::RESET, |world, me, ()| {
        world.clear_timer(me);
        world.restore(me, COLLIDE_ACTORS);
    });
}

fn touch(world: &mut World, me: ActorId, pawn: Option<ActorId>) {
    let Some(pawn) = crate::pawn::cast(world, pawn) else { return };
    world.set(me, COLLIDE_ACTORS, false);
    world.set_timer(me, ticks(world.get(me, RESPAWN_TIME)));
    let class = world.get(me, ITEM);
    let new_item = inventory::give(world, pawn, class);
    announce(world, pawn, class, new_item);
}

/// Tells the player, and switches to a new weapon that is better than both Weapon and
/// PendingWeapon.
fn announce(world: &mut World, pawn: ActorId, class: ClassId, new_item: Option<ActorId>) {
    let what = if new_item.is_some() { "the" } else { "another" };
    tell(world, pawn, &format!("You got {what} {}", world.classes()[class].name));
    let is_usable = |id: &ActorId| world.is_a(*id, WEAPON) && weapon::is_usable(world, *id);
    let priority = |id: Option<ActorId>| id.map(|id| world.get(id, weapon::PRIORITY));
    let rivals = [switching::WEAPON, PENDING_WEAPON].map(|rival| priority(world.get(pawn, rival)));
    if rivals.iter().all(|rival| priority(new_item.filter(is_usable)) > *rival) {
        switching::switch_to(world, pawn, new_item);
    }
}

/// `DroppedPickup`: stands for a thrown weapon until somebody takes it or it rusts away.
pub(crate) mod dropped {
    use super::*;
    use crate::actor::{AIM, LOCATION};
    use crate::items::weapon::WeaponState;
    use crate::{DROPPED_PICKUP, collision};
    use replab_engine::Vec2;

    const THROW_DISTANCE: i32 = 200;
    const LIFE_SECONDS: f32 = 30.0;

    variables! {
        after super::VARIABLES;
        THROWN: Option<ActorId> = "Inventory";
    }

    pub fn declare(class: &mut ClassBuilder) {
        class.var(THROWN, None).of_type(Type::Actor(WEAPON));
        class.function(Plain, actor::TOUCH, touch);
        class.function(Plain, actor::TIMER, vanish);
        class.function(Plain, actor::RESET, vanish);
    }

    pub fn throw(world: &mut World, thrown: ActorId, pawn: ActorId) {
        let ahead = Vec2::polar(world.get(pawn, AIM), THROW_DISTANCE);
        let at = collision::reach(world, world.get(pawn, LOCATION), ahead, 30);
        inventory::remove(world, thrown);
        weapon::enter(world, thrown, WeaponState::DownWeapon, 0);
        world.call(thrown, weapon::SET_DEFAULT_DISPLAY_PROPERTIES, ());
        world.set(thrown, LOCATION, at);

        let settings = [LOCATION.is(at), ITEM.is(world.class_id(thrown)), THROWN.is(Some(thrown))];
        let Some(pickup) = world.spawn(DROPPED_PICKUP, &settings) else {
            return world.destroy(thrown);
        };
        world.set_timer(pickup, ticks(LIFE_SECONDS));
        // If a wall made it land at the thrower's feet, the thrower must step off it first.
        collision::assume_touching(world, pawn, pickup);
    }

    fn touch(world: &mut World, me: ActorId, pawn: Option<ActorId>) {
        let pawn = crate::pawn::cast(world, pawn);
        let (Some(pawn), Some(thrown)) = (pawn, world.get(me, THROWN)) else { return };
        let class = world.class_id(thrown);
        let held = inventory::find(world, pawn, class);
        if let Some(held) = held {
            weapon::add_ammo(world, held, world.get(thrown, weapon::AMMO));
            world.destroy(thrown);
        } else {
            inventory::add(world, pawn, thrown);
        }
        announce(world, pawn, class, held.is_none().then_some(thrown));
        world.destroy(me);
    }

    fn vanish(world: &mut World, me: ActorId, (): ()) {
        if let Some(thrown) = world.get(me, THROWN) {
            world.destroy(thrown);
        }
        world.destroy(me);
    }
}
