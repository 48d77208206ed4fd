//! A pawn's weapons on one machine, and how far its latest switch has got there.

use replab_arena::items::{inventory, weapon};
use replab_arena::pawn::switching;
use replab_arena::view::{Player, WeaponSlot};
use replab_arena::{PAWN, WEAPON};
use replab_engine::{ActorId, TICKS_PER_SECOND};

use crate::{Entry, Kind, Lab, Machine, as_typed};

const MEMORY_TICKS: u32 = 10 * TICKS_PER_SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Carried {
    pub class: String,
    /// None for an item that is no weapon.
    pub state: Option<String>,
    pub is_weapon: bool,
    pub is_pending: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponsInfo {
    /// The inventory, from its front.
    pub chain: Vec<Carried>,
    /// Each stage of a switch, with the tick at which the latest one reached it.
    pub stages: Vec<(&'static str, Option<u32>)>,
}

impl Lab {
    /// What a client's weapon bar shows.
    pub fn weapon_slots(&self, client: usize) -> Vec<WeaponSlot> {
        let player = self.run.world(Machine::Client(client)).and_then(Player::of);
        player.map(|player| player.weapons).unwrap_or_default()
    }

    /// None if the machine does not hold that client's pawn.
    pub fn weapons(&self, client: usize, on: Machine) -> Option<WeaponsInfo> {
        let on = self.run.home(on);
        let (world, name) = (self.run.world(on)?, self.run.name(Machine::Client(client)));
        let pawn = world.find(name).filter(|pawn| world.is_a(*pawn, PAWN))?;
        let carried = |id: ActorId| Carried {
            class: world.class_of(id).name.to_string(),
            state: world
                .is_a(id, WEAPON)
                .then(|| as_typed(&world.show_variable(id, weapon::STATE.slot))),
            is_weapon: world.get(pawn, switching::WEAPON) == Some(id),
            is_pending: world.get(pawn, switching::PENDING_WEAPON) == Some(id),
        };

        let items: Vec<_> = inventory::chain(world, pawn).map(|id| world.name(id)).collect();
        let is_pawn = |entry: &Entry| entry.actor.as_ref() == Some(name);
        let is_item =
            |entry: &Entry| entry.actor.as_ref().is_some_and(|actor| items.contains(actor));
        let recent = self.journal.entries(self.tick().saturating_sub(MEMORY_TICKS)..self.tick());
        let is_code =
            |entry: &&Entry| matches!(entry.kind, Kind::Call | Kind::Set) && !entry.replay;
        let mut ours: Vec<_> = recent
            .filter(|e| is_code(e) && e.on == *self.run.name(on) && (is_pawn(e) || is_item(e)))
            .collect();
        let start = ours.iter().rposition(|e| &*e.name == "PendingWeapon" && !e.value.is_null());
        ours.drain(..start.unwrap_or(ours.len()));

        let first = |test: &dyn Fn(&Entry) -> bool| ours.iter().find(|e| test(e)).map(|e| e.tick);
        let named = |stage: &'static str| (stage, first(&|entry| &*entry.name == stage));
        let raised = named("BringUp");
        let is_idle = |e: &Entry| e.value == "Idle" && raised.1.is_some_and(|tick| e.tick > tick);
        let stages = vec![
            named("PendingWeapon"),
            named("PutDown"),
            named("ChangedWeapon"),
            named("PlayWeaponSwitch"),
            named("DropDecoration"),
            named("SetDefaultDisplayProperties"),
            ("ChangedWeapon down the chain", first(&|e| &*e.name == "ChangedWeapon" && is_item(e))),
            named("RaiseUp"),
            raised,
            ("Idle", first(&is_idle)),
        ];
        Some(WeaponsInfo { chain: inventory::chain(world, pawn).map(carried).collect(), stages })
    }
}
