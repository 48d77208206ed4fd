//! Prediction and reconciliation.
//!
//! The owner runs each input at once, with the server's own code, and remembers the outcome. Each
//! packet says what the outcome of some input really was. If that differs, the owner takes the
//! server's state and runs the later inputs again.

use std::collections::VecDeque;

use super::replica::Replica;
use crate::engine::actor::{AIM, LOCATION};
use crate::engine::trace::{Entry, Kind, Ticket};
use crate::engine::{ActorId, Effects, Field, Outgoing, Part, Value, Vec2, World, slots};
use crate::game::pawn::{self, movement};
use crate::wire::{BitWriter, Input, MAX_COMMANDS, MAX_INPUTS, Predicted, Snapshot, Up};

/// Commands past this many, which no hand can press, are ignored until there is room.
const MAX_QUEUED_COMMANDS: usize = 1024;

/// Everything that is predicted, after some input.
#[derive(Clone, Default)]
struct Outcome {
    location: Vec2,
    actors: Vec<Predicted>,
}

#[derive(Clone)]
struct Unanswered {
    input: Input,
    outcome: Outcome,
    effects: Vec<(ActorId, usize)>,
}

#[derive(Clone, Default)]
pub(super) struct Prediction {
    /// The number of the last input that the server has answered.
    answered: u32,
    /// What this client holds to be the outcome of that input.
    believed: Option<Outcome>,
    unanswered: VecDeque<Unanswered>,
    commands: VecDeque<Outgoing>,
    /// The actors whose predicted variables may differ from what was replicated.
    touched: Vec<ActorId>,
}

impl Prediction {
    pub fn unanswered(&self) -> u32 {
        self.unanswered.len() as u32
    }

    pub fn last_input(&self) -> u32 {
        self.answered + self.unanswered()
    }

    pub fn queue(&mut self, command: Outgoing) {
        if self.commands.len() < MAX_QUEUED_COMMANDS {
            self.commands.push_back(command);
        }
    }

    /// Numbers a new input and runs it. The pawn waits while the server is too far behind.
    pub fn play(&mut self, world: &mut World, pawn: ActorId, mut input: Input) {
        if self.unanswered.len() == MAX_INPUTS {
            return;
        }
        let ticket = Ticket::Input(self.last_input() + 1);
        let mut cause = None;
        for command in self.commands.drain(..self.commands.len().min(MAX_COMMANDS)) {
            command.trace_carry(ticket, None, world);
            cause = command.sent;
            input.commands.push(command.call);
        }
        world.effects = Some(Effects::default());
        let (outcome, effects) = self.run(world, pawn, &input, cause);
        world.effects = None;
        self.unanswered.push_back(Unanswered { input, outcome, effects });
    }

    fn run(
        &mut self,
        world: &mut World,
        pawn: ActorId,
        input: &Input,
        cause_of_commands: Option<u64>,
    ) -> (Outcome, Vec<(ActorId, usize)>) {
        let rules = world.rules;
        world.set(pawn, AIM, input.aim_degrees());
        for call in input.commands.iter().filter(|_| rules.predict_weapons) {
            world.because(cause_of_commands, |world| world.run(pawn, call.function, &call.args));
        }
        if rules.prediction {
            movement::step(world, pawn, input.walk);
        }
        if rules.predict_weapons {
            pawn::step_weapon(world, pawn, input.fire);
        }
        let actors: Vec<_> =
            pawn::predicted_actors(world, pawn).map(|id| Predicted::capture(world, id)).collect();
        self.touch(&actors);
        let reached = world.effects.as_mut().map(|effects| std::mem::take(&mut effects.reached));
        (Outcome { location: world.get(pawn, LOCATION), actors }, reached.unwrap_or_default())
    }

    fn touch(&mut self, actors: &[Predicted]) {
        for actor in actors {
            if !self.touched.contains(&actor.id) {
                self.touched.push(actor.id);
            }
        }
    }

    /// Every packet repeats all unanswered inputs, so a lost packet loses none.
    pub fn write(&self, writer: &mut BitWriter, world: &World) {
        let inputs = self.unanswered.iter().map(|unanswered| &unanswered.input);
        Up::write_inputs(writer, self.answered + 1, inputs, world);
    }

