//! Actors, their classes, and the world that one machine holds. It knows no game and no packet.

pub(crate) mod actor;
mod actors;
mod bitset;
mod call;
mod chance;
mod class;
mod class_builder;
mod event;
mod handle;
mod inspect;
pub(crate) mod level;
mod life;
mod motion;
mod rules;
mod scripting;
mod slot_list;
pub(crate) mod trace;
mod value;
mod vector;
mod world;

pub(crate) use actors::{Actor, ActorId, MAX_ACTORS};
pub(crate) use bitset::BitSet;
pub(crate) use call::{Call, Effects, MAX_CALL_DEPTH, Outgoing};
pub(crate) use chance::{Chance, hash};
pub(crate) use class::{
    Class, ClassId, Classes, Condition, Function, Mask, Part, Presence, Route, Variable, slots,
};
pub(crate) use class_builder::ClassBuilder;
pub(crate) use handle::{Field, Func, Params, Var, enumeration, functions, variables};
pub(crate) use inspect::{nearest, plain_number, same_name};
pub(crate) use level::{Level, Placement};
pub(crate) use motion::{HISTORY_TICKS, Motion, Tracks};
pub use rules::Rules;
pub(crate) use scripting::TRACED_COST;
pub(crate) use slot_list::SlotList;
pub(crate) use value::{MAX_LIST_ITEMS, MAX_TEXT_BYTES, Text, Type, Value};
pub(crate) use vector::{Vec2, shortest_turn};
pub(crate) use world::{Change, NetMode, World};

/// How often every machine ticks.
pub const TICKS_PER_SECOND: u32 = 30;

/// A duration in seconds as whole ticks.
pub(crate) fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}
