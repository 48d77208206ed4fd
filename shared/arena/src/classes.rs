//! The arena's classes. Each declares its variables and functions.
//!
//! To add a class, write its file and add one line to the list below.

use replab_engine::classes;

use crate::items::{arsenal, decoration, impact, inventory, pickup, power_up, projectile, weapon};
use crate::triggers::{
    counter, door, emitter, emitter_spawner, network_emitter, network_trigger, round,
    scripted_trigger, trigger,
};
use crate::{actor, collision, pawn, scenery};

classes! {
    Actor => actor::declare;

    pub SOLID: "Solid" extends ACTOR => collision::solid::declare;
    pub TOUCHABLE: "Touchable" extends ACTOR => collision::touchable::declare;
    pub WALL: "Wall" extends SOLID => scenery::declare_wall;
    pub SIGN: "Sign" extends ACTOR => scenery::declare_sign;
    pub PLAYER_START: "PlayerStart" extends ACTOR => scenery::declare_player_start;

    pub TRIGGER: "Trigger" extends TOUCHABLE => trigger::declare;
    pub COUNTER: "Counter" extends ACTOR => counter::declare;
    pub SCRIPTED_TRIGGER: "ScriptedTrigger" extends ACTOR => scripted_trigger::declare;
    pub ROUND_RESTART: "RoundRestart" extends ACTOR => round::declare;
    pub DOOR: "Door" extends SOLID => door::declare;
    pub EMITTER: "Emitter" extends ACTOR => emitter::declare;
    pub EMITTER_SPAWNER: "EmitterSpawner" extends ACTOR => emitter_spawner::declare;
    pub NETWORK_TRIGGER: "NetworkTrigger" extends ACTOR => network_trigger::declare;
    pub NETWORK_EMITTER: "NetworkEmitter" extends NETWORK_TRIGGER => network_emitter::declare;

    pub PAWN: "Pawn" extends ACTOR => pawn::declare;
    pub CRATE: "Crate" extends ACTOR => decoration::declare;
    pub PICKUP: "Pickup" extends TOUCHABLE => pickup::declare;
    pub DROPPED_PICKUP: "DroppedPickup" extends PICKUP => pickup::dropped::declare;
    pub INVENTORY: "Inventory" extends ACTOR => inventory::declare;
    pub AMPLIFIER: "Amplifier" extends INVENTORY => power_up::declare_amplifier;
    pub CLOAK: "Cloak" extends INVENTORY => power_up::declare_cloak;
    pub WEAPON: "Weapon" extends INVENTORY => weapon::declare;
    pub HAMMER: "Hammer" extends WEAPON => arsenal::declare_hammer;
    pub PISTOL: "Pistol" extends WEAPON => arsenal::declare_pistol;
    pub BEAM: "Beam" extends WEAPON => arsenal::declare_beam;
    pub SCATTER: "Scatter" extends WEAPON => arsenal::declare_scatter;
    pub ROCKET: "Rocket" extends WEAPON => arsenal::declare_rocket;
    pub GUIDED: "Guided" extends WEAPON => arsenal::declare_guided;
    pub PROJECTILE: "Projectile" extends ACTOR => projectile::declare;
    pub PELLET: "Pellet" extends PROJECTILE => projectile::declare_pellet;
    pub WARHEAD: "Warhead" extends PROJECTILE => projectile::declare_warhead;
    pub MISSILE: "Missile" extends PROJECTILE => projectile::declare_missile;
    pub TRACER: "Tracer" extends ACTOR => impact::declare_tracer;
}
