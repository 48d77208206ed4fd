//! `Amplifier` doubles damage and `Cloak` makes a pawn hard to see. Both restyle each weapon that
//! comes up.

use replab_engine::Route::Simulated;
use replab_engine::{ActorId, ClassBuilder, World};

use super::inventory;
use super::weapon::{self, Look};
use crate::AMPLIFIER;
use crate::pawn::switching;

pub(crate) fn declare_amplifier(class: &mut ClassBuilder) {
    class.function(Simulated, inventory::CHANGED_WEAPON, |world, me, ()| {
        restyle(world, me, Look::Amplifier);
    });
}

pub(crate) fn declare_cloak(class: &mut ClassBuilder) {
    class.function(Simulated, inventory::CHANGED_WEAPON, |world, me, ()| {
        restyle(world, me, Look::Cloak);
    });
}

/// The call is passed on first, so the item nearest the front of the chain has the last word.
fn restyle(world: &mut World, me: ActorId, look: Look) {
    inventory::pass_on_changed_weapon(world, me, ());
    let pawn = weapon::holder(world, me);
    if let Some(held) = pawn.and_then(|pawn| world.get(pawn, switching::WEAPON)) {
        weapon::set_look(world, held, look);
    }
}

pub(super) fn amplify(world: &World, shooter: Option<ActorId>, damage: i32) -> i32 {
    let amplifier = shooter.and_then(|pawn| inventory::find(world, pawn, AMPLIFIER));
    if amplifier.is_some() { damage.saturating_mul(2) } else { damage }
}
