//! The functions that every script can call, and the variables that are worked out when read.

use replab_arena::{PAWN, actor};
use replab_engine::tools::{TRACED_COST, Value, same_name};
use replab_engine::{ActorId, ClassId, TICKS_PER_SECOND, Vec2, World};

use super::convert::{finite, float, int, text, vector};
use super::{Frame, NONE, actors};
use crate::runtime::types::Ty;
use crate::runtime::types::Ty::{Bool, Float, Int, Name, String, Unknown, Vector, Void};

pub(crate) struct Native {
    pub name: &'static str,
    /// `Unknown` takes anything, and is not used.
    pub params: &'static [Ty],
    /// The others may be left out, and are then None.
    pub required: usize,
    pub returns: Ty,
    pub(super) cost: u32,
    pub(super) run: fn(&mut Invocation) -> Value,
}

pub(super) struct Invocation<'a, 'f> {
    pub frame: &'a mut Frame<'f>,
    /// The actor that it is called on.
    pub target: ActorId,
    pub args: Vec<Value>,
}

impl Invocation<'_, '_> {
    fn int(&self, index: usize) -> i32 {
        int(&self.args[index])
    }

    pub fn float(&self, index: usize) -> f32 {
        float(&self.args[index])
    }

    pub fn text(&self, index: usize) -> &str {
        text(&self.args[index])
    }

    pub fn vector(&self, index: usize) -> Vec2 {
        if let Value::Vector(vector) = self.args[index] { vector } else { Vec2::ZERO }
    }

    fn random(&mut self, below: f64) -> f64 {
        self.frame.world.rng.between(0.0, below)
    }

    fn letters(&self, skipped: i32, taken: i32) -> Value {
        let letters =
            self.text(0).chars().skip(skipped.max(0) as usize).take(taken.max(0) as usize);
        Value::Text(letters.collect::<std::string::String>().into())
    }

    fn length(&self) -> i32 {
        self.text(0).chars().count() as i32
    }
}

const ACTOR: Ty = Ty::Actor(ClassId::ACTOR);
const CLASS: Ty = Ty::Class(ClassId::ACTOR);

/// One that needs all of its arguments and changes nothing that is traced.
const fn pure(
    name: &'static str,
    params: &'static [Ty],
    returns: Ty,
    run: fn(&mut Invocation) -> Value,
) -> Native {
    Native { name, params, required: params.len(), returns, cost: 20, run }
}

const fn action(
    name: &'static str,
    params: &'static [Ty],
    required: usize,
    returns: Ty,
    run: fn(&mut Invocation) -> Value,
) -> Native {
    Native { name, params, required, returns, cost: TRACED_COST, run }
}

fn whole(number: i32) -> Value {
    Value::Int(number.into())
}

fn real(number: f32) -> Value {
    Value::Float(finite(number))
}

