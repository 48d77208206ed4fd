//! A lesson's page: its card, and the Lab beside it.

use replab_shared::Scenario;

use super::card;
use super::tutor::{Stage, Tutor};
use crate::dom::*;
use crate::lab::page::bench;
use crate::lab::{Desk, share};
use crate::panels::masthead;

/// `number` is its place in the course, and `id` what its progress is kept under.
pub fn page(scenario: Scenario, number: Option<usize>, id: &str) -> View {
    let desk = Desk::new();
    let tutor = Tutor::new(desk, scenario, id);
    let title = tutor.scenario.title().unwrap_or("A lesson");
    document().set_title(&format!("{title} · Replab"));

    // Nothing in the Lab may give the answer away, or be played with, before the prediction.
    let is_predicting = move || tutor.stage.get() == Stage::Predict;
    let lab = bench(desk, el("div.lab")).live_prop("inert", move || is_predicting().into());
    let main = el("main.lesson").live_class("predicting", is_predicting);
    let main = main.live_class("fixing", move || tutor.stage.get() == Stage::Fix);
    let main = main.children([card::card(tutor, title, number), lab]);
    group([masthead("Lessons", share::share_button(desk)), main])
}
