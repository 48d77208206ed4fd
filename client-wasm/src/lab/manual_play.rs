//! Playing a client in place of the scenario: by keyboard and mouse, or by walking it to a plate.

use replab_arena::Press;
use replab_lab::{Machine, PlayerInput, WalkToPlate};

use super::LabState;
use crate::dom::*;
use crate::input::{Action, Input};

#[derive(Default)]
pub struct ManualPlay {
    input: Option<(usize, Input)>,
    plate_walk: Option<WalkToPlate>,
    /// A client that was still walking or firing when the user stopped playing it.
    to_stop: Option<usize>,
    is_busy: bool,
}

impl LabState {
    /// The machine that a client plays at.
    pub(super) fn home(self, client: usize) -> Machine {
        self.peek(|lab| lab.run().home(Machine::Client(client)))
    }

    pub(super) fn is_played(self, machine: Machine) -> bool {
        self.playing.get().is_some_and(|client| self.player_at(machine) == Some(client))
    }

    /// Gives a client to the keyboard and mouse.
    pub fn play(self, client: usize) {
        let pane = self.panes.read_value().pane(self.home(client)).map(|p| p.element().clone());
        let Some(pane) = pane.filter(|_| self.playing.get_untracked() != Some(client)) else {
            return;
        };
        self.stop_playing();
        self.manual_play.write_value().input = Some((client, Input::new(&window(), &pane)));
        self.panes.write_value().zoom_for_play();
        self.playing.set(Some(client));
        self.usual_speed.set(1.0);
        self.is_paused.set(false);
    }

    /// Gives the played client back to the scenario, and stops its pawn.
    pub fn stop_playing(self) {
        let busy = self.playing.get_untracked().filter(|_| self.manual_play.read_value().is_busy);
        self.release();
        self.manual_play.write_value().to_stop = busy;
    }

    /// Stops playing without recording a step, as is needed before a jump in time.
    pub(super) fn release(self) {
        self.manual_play.set_value(ManualPlay::default());
        self.playing.set(None);
    }

    /// Presses a key on a client's behalf.
    pub(super) fn press(self, client: usize, action: Action) {
        self.play(client);
        self.manual_play.read_value().input.iter().for_each(|(_, input)| input.act(action));
    }

    /// A walk to a plate for the client being played, or else for the first client.
    pub(super) fn plate_walk(self) -> Option<WalkToPlate> {
        let first = || self.clients.read().iter().find(|info| info.is_playing).map(|g| g.index);
        let client = self.playing.get().or_else(first)?;
        self.peek(|lab| WalkToPlate::new(lab, client, &self.picked.read()))
    }

    pub(super) fn step_on_plate(self) {
        let plate_walk = untrack(|| self.plate_walk());
        self.manual_play.write_value().plate_walk = plate_walk;
        self.is_paused.set(false);
    }

    /// A client, and its input for the next tick.
    pub(super) fn next_input(self) -> Option<(usize, PlayerInput)> {
        let mut manual_play = self.manual_play.write_value();
        if let Some(client) = manual_play.to_stop.take() {
            return Some((client, PlayerInput::default()));
        }
        if let Some(mut plate_walk) = manual_play.plate_walk.take() {
            let next = self.peek(|lab| plate_walk.next(lab));
            manual_play.plate_walk = next.is_some().then_some(plate_walk);
            return Some((plate_walk.client, next.unwrap_or_default()));
        }
        let (client, input) = manual_play.input.as_ref()?;
        let panes = self.panes.read_value();
        let aim = input.aim(|pointer| panes.way_to(self.home(*client), pointer));
        let (client, intent) = (*client, input.take(aim));
        let next = PlayerInput {
            movement: intent.movement.into(),
            aim: Some(aim.to_degrees()),
            fire: intent.fire,
            presses: intent.actions.into_iter().map(Press::from).collect(),
        };
        manual_play.is_busy = next.fire || next.movement != [0.0; 2];
        Some((client, next))
    }
}