pub(crate) static NATIVES: &[Native] = &[
    action("Log", &[String, Unknown], 1, Void, actors::log),
    action("Warn", &[String], 1, Void, actors::log),
    action("SetTimer", &[Float, Bool, Name], 1, Void, actors::set_timer),
    action("ClearTimer", &[Name], 0, Void, actors::clear_timer),
    action("IsTimerActive", &[Name], 0, Bool, actors::is_timer_active),
    action(
        "Spawn",
        &[CLASS, ACTOR, Name, Vector, Unknown, Unknown, Unknown],
        1,
        ACTOR,
        actors::spawn,
    ),
    action("Destroy", &[], 0, Bool, actors::destroy),
    action("SetOwner", &[ACTOR], 1, Void, |call| actors::set(call, actor::OWNER.slot)),
    action("SetLocation", &[Vector], 1, Bool, |call| actors::set(call, actor::LOCATION.slot)),
    action("TriggerEvent", &[Name, ACTOR, ACTOR], 1, Void, actors::trigger_event),
    action("ForceNetRelevant", &[], 0, Void, |call| {
        call.frame.world.force_net_update(call.target);
        NONE
    }),
    // The checker gives `foreach` this, with the class and the Tag. No script can spell its name.
    action("all actors", &[CLASS, Name], 2, Void, actors::all),
    pure("IsA", &[Name], Bool, |call| {
        let world = &call.frame.world;
        let mut lineage = world.class_of(call.target).lineage.iter();
        Value::Bool(lineage.any(|class| same_name(&world.classes()[*class].name, call.text(0))))
    }),
    pure("IsLocallyControlled", &[], Bool, |call| {
        Value::Bool(call.frame.world.avatar == Some(call.target))
    }),
    pure("Rand", &[Int], Int, |call| whole(call.random(call.int(0).max(0).into()) as i32)),
    pure("FRand", &[], Float, |call| real(call.random(1.0) as f32)),
    pure("RandRange", &[Float, Float], Float, |call| {
        real(
            call.float(0) + call.random(f64::from(call.float(1)) - f64::from(call.float(0))) as f32,
        )
    }),
    pure("Min", &[Int, Int], Int, |call| whole(call.int(0).min(call.int(1)))),
    pure("Max", &[Int, Int], Int, |call| whole(call.int(0).max(call.int(1)))),
    pure("Clamp", &[Int, Int, Int], Int, |call| {
        whole(call.int(0).min(call.int(2)).max(call.int(1)))
    }),
    pure("FMin", &[Float, Float], Float, |call| real(call.float(0).min(call.float(1)))),
    pure("FMax", &[Float, Float], Float, |call| real(call.float(0).max(call.float(1)))),
    pure("FClamp", &[Float, Float, Float], Float, |call| {
        real(call.float(0).min(call.float(2)).max(call.float(1)))
    }),
    pure("Abs", &[Float], Float, |call| real(call.float(0).abs())),
    pure("Round", &[Float], Int, |call| whole(call.float(0).round() as i32)),
    pure("Sqrt", &[Float], Float, |call| real(call.float(0).sqrt())),
    pure("Sin", &[Float], Float, |call| real(libm::sincos(call.float(0).into()).0 as f32)),
    pure("Cos", &[Float], Float, |call| real(libm::sincos(call.float(0).into()).1 as f32)),
    pure("VSize", &[Vector], Float, |call| real(call.vector(0).length() as f32 / 100.0)),
    pure("Normal", &[Vector], Vector, |call| {
        let along = call.vector(0);
        Value::Vector(along.scaled(100.0 / along.length().max(1.0)))
    }),
    pure("vect", &[Float, Float, Float], Vector, |call| {
        Value::Vector(vector([call.float(0).into(), call.float(1).into()]))
    }),
    pure("Len", &[String], Int, |call| whole(call.length())),
    pure("Left", &[String, Int], String, |call| call.letters(0, call.int(1))),
    pure("Right", &[String, Int], String, |call| {
        call.letters(call.length().saturating_sub(call.int(1)), i32::MAX)
    }),
    Native {
        name: "Mid",
        params: &[String, Int, Int],
        required: 2,
        returns: String,
        cost: 20,
        run: |call| {
            call.letters(call.int(1), if call.args[2] == NONE { i32::MAX } else { call.int(2) })
        },
    },
    pure("InStr", &[String, String], Int, |call| {
        let before = call.text(0).split_once(call.text(1)).map(|(before, _)| before);
        whole(before.map_or(-1, |before| before.chars().count() as i32))
    }),
    // In the other case a letter may take more bytes.
    pure("Caps", &[String], String, |call| call.frame.limited(&call.text(0).to_uppercase())),
    pure("Locs", &[String], String, |call| call.frame.limited(&call.text(0).to_lowercase())),
];

pub(crate) struct Property {
    pub name: &'static str,
    pub ty: Ty,
    pub(super) get: fn(&World, ActorId) -> Value,
    pub set: Option<fn(&mut World, ActorId, &Value)>,
}

const fn read_only(name: &'static str, ty: Ty, get: fn(&World, ActorId) -> Value) -> Property {
    Property { name, ty, get, set: None }
}

fn seconds(world: &World, _: ActorId) -> Value {
    real(world.tick as f32 / TICKS_PER_SECOND as f32)
}

pub(crate) static PROPERTIES: &[Property] = &[
    read_only("Name", Name, |world, me| Value::Text(world.name(me))),
    read_only("Class", CLASS, |world, me| Value::Int(world.class_id(me).index() as i64)),
    read_only("TimeSeconds", Float, seconds),
    read_only("TimeDilation", Float, |_, _| real(1.0)),
    // An index into the checker's ENetMode.
    read_only("NetMode", Int, |world, _| whole(actors::net_mode(world))),
    read_only("bNetOwner", Bool, |world, me| Value::Bool(world.owns(me))),
    read_only("bNetInitial", Bool, |world, _| Value::Bool(world.context.is_first_update)),
    read_only("bDeleteMe", Bool, |_, _| Value::Bool(false)),
    read_only("Instigator", Ty::Actor(PAWN), |world, me| {
        Value::Actor(world.owner_chain(me).find(|id| world.is_a(*id, PAWN)))
    }),
    Property {
        name: "bForceNetUpdate",
        ty: Bool,
        get: |_, _| Value::Bool(false),
        set: Some(|world, me, value| {
            if *value == Value::Bool(true) {
                world.force_net_update(me);
            }
        }),
    },
    Property {
        name: "NetUpdateTime",
        ty: Float,
        get: seconds,
        set: Some(|world, me, _| world.force_net_update(me)),
    },
    // Every assignment marks an actor dirty, and PostNetReceive is always called.
    Property {
        name: "bNetDirty",
        ty: Bool,
        get: |_, _| Value::Bool(true),
        set: Some(|_, _, _| ()),
    },
    Property {
        name: "bNetNotify",
        ty: Bool,
        get: |_, _| Value::Bool(true),
        set: Some(|_, _, _| ()),
    },
];
