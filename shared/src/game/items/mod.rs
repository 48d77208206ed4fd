//! What a pawn picks up, carries and fires.

pub(crate) mod arsenal;
pub(crate) mod decoration;
pub(crate) mod impact;
pub(crate) mod inventory;
pub(crate) mod pickup;
pub(crate) mod power_up;
pub(crate) mod projectile;
pub(crate) mod weapon;
