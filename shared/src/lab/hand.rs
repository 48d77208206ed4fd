//! Playing a client by hand. Whatever the hand does is recorded as steps, so it can be replayed.

use serde_json::{Value as Json, json};

use super::{Lab, MAX_TICKS, Machine};
use crate::engine::actor::LOCATION;
use crate::engine::{Vec2, World};
use crate::game::collision::{PAWN_RADIUS, touchable};
use crate::game::pawn::{emote, flashlight};
use crate::game::triggers::trigger;
use crate::game::{PAWN, TRIGGER};
use crate::scenario::source::quoted;
use crate::scenario::{Action, Step};
use crate::view::Anim;
use crate::{Command, TICKS_PER_SECOND};

const ERRAND_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// In centimetres. A little more than a pawn walks in a tick.
const NEAR_ENOUGH: i32 = 25;

/// What a player asks of one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hand {
    pub movement: [f32; 2],
    /// In degrees. None keeps the aim.
    pub aim: Option<f32>,
    pub fire: bool,
    pub commands: Vec<Command>,
    pub toggles_flashlight: bool,
    pub emote: Option<Anim>,
}

impl Lab {
    /// Records what a hand does to a client in the next tick. It overrules the scenario's own input.
    pub fn play(&mut self, client: usize, hand: &Hand) -> Result<(), String> {
        let steps = self.steps_for(client, hand);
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

    fn steps_for(&self, client: usize, hand: &Hand) -> Vec<(Action, Vec<(&'static str, String)>)> {
        let Some(seat) = self.run.seats.get(client) else { return Vec::new() };
        let (mut held, mut has_bot) = ((seat.movement, seat.aim, seat.fire), seat.bot.is_some());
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
            Some(hand.movement.map(|part| round(part, 100.0) + 0.0)).filter(|m| *m != held.0);
        let aim = hand.aim.map(|aim| round(aim, 1.0) + 0.0).filter(|aim| *aim != held.1);
        let fire = Some(hand.fire).filter(|fire| *fire != held.2);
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

        for (function, args) in self.calls_for(hand) {
            let mut fields = vec![("call", quoted(&format!("{}.{function}", seat.name)))];
            fields.extend((!args.is_empty()).then(|| ("args", json!(args).to_string())));
            steps.push((Action::Call { actor: seat.name.to_string(), function, args }, fields));
        }
        steps
    }

    /// The pawn's functions that the hand's keys stand for, with their arguments.
    fn calls_for(&self, hand: &Hand) -> Vec<(String, Vec<Json>)> {
        let command = |command: &Command| match command {
            Command::SwitchWeapon(group) => ("SwitchWeapon".to_owned(), vec![json!(group)]),
            named_as_its_function => (format!("{named_as_its_function:?}"), Vec::new()),
        };
        let mut calls: Vec<_> = hand.commands.iter().map(command).collect();
        calls.extend(hand.toggles_flashlight.then(|| (flashlight::TOGGLE.name.into(), Vec::new())));
        let anim = hand.emote.map(|anim| json!(format!("{anim:?}").to_lowercase()));
        calls.extend(anim.map(|anim| (emote::SERVER_EMOTE.name.into(), vec![anim])));
        calls
    }

    /// The steps of the tick that runs next.
    pub(super) fn steps_due(&self) -> impl Iterator<Item = &Step> {
        self.scenario().steps_at(self.tick())
    }
}

/// Walks a client onto a plate, in place of a hand.
#[derive(Clone, Copy, Debug)]
pub struct Errand {
    pub client: usize,
    plate: Vec2,
    /// From this far off, in centimetres, a pawn does not touch the plate.
    clearance: i32,
    /// It must get off the plate first, since only stepping on counts.
    has_left: bool,
    deadline: u32,
}

impl Errand {
    /// To the plate of that name, or else the nearest. None if there is no plate or no such pawn.
    pub fn to_plate(lab: &Lab, client: usize, name: &str) -> Option<Self> {
        let (world, here) = (&lab.run.server().world, Self::position(lab, client)?);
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
            deadline: lab.tick() + ERRAND_TICKS,
        })
    }

    fn position(lab: &Lab, client: usize) -> Option<Vec2> {
        let world: &World = lab.run.world(Machine::Client(client))?;
        world.player.filter(|pawn| world.is_a(*pawn, PAWN)).map(|pawn| world.get(pawn, LOCATION))
    }

    /// What to do in the next tick. None once it has arrived or given up.
    pub fn next(&mut self, lab: &Lab) -> Option<Hand> {
        let here = Self::position(lab, self.client).filter(|_| lab.tick() < self.deadline)?;
        self.has_left |= !here.is_within(self.clearance, self.plate);
        if self.has_left && here.is_within(NEAR_ENOUGH, self.plate) {
            return None;
        }
        let middle = lab.scenario().level.floor.scaled(0.5);
        let goal = if self.has_left { self.plate - here } else { middle - self.plate };
        let movement = Vec2::polar(goal.degrees(), 100).metres().map(|part| part as f32);
        Some(Hand { movement, aim: Some(goal.degrees()), ..Hand::default() })
    }
}
