//! Playing a client by hand. Whatever the player does is recorded as steps, so it can be replayed.

use replab_arena::actor::LOCATION;
use replab_arena::collision::{PAWN_RADIUS, touchable};
use replab_arena::triggers::trigger;
use replab_arena::{PAWN, Press, TRIGGER};
use replab_engine::{TICKS_PER_SECOND, Vec2, World};
use replab_scenario::source::quoted;
use replab_scenario::{Action, Step};
use serde_json::{Value as Json, json};

use super::{Lab, MAX_TICKS, Machine};

const MAX_WALK_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// In centimetres. A little more than a pawn walks in a tick.
const NEAR_ENOUGH: i32 = 25;

/// What a player asks of one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerInput {
    pub movement: [f32; 2],
    /// In degrees. None keeps the aim.
    pub aim: Option<f32>,
    pub fire: bool,
    pub presses: Vec<Press>,
}

impl Lab {
    /// Records what a client's player does in the next tick. It overrules the scenario's own input.
    pub fn play(&mut self, client: usize, input: &PlayerInput) -> Result<(), String> {
        let steps = self.steps_for(client, input);
        if steps.is_empty() {
            return Ok(());
        }
        self.branch_here()?;
        for (action, fields) in steps {
            if self.draft.is_full() || self.tick() == MAX_TICKS {
                return Err("The scenario is full, so no more play can be recorded.".into());
            }
            self.draft.record(self.tick(), Step { on: Machine::Client(client), action }, &fields);
        }
        Ok(())
    }

    fn steps_for(
        &self,
        client: usize,
        input: &PlayerInput,
    ) -> Vec<(Action, Vec<(&'static str, String)>)> {
        let Some(slot) = self.run.clients.get(client) else { return Vec::new() };
        let (mut held, mut has_bot) = ((slot.movement, slot.aim, slot.fire), slot.bot.is_some());
        for step in self.steps_due().filter(|step| step.on == Machine::Client(client)) {
            match step.action {
                Action::Input { movement, aim, fire } => {
                    held =
                        (movement.unwrap_or(held.0), aim.unwrap_or(held.1), fire.unwrap_or(held.2));
                }
                Action::Bot(plays) => has_bot = plays,
                _ => {}
            }
        }
        let mut steps = Vec::new();
        steps.extend(has_bot.then(|| (Action::Bot(false), vec![("bot", "false".into())])));

        // Rounded, so that the text is short and reads back as exactly these numbers.
        let round = |number: f32, parts: f64| ((f64::from(number) * parts).round() / parts) as f32;
        let movement =
            Some(input.movement.map(|part| round(part, 100.0) + 0.0)).filter(|m| *m != held.0);
        let aim = input.aim.map(|aim| round(aim, 1.0) + 0.0).filter(|aim| *aim != held.1);
        let fire = Some(input.fire).filter(|fire| *fire != held.2);
        let changes = [
            movement.map(|[x, y]| format!("move = [{x}, {y}]")),
            aim.map(|aim| format!("aim = {aim}")),
            fire.map(|fire| format!("fire = {fire}")),
        ];
        let changes: Vec<_> = changes.into_iter().flatten().collect();
        if !changes.is_empty() {
            let table = format!("{{ {} }}", changes.join(", "));
            steps.push((Action::Input { movement, aim, fire }, vec![("input", table)]));
        }

        for press in &input.presses {
            let (function, args) = (press.name.to_owned(), self.arguments(press));
            let mut fields = vec![("call", quoted(&format!("{}.{function}", slot.name)))];
            fields.extend((!args.is_empty()).then(|| ("args", json!(args).to_string())));
            steps.push((Action::Call { actor: slot.name.to_string(), function, args }, fields));
        }
        steps
    }

    /// A press's arguments as a step has them.
    fn arguments(&self, press: &Press) -> Vec<Json> {
        let world = self.run.server().world();
        let params = &world.classes()[PAWN].functions[press.slot].params;
        params.iter().zip(&press.args).map(|(ty, arg)| world.show(ty, arg)).collect()
    }

    /// The steps of the tick that runs next.
    pub(super) fn steps_due(&self) -> impl Iterator<Item = &Step> {
        self.scenario().steps_at(self.tick())
    }
}

/// Walks a client onto a plate, in place of its player.
#[derive(Clone, Copy, Debug)]
pub struct WalkToPlate {
    pub client: usize,
    plate: Vec2,
    /// From this far off, in centimetres, a pawn does not touch the plate.
    clearance: i32,
    /// It must get off the plate first, since only stepping on counts.
    has_left: bool,
    deadline: u32,
}

impl WalkToPlate {
    /// To the plate of that name, or else the nearest. None if there is no plate or no such pawn.
    pub fn new(lab: &Lab, client: usize, name: &str) -> Option<Self> {
        let (world, here) = (&lab.run.server().world(), Self::position(lab, client)?);
        let plates = world.all(TRIGGER).iter().filter(|id| !world.get(**id, trigger::SHOOTABLE));
        let plate = *plates.min_by_key(|id| {
            (*world.name(**id) != *name, (world.get(**id, LOCATION) - here).length_squared())
        })?;
        let radius = (world.get(plate, touchable::RADIUS) * 100.0) as i32;
        Some(Self {
            client,
            plate: world.get(plate, LOCATION),
            clearance: radius.saturating_add(PAWN_RADIUS + NEAR_ENOUGH),
            has_left: false,
            deadline: lab.tick() + MAX_WALK_TICKS,
        })
    }

    fn position(lab: &Lab, client: usize) -> Option<Vec2> {
        let world: &World = lab.run.world(Machine::Client(client))?;
        world.avatar.filter(|pawn| world.is_a(*pawn, PAWN)).map(|pawn| world.get(pawn, LOCATION))
    }

    /// What to do in the next tick. None once it has arrived or given up.
    pub fn next(&mut self, lab: &Lab) -> Option<PlayerInput> {
        let here = Self::position(lab, self.client).filter(|_| lab.tick() < self.deadline)?;
        self.has_left |= !here.is_within(self.clearance, self.plate);
        if self.has_left && here.is_within(NEAR_ENOUGH, self.plate) {
            return None;
        }
        let middle = lab.scenario().level.floor.scaled(0.5);
        let goal = if self.has_left { self.plate - here } else { middle - self.plate };
        let movement = Vec2::polar(goal.degrees(), 100).metres().map(|part| part as f32);
        Some(PlayerInput { movement, aim: Some(goal.degrees()), ..PlayerInput::default() })
    }
}
