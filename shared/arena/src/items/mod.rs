//! What a pawn picks up, carries and fires.

pub mod arsenal;
pub mod decoration;
pub mod impact;
pub mod inventory;
pub mod pickup;
pub mod power_up;
pub mod projectile;
pub mod weapon;
