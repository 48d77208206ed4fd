//! Emotes: an event sent as a repnotify struct.
//!
//! Assigning the same contents again would send nothing, so the struct has a counter.

use replab_engine::Route::{Server, Simulated};
use replab_engine::tools::{Type, Value};
use replab_engine::{
    ActorId, ClassBuilder, Field, World, enumeration, functions, ticks, variables,
};
use serde::{Deserialize, Serialize};

use super::carrying;
use crate::PAWN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Anim {
    Wave,
    Dance,
    Bow,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct AnimOrNone(pub Option<Anim>);

enumeration!(AnimOrNone {
    AnimOrNone(None) => "None",
    AnimOrNone(Some(Anim::Wave)) => "wave",
    AnimOrNone(Some(Anim::Dance)) => "dance",
    AnimOrNone(Some(Anim::Bow)) => "bow",
});

const ANIM_SECONDS: f32 = 1.6;

#[derive(Default)]
pub struct Emote {
    anim: AnimOrNone,
    pawn: Option<ActorId>,
    count: u32,
}

variables! {
    after carrying::VARIABLES;
    pub EMOTE: Emote = "Emote";
    OLD_EMOTE_COUNT: u32 = "OldEmoteCount";
    ANIM: AnimOrNone = "Anim";
    ANIM_END_TICK: u32 = "AnimEndTick";
}

functions! {
    after carrying::FUNCTIONS;
    pub SERVER_EMOTE(AnimOrNone) = "ServerEmote";
    PLAY_ANIM(AnimOrNone) = "PlayAnim";
}

pub(super) fn declare(class: &mut ClassBuilder) {
    class.var(EMOTE, Emote::default()).replicated().repnotify();
    class.var(OLD_EMOTE_COUNT, 0);
    class.var(ANIM, AnimOrNone(None)).untraced();
    class.var(ANIM_END_TICK, 0).untraced();
    class.function(Server, SERVER_EMOTE, server_emote);
    class.function(Simulated, PLAY_ANIM, play_anim);
}

fn server_emote(world: &mut World, me: ActorId, anim: AnimOrNone) {
    let count = world.get(me, EMOTE).count.wrapping_add(1);
    world.set(me, EMOTE, Emote { anim, pawn: Some(me), count });
    // A listen server's host gets no ReplicatedEvent.
    if world.has_screen() {
        play_if_new(world, me);
    }
}

/// An opening value is an emote from before this client had the pawn, so it is only noted.
pub(super) fn play_if_new(world: &mut World, me: ActorId) {
    let emote = world.get(me, EMOTE);
    if world.context.is_first_update {
        return world.set(me, OLD_EMOTE_COUNT, emote.count);
    }
    if emote.count == world.get(me, OLD_EMOTE_COUNT) {
        return;
    }
    match super::cast(world, emote.pawn) {
        Some(pawn) => {
            world.set(me, OLD_EMOTE_COUNT, emote.count);
            world.call(pawn, PLAY_ANIM, emote.anim);
        }
        None => world.skip(Some(me), "PlayAnim", |_| {
            "The emote's Pawn reads None here, as this client holds no copy of it.".into()
        }),
    }
}

fn play_anim(world: &mut World, me: ActorId, anim: AnimOrNone) {
    world.set(me, ANIM, anim);
    world.set(me, ANIM_END_TICK, world.tick + ticks(ANIM_SECONDS));
}

pub(crate) fn playing(world: &World, me: ActorId) -> Option<Anim> {
    world.get(me, ANIM).0.filter(|_| world.tick < world.get(me, ANIM_END_TICK))
}

impl Field for Emote {
    fn ty() -> Type {
        let fields =
            [("Anim", AnimOrNone::ty()), ("Pawn", Type::Actor(PAWN)), ("Count", u32::ty())];
        Type::Struct(fields.map(|(name, ty)| (name.into(), ty)).into())
    }

    fn into_value(self) -> Value {
        Value::List(
            [self.anim.into_value(), self.pawn.into_value(), self.count.into_value()].into(),
        )
    }

    fn from_value(value: &Value, world: &World) -> Self {
        let [anim, pawn, count] = value.items() else { return Self::default() };
        Self {
            anim: Field::from_value(anim, world),
            pawn: Field::from_value(pawn, world),
            count: Field::from_value(count, world),
        }
    }
}
