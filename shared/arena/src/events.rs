//! Events: firing one calls `Trigger` on every actor with that Tag, on this machine and no other.

use std::collections::BTreeMap;
use std::sync::Arc;

use replab_engine::tools::{Value, same_name};
use replab_engine::{ActorId, Text, World};

use crate::actor;

/// A cascade of triggers or resets is abandoned at this depth, or after this many calls.
const MAX_CASCADE_DEPTH: u32 = 16;
const MAX_CASCADE_CALLS: u32 = 4096;

/// The events that are running, one inside another.
#[derive(Clone, Default)]
struct Cascade {
    firing: Option<Text>,
    depth: u32,
    calls: u32,
    is_abandoned: bool,
    /// Counting all earlier cascades too.
    calls_ever: u64,
}

/// For each Tag in lower case: a placed actor that has it, and that only the other side holds.
#[derive(Clone, Default)]
struct Elsewhere(Arc<BTreeMap<String, ActorId>>);

pub fn fire(world: &mut World, event: &Text, other: Option<ActorId>, instigator: Option<ActorId>) {
    if event.is_empty() {
        return;
    }
    let listeners = world.tagged(event);
    explain_absent_listeners(world, event, other, listeners.is_empty());
    let outer = world.resource_mut::<Cascade>().firing.replace(event.clone());
    cascade(world, event, listeners, |world, id| {
        world.call(id, actor::TRIGGER, (other, instigator));
    });
    world.resource_mut::<Cascade>().firing = outer;
}

/// Calls `Reset` on every actor with that Tag.
pub(crate) fn reset_tagged(world: &mut World, tag: &Text) {
    let mut tagged = world.tagged(tag);
    tagged.retain(|id| same_name(&world.get(*id, actor::TAG), tag));
    cascade(world, tag, tagged, |world, id| world.call(id, actor::RESET, ()));
}

/// The event whose `Trigger` calls are running, if they came from one.
pub(crate) fn firing(world: &World) -> Option<&Text> {
    world.resource::<Cascade>()?.firing.as_ref()
}

/// How many actors events have triggered or reset so far.
pub fn calls_ever(world: &World) -> u64 {
    world.resource::<Cascade>().map_or(0, |cascade| cascade.calls_ever)
}

fn cascade(
    world: &mut World,
    name: &str,
    targets: Vec<ActorId>,
    call: impl Fn(&mut World, ActorId),
) {
    let cascade = world.resource_mut::<Cascade>();
    if cascade.depth == 0 {
        (cascade.calls, cascade.is_abandoned) = (0, false);
    }
    cascade.depth += 1;
    for id in targets {
        let cascade = world.resource_mut::<Cascade>();
        if cascade.is_abandoned {
            break;
        }
        if cascade.depth > MAX_CASCADE_DEPTH {
            abandon(world, name, format!("reached depth {MAX_CASCADE_DEPTH}"));
        } else if cascade.calls == MAX_CASCADE_CALLS {
            abandon(world, name, format!("made {MAX_CASCADE_CALLS} calls"));
        } else {
            cascade.calls += 1;
            cascade.calls_ever += 1;
            call(world, id);
        }
    }
    world.resource_mut::<Cascade>().depth -= 1;
}

fn abandon(world: &mut World, name: &str, limit: String) {
    world.resource_mut::<Cascade>().is_abandoned = true;
    world.skip(None, name, |_| {
        format!("The cascade {limit}, so all of it was abandoned. Do the events form a loop?")
    });
}

fn explain_absent_listeners(
    world: &mut World,
    event: &str,
    source: Option<ActorId>,
    unheard: bool,
) {
    if !world.trace.is_on() {
        return;
    }
    if let Some(id) = listener_elsewhere(world, event) {
        world.skip(Some(id), event, |world| {
            let name = world.name(id);
            let class = &world.classes()[world.level.actors()[id.slot()].class].name;
            if world.is_server() {
                format!(
                    "The event \"{event}\" cannot reach {name}: events stay on the machine that \
                     fires them, and an {class} exists on clients only. Put a NetworkTrigger in \
                     between."
                )
            } else {
                format!(
                    "The event \"{event}\" cannot reach {name}: events stay on the machine that \
                     fires them, and a {class} exists on the server only."
                )
            }
        });
    } else if unheard {
        world.skip(source, event, |_| {
            format!("No actor on this machine has the Tag \"{event}\", so nothing hears it.")
        });
    }
}

fn listener_elsewhere(world: &mut World, event: &str) -> Option<ActorId> {
    if world.resource::<Elsewhere>().is_none() {
        let mut by_tag = BTreeMap::new();
        for (index, placed) in world.level.actors().iter().enumerate() {
            if let Value::Text(tag) = &placed.values[actor::TAG.slot]
                && !world.can_hold(placed.class)
            {
                by_tag.entry(tag.to_lowercase()).or_insert(ActorId::placed(index));
            }
        }
        world.resource_mut::<Elsewhere>().0 = by_tag.into();
    }
    world.resource::<Elsewhere>()?.0.get(&event.to_lowercase()).copied()
}
