//! The steps that act on one machine's world.

use replab_arena::actor;
use replab_engine::tools::{Type, Value};
use replab_engine::{ActorId, ClassId, World};
use replab_scenario::to_value;
use serde_json::{Map, Value as Json};

use super::path;

/// Each function here returns why the step came to nothing, if it did.
type Done<T = ()> = Result<T, String>;

fn value(world: &World, ty: &Type, typed: &Json) -> Done<Value> {
    // An actor that this machine does not hold reads None here, like any reference to it.
    let resolve = |path: &str, base: ClassId| match path::actor(world, path).unwrap_or(None) {
        Some(id) if !world.is_a(id, base) => {
            Err(format!("{path} is no {}", world.classes()[base].name))
        }
        found => Ok(found),
    };
    to_value(ty, typed, world.classes(), &resolve)
        .map_err(|cause| format!("The value does not fit: {cause}."))
}

pub(super) fn held(world: &World, path: &str) -> Done<ActorId> {
    path::actor(world, path)?.ok_or_else(|| format!("{path} reads None on this machine."))
}

/// Looks up a call's actor, function and arguments.
pub(super) fn prepare_call(
    world: &World,
    actor: &str,
    function: &str,
    args: &[Json],
) -> Done<(ActorId, usize, Vec<Value>)> {
    let id = held(world, actor)?;
    let class = world.class_of(id);
    let slot = class.function(function).ok_or(format!("{actor} has no function {function}."))?;
    let function = &class.functions[slot];
    let params = function.params.iter().enumerate();
    let args = params.map(|(index, ty)| {
        args.get(index).map_or(Ok(function.omitted(index)), |arg| value(world, ty, arg))
    });
    Ok((id, slot, args.collect::<Done<_>>()?))
}

pub(super) fn set(world: &mut World, path: &str, to: &Json) -> Done {
    let place = path::follow(world, path)?;
    let (ty, _) =
        place.content(world).ok_or(format!("{path} leads through None on this machine."))?;
    let value = value(world, ty, to)?;
    place.assign(world, value);
    Ok(())
}

pub(super) fn spawn(world: &mut World, class: ClassId, given: &Map<String, Json>) -> Done {
    let table = &world.classes()[class];
    let mut settings = vec![actor::LOCATION.is(world.level.floor.scaled(0.5))];
    for (slot, typed) in given.iter().filter_map(|(key, typed)| Some((table.variable(key)?, typed)))
    {
        if let Some(name) =
            typed.as_str().filter(|n| slot == actor::NAME.slot && world.find(n).is_some())
        {
            return Err(format!("This machine already holds an actor called {name}."));
        }
        settings.push((slot, value(world, &table.variables[slot].ty, typed)?));
    }
    world.spawn(class, &settings);
    Ok(())
}
