//! A lesson's page: its card, and the Lab beside it.

use replab_scenario::Scenario;

use super::card;
use super::state::{LessonState, Stage};
use crate::dom::*;
use crate::lab::page::layout;
use crate::lab::{LabState, share};
use crate::panels::masthead;

/// `number` is its place in the course, and `id` what its progress is kept under.
pub fn page(scenario: Scenario, number: Option<usize>, id: &str) -> View {
    let lab_state = LabState::new();
    let lesson_state = LessonState::new(lab_state, scenario, id);
    let title = lesson_state.scenario.title.as_deref().unwrap_or("A lesson");
    document().set_title(&format!("{title} · Replab"));

    // Nothing in the Lab may give the answer away, or be played with, before the prediction.
    let is_predicting = move || lesson_state.stage.get() == Stage::Predict;
    let lab = layout(lab_state, el("div.lab")).live_prop("inert", move || is_predicting().into());
    let main = el("main.lesson").live_class("predicting", is_predicting);
    let main = main.live_class("fixing", move || lesson_state.stage.get() == Stage::Fix);
    let main = main.children([card::card(lesson_state, title, number), lab]);
    group([masthead("Lessons", share::share_button(lab_state)), main])
}
