//! The arena's classes. They declare variables and functions, and know nothing of packets.
//!
//! To add a class, write its file and add one line to the list below.

pub(crate) mod collision;
pub(crate) mod items;
pub(crate) mod pawn;
pub(crate) mod scenery;
pub(crate) mod triggers;

use items::{arsenal, decoration, impact, inventory, pickup, power_up, projectile, weapon};
use triggers::{
    counter, door, emitter, emitter_spawner, network_emitter, network_trigger, round,
    scripted_trigger, trigger,
};

use crate::engine::{ClassId, Classes, actor};

/// Gives each class a `ClassId` constant, and writes `classes` to build their tables.
macro_rules! classes {
    ($($id:ident: $name:literal extends $parent:ident => $declare:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($id,)* }
        $(#[allow(dead_code, reason = "only levels name some classes")]
        pub(crate) const $id: ClassId = ClassId::new(Index::$id as usize);)*

        pub(crate) fn classes() -> Classes {
            let mut classes = Classes::default();
            $(classes.add($name, $parent, $declare);)*
            classes
        }
    };
}

classes! {
    ACTOR: "Actor" extends ACTOR => actor::declare;

    SOLID: "Solid" extends ACTOR => collision::solid::declare;
    TOUCHABLE: "Touchable" extends ACTOR => collision::touchable::declare;
    WALL: "Wall" extends SOLID => scenery::declare_wall;
    SIGN: "Sign" extends ACTOR => scenery::declare_sign;
    PLAYER_START: "PlayerStart" extends ACTOR => scenery::declare_player_start;

    TRIGGER: "Trigger" extends TOUCHABLE => trigger::declare;
    COUNTER: "Counter" extends ACTOR => counter::declare;
    SCRIPTED_TRIGGER: "ScriptedTrigger" extends ACTOR => scripted_trigger::declare;
    ROUND_RESTART: "RoundRestart" extends ACTOR => round::declare;
    DOOR: "Door" extends SOLID => door::declare;
    EMITTER: "Emitter" extends ACTOR => emitter::declare;
    EMITTER_SPAWNER: "EmitterSpawner" extends ACTOR => emitter_spawner::declare;
    NETWORK_TRIGGER: "NetworkTrigger" extends ACTOR => network_trigger::declare;
    NETWORK_EMITTER: "NetworkEmitter" extends NETWORK_TRIGGER => network_emitter::declare;

    PAWN: "Pawn" extends ACTOR => pawn::declare;
    CRATE: "Crate" extends ACTOR => decoration::declare;
    PICKUP: "Pickup" extends TOUCHABLE => pickup::declare;
    DROPPED_PICKUP: "DroppedPickup" extends PICKUP => pickup::dropped::declare;
    INVENTORY: "Inventory" extends ACTOR => inventory::declare;
    AMPLIFIER: "Amplifier" extends INVENTORY => power_up::declare_amplifier;
    CLOAK: "Cloak" extends INVENTORY => power_up::declare_cloak;
    WEAPON: "Weapon" extends INVENTORY => weapon::declare;
    HAMMER: "Hammer" extends WEAPON => arsenal::declare_hammer;
    PISTOL: "Pistol" extends WEAPON => arsenal::declare_pistol;
    BEAM: "Beam" extends WEAPON => arsenal::declare_beam;
    SCATTER: "Scatter" extends WEAPON => arsenal::declare_scatter;
    ROCKET: "Rocket" extends WEAPON => arsenal::declare_rocket;
    GUIDED: "Guided" extends WEAPON => arsenal::declare_guided;
    PROJECTILE: "Projectile" extends ACTOR => projectile::declare;
    PELLET: "Pellet" extends PROJECTILE => projectile::declare_pellet;
    WARHEAD: "Warhead" extends PROJECTILE => projectile::declare_warhead;
    MISSILE: "Missile" extends PROJECTILE => projectile::declare_missile;
    TRACER: "Tracer" extends ACTOR => impact::declare_tracer;
}
