//! Events: firing one calls `Trigger` on every actor with that Tag, on this machine and no other.

use std::collections::BTreeMap;

use super::{ActorId, Text, Value, World, actor};

/// A cascade of triggers or resets is abandoned at this depth, or after this many calls.
const MAX_CASCADE_DEPTH: u32 = 16;
const MAX_CASCADE_CALLS: u32 = 4096;

#[derive(Clone, Default)]
pub(super) struct Events {
    /// By tag in lower case, in level order.
    listeners: BTreeMap<String, Vec<ActorId>>,
    /// A placed actor with that tag that only the other side holds.
    elsewhere: BTreeMap<String, ActorId>,
    firing: Option<Text>,
    depth: u32,
    calls_in_cascade: u32,
    abandoned: bool,
    calls_ever: u64,
}

impl Events {
    pub fn listen(&mut self, id: ActorId, tag: &str) {
        if !tag.is_empty() {
            let listeners = self.listeners.entry(tag.to_lowercase()).or_default();
            listeners.insert(listeners.partition_point(|other| *other < id), id);
        }
    }

    pub fn stop_listening(&mut self, id: ActorId, tag: &str) {
        if let Some(listeners) = self.listeners.get_mut(&tag.to_lowercase())
            && let Ok(index) = listeners.binary_search(&id)
        {
            listeners.remove(index);
        }
    }

    pub fn listens_elsewhere(&mut self, id: ActorId, tag: &Value) {
        if let Value::Text(tag) = tag {
            self.elsewhere.entry(tag.to_lowercase()).or_insert(id);
        }
    }
}

impl World {
    pub fn fire_event(
        &mut self,
        event: &Text,
        other: Option<ActorId>,
        instigator: Option<ActorId>,
    ) {
        if event.is_empty() {
            return;
        }
        let listeners = self.listeners(event);
        self.explain_absent_listeners(event, other, listeners.is_empty());
        let outer = self.events.firing.replace(event.clone());
        self.cascade(event, listeners, |world, id| {
            world.call(id, actor::TRIGGER, (other, instigator));
        });
        self.events.firing = outer;
    }

    /// Calls `Reset` on every actor with that Tag.
    pub fn reset_tagged(&mut self, tag: &Text) {
        let mut tagged = self.listeners(tag);
        tagged.retain(|id| self.get(*id, actor::TAG).to_lowercase() == tag.to_lowercase());
        self.cascade(tag, tagged, |world, id| world.call(id, actor::RESET, ()));
    }

    /// The event whose `Trigger` calls are running, if they came from one.
    pub fn firing_event(&self) -> Option<&Text> {
        self.events.firing.as_ref()
    }

    /// How many actors events have triggered or reset so far.
    pub fn event_calls(&self) -> u64 {
        self.events.calls_ever
    }

    fn listeners(&self, tag: &str) -> Vec<ActorId> {
        let mut found = self.events.listeners.get(&tag.to_lowercase()).cloned().unwrap_or_default();
        found.dedup();
        found
    }

    fn cascade(&mut self, name: &str, targets: Vec<ActorId>, call: impl Fn(&mut Self, ActorId)) {
        if self.events.depth == 0 {
            (self.events.calls_in_cascade, self.events.abandoned) = (0, false);
        }
        self.events.depth += 1;
        for id in targets {
            if self.events.abandoned {
                break;
            }
            if self.events.depth > MAX_CASCADE_DEPTH {
                self.abandon(name, format!("reached depth {MAX_CASCADE_DEPTH}"));
            } else if self.events.calls_in_cascade == MAX_CASCADE_CALLS {
                self.abandon(name, format!("made {MAX_CASCADE_CALLS} calls"));
            } else {
                self.events.calls_in_cascade += 1;
                self.events.calls_ever += 1;
                call(self, id);
            }
        }
        self.events.depth -= 1;
    }

    fn abandon(&mut self, name: &str, limit: String) {
        self.events.abandoned = true;
        self.skip(None, name, |_| {
            format!("The cascade {limit}, so all of it was abandoned. Do the events form a loop?")
        });
    }

    fn explain_absent_listeners(&mut self, event: &str, source: Option<ActorId>, unheard: bool) {
        if !self.trace.is_on() {
            return;
        }
        if let Some(&id) = self.events.elsewhere.get(&event.to_lowercase()) {
            self.skip(Some(id), event, |world| {
                let name = world.name(id);
                let class = &world.classes()[world.level.actors[id.slot()].class].name;
                if world.is_server() {
                    format!(
                        "The event \"{event}\" cannot reach {name}: events stay on the machine \
                         that fires them, and an {class} exists on clients only. Put a \
                         NetworkTrigger in between."
                    )
                } else {
                    format!(
                        "The event \"{event}\" cannot reach {name}: events stay on the machine \
                         that fires them, and a {class} exists on the server only."
                    )
                }
            });
        } else if unheard {
            self.skip(source, event, |_| {
                format!("No actor on this machine has the Tag \"{event}\", so nothing hears it.")
            });
        }
    }
}
