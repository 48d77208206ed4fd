//! `ScriptedTrigger`: runs a list of actions on the server.

use replab_engine::Route::Plain;
use replab_engine::tools::{MAX_LIST_ITEMS, Type, Value, same_name};
use replab_engine::{ActorId, ClassBuilder, Field, Presence, Text, World, ticks, variables};

use super::Cause;
use crate::{actor, events};

#[derive(Clone)]
pub(crate) enum Action {
    WaitForEvent(Text),
    WaitForTimer(f32),
    TriggerEvent(Text),
    Goto(u32),
}

variables! {
    after actor::VARIABLES;
    pub ACTIONS: Vec<Action> = "Actions";
    pub ACTION_NUM: u32 = "ActionNum";
    /// Works as a second Tag while an event is awaited.
    WAITING_FOR: Text = "WaitingFor";
    RESUME_TICK: u32 = "ResumeTick";
    INSTIGATOR: Option<ActorId> = "Instigator";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
    class.use_as_tag(WAITING_FOR);
    class.var(ACTIONS, Vec::new());
    class.var(ACTION_NUM, 0).untraced();
    class.var(WAITING_FOR, "".into()).untraced();
    class.var(RESUME_TICK, 0).untraced();
    class.var(INSTIGATOR, None).untraced();
    class.function(Plain, actor::POST_BEGIN_PLAY, |world, me, ()| begin(world, me, 0));
    class.function(Plain, actor::RESET, |world, me, ()| begin(world, me, 0));
    class.function(Plain, actor::TRIGGER, trigger);
    class.every_tick(tick);
}

fn action(world: &World, me: ActorId, index: u32) -> Option<Action> {
    let action = world.value(me, ACTIONS.slot).items().get(index as usize)?;
    Some(Action::from_value(action, world))
}

/// Makes an action the current one, and starts its wait if it has one.
fn begin(world: &mut World, me: ActorId, index: u32) {
    let (event, resume) = match action(world, me, index) {
        Some(Action::WaitForEvent(event)) => (event, u32::MAX),
        Some(Action::WaitForTimer(seconds)) => ("".into(), world.tick + ticks(seconds)),
        Some(_) => ("".into(), world.tick),
        None => ("".into(), u32::MAX),
    };
    world.set(me, ACTION_NUM, index);
    world.set(me, WAITING_FOR, event);
    world.set(me, RESUME_TICK, resume);
}

fn trigger(world: &mut World, me: ActorId, (_, instigator): Cause) {
    let awaited = world.get(me, WAITING_FOR);
    if awaited.is_empty() || events::firing(world).is_some_and(|event| !same_name(event, &awaited))
    {
        return world.skip(Some(me), "Trigger", |world| {
            format!("{} is not waiting for this event, so it is lost.", world.name(me))
        });
    }
    world.set(me, WAITING_FOR, "".into());
    world.set(me, INSTIGATOR, instigator);
    world.set(me, RESUME_TICK, world.tick);
    world.remember_cause(me);
}

/// Runs actions up to a wait, and each at most once, so a loop with no wait runs once a tick.
fn tick(world: &mut World, me: ActorId) {
    if world.tick < world.get(me, RESUME_TICK) {
        return;
    }
    let mut has_run = [false; MAX_LIST_ITEMS];
    while world.tick >= world.get(me, RESUME_TICK) {
        let index = world.get(me, ACTION_NUM);
        let Some(action) = action(world, me, index) else { return };
        if std::mem::replace(&mut has_run[index as usize], true) {
            return;
        }
        if let Action::TriggerEvent(event) = &action {
            let instigator = world.get(me, INSTIGATOR);
            world.because_of(me, |world| events::fire(world, event, Some(me), instigator));
        }
        begin(world, me, if let Action::Goto(next) = action { next } else { index + 1 });
    }
}

impl Field for Action {
    fn ty() -> Type {
        Type::Choice(
            [
                ("WaitForEvent".into(), Type::Text),
                ("WaitForTimer".into(), f32::ty()),
                ("TriggerEvent".into(), Type::Text),
                ("GotoAction".into(), Type::Int { min: 0, max: MAX_LIST_ITEMS as i64 }),
            ]
            .into(),
        )
    }

    fn into_value(self) -> Value {
        let (kind, content) = match self {
            Self::WaitForEvent(event) => (0, event.into_value()),
            Self::WaitForTimer(seconds) => (1, seconds.into_value()),
            Self::TriggerEvent(event) => (2, event.into_value()),
            Self::Goto(index) => (3, index.into_value()),
        };
        Value::List([Value::Int(kind), content].into())
    }

    fn from_value(value: &Value, world: &World) -> Self {
        let [kind, content] = value.items() else { return Self::WaitForTimer(0.0) };
        match kind.int() {
            0 => Self::WaitForEvent(Field::from_value(content, world)),
            1 => Self::WaitForTimer(Field::from_value(content, world)),
            2 => Self::TriggerEvent(Field::from_value(content, world)),
            _ => Self::Goto(Field::from_value(content, world)),
        }
    }
}
