//! Picks the few entries of a tick that a person would point at.

use replab_arena::pawn::{life, movement};
use replab_arena::{INVENTORY, PAWN};
use replab_engine::{ActorId, World};

use super::phrase::label;
use crate::journal::Journal;
use crate::{Entry, Kind, Machine, Run, Ticket};

const MOST_PER_MACHINE_AND_TICK: usize = 6;
const OFF: &str = " off";
const MOST_CAUSES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// A variable or a call is first put into a packet.
    Departure,
    Arrival,
    /// An emitter did something.
    Effect,
    /// Something came to nothing.
    Nothing,
    /// The trace has a sentence about it, such as a wrong prediction.
    Remark,
    Step,
    Join,
    Leave,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub entry: u64,
    pub tick: u32,
    pub on: Machine,
    pub topic: Topic,
    pub label: String,
    /// How much it matters beside others, from 0 to 4.
    pub weight: u32,
}

impl Mark {
    /// An effect, as what its machine does.
    pub(super) fn deed(&self) -> String {
        match self.label.strip_suffix(OFF) {
            Some(effect) => format!("stops the {effect}"),
            None => format!("shows {}", self.label),
        }
    }

    /// An effect, as the end of a sentence.
    pub(super) fn outcome(&self) -> String {
        format!(" and {}", self.deed())
    }

    pub(crate) fn of_last_tick(journal: &Journal, run: &Run) -> Vec<Self> {
        let tick = run.tick() - 1;
        let mut marks: Vec<Self> = Vec::new();
        for entry in journal.entries(tick..tick + 1).filter(|entry| !entry.replay) {
            let on = run.machine(&entry.on);
            let here = || marks.iter().filter(|mark| mark.on == on);
            if here().count() < MOST_PER_MACHINE_AND_TICK
                && let Some((topic, label, weight)) = notice(entry, on, journal, run)
                && !here().any(|mark| (mark.topic, &mark.label) == (topic, &label))
            {
                // An effect is told as part of what caused it.
                let entry = entry.cause.filter(|_| topic == Topic::Effect).unwrap_or(entry.id);
                marks.push(Self { entry, tick, on, topic, label, weight });
            }
        }
        marks
    }
}

fn notice(
    entry: &Entry,
    on: Machine,
    journal: &Journal,
    run: &Run,
) -> Option<(Topic, String, u32)> {
    let world = run.world(on);
    let actor = || world?.find(entry.actor.as_ref()?);
    let stress = |usual| if usual > 0 && stems_from_step(entry, journal, run) { 4 } else { usual };
    let weight = || stress(world.zip(actor()).map_or(0, |(world, id)| weight_of(world, id, entry)));
    // What a host sees weighs no more than the packet that tells the clients of it.
    let shown = |label| (Topic::Effect, label, if on == Machine::Server { stress(3) } else { 4 });
    Some(match (entry.kind, &*entry.name) {
        (Kind::Skip, _) => {
            let is_pawns = world.zip(actor()).is_some_and(|(world, id)| world.is_a(id, PAWN));
            (Topic::Nothing, "nothing".into(), stress(if is_pawns { 1 } else { 4 }))
        }
        (Kind::Join, name) => {
            (Topic::Join, format!("{name} joins"), if entry.tick > 60 { 4 } else { 1 })
        }
        (Kind::Leave, name) => (Topic::Leave, format!("{name} leaves"), 3),
        (Kind::Step, name) => (Topic::Step, name.into(), 4),
        (Kind::Log, _) => (Topic::Remark, "log".into(), 2),
        (Kind::Correct, _) => (Topic::Remark, "corrected".into(), 1),
        (Kind::Receive, _) if entry.why.is_some() => (Topic::Remark, "echo".into(), 4),
        (Kind::Carry, _) => {
            let transmissions = journal.transmissions(entry.tick..entry.tick + 1);
            let transmission =
                transmissions.into_iter().find(|transmission| transmission.carry == entry.id)?;
            let is_first = transmission.first_sent == transmission.sent && !transmission.is_opening;
            (is_first && transmission.ticket != Ticket::Close).then_some(())?;
            (Topic::Departure, label(entry), weight())
        }
        (Kind::Receive | Kind::Arrive, _) => {
            journal.delivery(entry, run).filter(|transmission| !transmission.is_opening)?;
            (Topic::Arrival, label(entry), weight())
        }
        (Kind::Show, effect) => {
            shown(effect.to_owned() + if entry.value == true { "" } else { OFF })
        }
        _ => return None,
    })
}

/// What somebody did on purpose matters more than what goes on anyway.
fn stems_from_step(entry: &Entry, journal: &Journal, run: &Run) -> bool {
    let earlier = |entry: &&Entry| match entry.kind {
        Kind::Carry => journal.origin(entry),
        _ => journal.entry(entry.cause.or_else(|| Some(journal.delivery(entry, run)?.carry))?),
    };
    std::iter::successors(Some(entry), earlier).take(MOST_CAUSES).any(|e| e.kind == Kind::Step)
}

/// The level's devices come first. A weapon's state changes all the time, and comes last.
fn weight_of(world: &World, actor: ActorId, entry: &Entry) -> u32 {
    match (entry.ticket, &*entry.name) {
        _ if world.is_a(actor, INVENTORY) => 0,
        (_, name) if [life::SHOW_SHOT.name, movement::KNOCKBACK.name].contains(&name) => 0,
        (Some(Ticket::Variable(_)), _) if !world.is_a(actor, PAWN) => 3,
        _ => 2,
    }
}
