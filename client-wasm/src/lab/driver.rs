//! Who plays a client, if not the scenario: the keyboard and mouse, or an errand to a plate.

use replab_shared::lab::{Errand, Hand, Machine};

use super::Desk;
use crate::dom::*;
use crate::input::{Action, Input};

#[derive(Default)]
pub struct Driver {
    input: Option<(usize, Input)>,
    errand: Option<Errand>,
    /// A client that was let go while it walked or fired, and is to be stopped.
    abandoned: Option<usize>,
    is_busy: bool,
}

impl Desk {
    /// The machine that a client plays at.
    pub(super) fn home(self, client: usize) -> Machine {
        self.peek(|lab| lab.run().home(Machine::Client(client)))
    }

    pub(super) fn is_played(self, machine: Machine) -> bool {
        self.playing.get().is_some_and(|client| self.player_at(machine) == Some(client))
    }

    /// Gives a client to the keyboard and mouse.
    pub fn play(self, client: usize) {
        let pane = self.screens.read_value().pane(self.home(client)).map(|p| p.element().clone());
        let Some(pane) = pane.filter(|_| self.playing.get_untracked() != Some(client)) else {
            return;
        };
        self.let_go();
        self.driver.write_value().input = Some((client, Input::new(&window(), &pane)));
        self.screens.write_value().come_closer();
        self.playing.set(Some(client));
        self.usual_speed.set(1.0);
        self.is_paused.set(false);
    }

    /// Gives it back to the scenario, and stops it.
    pub fn let_go(self) {
        let busy = self.playing.get_untracked().filter(|_| self.driver.read_value().is_busy);
        self.release();
        self.driver.write_value().abandoned = busy;
    }

    /// Lets go with no further step, as before a jump in time.
    pub(super) fn release(self) {
        self.driver.set_value(Driver::default());
        self.playing.set(None);
    }

    /// Presses a key on a client's behalf.
    pub(super) fn press(self, client: usize, action: Action) {
        self.play(client);
        self.driver.read_value().input.iter().for_each(|(_, input)| input.act(action));
    }

    /// The errand for the client being played, or else the first one.
    pub(super) fn errand(self) -> Option<Errand> {
        let first = || self.guests.read().iter().find(|guest| guest.is_playing).map(|g| g.index);
        let client = self.playing.get().or_else(first)?;
        self.peek(|lab| Errand::to_plate(lab, client, &self.picked.read()))
    }

    pub(super) fn step_on_plate(self) {
        let errand = untrack(|| self.errand());
        self.driver.write_value().errand = errand;
        self.is_paused.set(false);
    }

    /// What is done to which client in the next tick.
    pub(super) fn next_hand(self) -> Option<(usize, Hand)> {
        let mut driver = self.driver.write_value();
        if let Some(client) = driver.abandoned.take() {
            return Some((client, Hand::default()));
        }
        if let Some(mut errand) = driver.errand.take() {
            let hand = self.peek(|lab| errand.next(lab));
            driver.errand = hand.is_some().then_some(errand);
            return Some((errand.client, hand.unwrap_or_default()));
        }
        let (client, input) = driver.input.as_ref()?;
        let screens = self.screens.read_value();
        let aim = input.aim(|pointer| screens.way_to(self.home(*client), pointer));
        let (client, intent) = (*client, input.take(aim));
        let mut hand = Hand {
            movement: intent.movement.into(),
            aim: Some(aim.to_degrees()),
            fire: intent.fire,
            ..Hand::default()
        };
        for action in intent.actions {
            match action {
                Action::Command(command) => hand.commands.push(command),
                Action::Flashlight => hand.toggles_flashlight ^= true,
                Action::Emote(anim) => hand.emote = Some(anim),
            }
        }
        driver.is_busy = hand.fire || hand.movement != [0.0; 2];
        Some((client, hand))
    }
}