    pub fn reconcile(
        &mut self,
        world: &mut World,
        replica: &Replica,
        snapshot: &Snapshot,
        previous: Option<&Snapshot>,
    ) {
        let state = &snapshot.owner;
        let newly_answered = state.last_input.saturating_sub(self.answered);
        self.answered += newly_answered;
        if let Some(last) = self.unanswered.drain(..newly_answered as usize).next_back() {
            self.believed = Some(last.outcome);
        }
        trace_arrival(world, &state.actors, previous.map_or(&[], |p| &p.owner.actors));
        self.touch(&state.actors);

        // Half a state could name a weapon that is not here yet, so it waits for all of it.
        let is_complete = state.actors.iter().all(|actor| replica.knows(actor.id));
        let Some(pawn) = state.pawn().filter(|_| is_complete) else { return };
        let Some(motion) = snapshot.motion_of(pawn) else { return };
        let truth =
            Outcome { location: motion.at + state.unsampled_move, actors: state.actors.to_vec() };
        if self.unanswered.is_empty() {
            world.write(pawn, AIM.slot, motion.aim_degrees().into_value());
        }

        let rules = world.rules;
        let mistake = self.believed.as_ref().and_then(|believed| mistake(believed, &truth, world));
        let mut is_wrong = mistake.is_some() || self.believed.is_none();
        for id in self.touched.extract_if(.., |id| truth.actors.iter().all(|a| a.id != *id)) {
            replica.restore_replicated(world, id);
            // A later input may have put this weapon in the pawn's hand.
            is_wrong = true;
        }
        restore(world, pawn, &truth, |part| is_wrong || !rules.predicts(part));
        self.believed = Some(truth);

        let correction = mistake.filter(|_| world.trace.is_on()).and_then(|what| {
            let why =
                format!("The server's {what} after input {} was not as predicted.", self.answered);
            let entry = Entry::new(Kind::Correct, Some(world.name(pawn)), what.into());
            world.trace.record(Entry { why: Some(why), ..entry })
        });
        if is_wrong && rules.reconciliation {
            world.because(correction, |world| self.replay(world, pawn));
        }
    }

    fn replay(&mut self, world: &mut World, pawn: ActorId) {
        let mut inputs = std::mem::take(&mut self.unanswered);
        let already_played = inputs.iter().flat_map(|input| input.effects.clone()).collect();
        world.effects = Some(Effects { already_played, reached: Vec::new() });
        world.trace.replaying = true;
        for again in &mut inputs {
            let (outcome, reached) = self.run(world, pawn, &again.input, world.trace.cause);
            (again.outcome, again.effects) = (outcome, reached);
        }
        world.trace.replaying = false;
        // What this replay did not reach has still been played, and a later one may reach it.
        if let (Some(effects), Some(last)) = (world.effects.take(), inputs.back_mut()) {
            last.effects.extend(effects.already_played);
        }
        self.unanswered = inputs;
    }
}

/// Each predicted variable's slot, part and value.
fn variables<'a>(
    actor: &'a Predicted,
    world: &World,
) -> impl Iterator<Item = (usize, Part, &'a Value)> + use<'a> {
    let class = &world.classes()[actor.class];
    let parts = slots(class.predicted).filter_map(|s| Some((s, class.variables[s].predicted?)));
    let parts: smallvec::SmallVec<[_; 8]> = parts.collect();
    parts.into_iter().zip(&actor.values).map(|((slot, part), value)| (slot, part, value))
}

/// Names something that was predicted wrongly.
fn mistake(believed: &Outcome, truth: &Outcome, world: &World) -> Option<String> {
    if world.rules.prediction && believed.location != truth.location {
        return Some(LOCATION.name.into());
    }
    if !believed.actors.iter().map(|a| a.id).eq(truth.actors.iter().map(|a| a.id)) {
        return Some("Inventory".into());
    }
    believed.actors.iter().zip(&truth.actors).find_map(|(believed, truth)| {
        let pairs = variables(truth, world).zip(&believed.values);
        let mut wrong = pairs.filter(|((_, part, a), b)| a != b && world.rules.predicts(*part));
        let ((slot, ..), _) = wrong.next()?;
        Some(world.classes()[truth.class].variables[slot].name.to_string())
    })
}

fn restore(world: &mut World, pawn: ActorId, truth: &Outcome, wanted: impl Fn(Part) -> bool) {
    if wanted(Part::Movement) {
        world.write(pawn, LOCATION.slot, truth.location.into_value());
    }
    for actor in &truth.actors {
        for (slot, _, value) in variables(actor, world).filter(|(_, part, _)| wanted(*part)) {
            world.write(actor.id, slot, value.clone());
        }
    }
}

/// Traces the values in which the server's state differs from its last one.
fn trace_arrival(world: &mut World, now: &[Predicted], before: &[Predicted]) {
    if !world.trace.is_on() || std::ptr::eq(now, before) {
        return;
    }
    for actor in now {
        let before = before.iter().find(|before| before.id == actor.id);
        for (index, (slot, _, value)) in variables(actor, world).enumerate() {
            let variable = &world.classes()[actor.class].variables[slot];
            let old = before.and_then(|before| before.values.get(index));
            if !variable.untraced && value != old.unwrap_or(&variable.default) {
                let name = variable.name.clone();
                let entry = Entry::new(Kind::Receive, Some(world.name(actor.id)), name);
                world.trace.record(Entry { value: world.show(&variable.ty, value), ..entry });
            }
        }
    }
}
