//! Why a client is not in the game.

use replab_engine::Disconnect;
use replab_engine::tools::same_name;
use replab_scenario::Scenario;

use super::{Machine, Run};

/// How a client's connection ended.
#[derive(Clone)]
pub(super) enum Departure {
    ByStep,
    EndedByServer(Disconnect),
    FailedOnClient(Disconnect),
}

impl Run {
    /// Why a machine has no world, or lacks the pawn that `path` starts from, if the reason is that
    /// a client is not in the game.
    pub(super) fn absence(&self, scenario: &Scenario, on: Machine, path: &str) -> Option<String> {
        let root = path.split('.').next().unwrap_or_default();
        let index = match (on, self.world(on)) {
            (Machine::Client(index), None) => index,
            (_, Some(world)) if world.find(root).is_none() => {
                self.clients.iter().position(|slot| same_name(&slot.name, root))?
            }
            _ => return None,
        };
        let (slot, join) = (&self.clients[index], scenario.clients[index].join);
        let name = &slot.name;
        Some(match &slot.departure {
            Some((tick, Departure::ByStep)) => format!("{name} left at tick {tick}, by a step."),
            Some((tick, Departure::EndedByServer(why))) => {
                format!("The server disconnected {name} at tick {tick}. {why}")
            }
            Some((tick, Departure::FailedOnClient(why))) => {
                format!("{name}'s own end of the connection failed at tick {tick}. {why}")
            }
            None if self.tick() <= join => format!("{name} does not join until tick {join}."),
            None if self.world(Machine::Client(index)).is_none() => {
                format!("{name} started to join at tick {join}, and is still loading the level.")
            }
            None => return None,
        })
    }
}
