//! Putting a lesson's question to the students, and then watching the answer.

use replab_lab::share;
use replab_room::{Order, PollReport, Question};
use replab_scenario::{LESSONS, Scenario};
use wasm_bindgen_futures::spawn_local;

use super::state::PresenterState;
use crate::browser::fetch_lesson;
use crate::dom::*;
use crate::panels::file_button;
use crate::panels::widgets::{button, hint, menu, primary_button, prose, row};
use crate::room::{question, tally};

pub fn lesson_select(presenter: PresenterState) -> View {
    let names = || (1..).zip(LESSONS).map(|(number, (_, title))| format!("{number}. {title}"));
    menu("Lesson…", Watch::new(move || names().collect()), move |chosen| {
        let Some(index) = names().position(|name| name == chosen) else { return };
        spawn_local(async move {
            let text = fetch_lesson(LESSONS[index].0)
                .await
                .ok_or("The lesson could not be fetched.".into());
            presenter
                .notice
                .set(text.and_then(|text| ask(presenter, &text, Some(index + 1))).err());
        });
    })
}

pub fn own_lesson_button(
    presenter: PresenterState,
    report: impl Fn(Result<(), String>) + Copy + 'static,
) -> View {
    file_button("A lesson’s file", move |text| ask(presenter, text, None), report)
}

fn ask(presenter: PresenterState, text: &str, number: Option<usize>) -> Result<(), String> {
    let scenario = Scenario::parse(text).map_err(|error| error.to_string())?;
    let lesson = scenario.lesson().ok_or("it has no [lesson] table")?;
    presenter.own_lesson.set(number.is_none().then(|| share::pack(text)));
    presenter.order(Order::Ask(Question {
        text: format!("{}\n\n{}", lesson.intro, lesson.question),
        choices: lesson.choices.iter().map(|choice| choice.text.clone()).collect(),
        answer: lesson.answer,
        lesson: number,
    }));
    Ok(())
}

/// It takes the panes' place while a question is open.
pub fn board(presenter: PresenterState) -> View {
    let poll = Watch::new(move || presenter.overview.read().poll.clone());
    let stage = Watch::new(move || poll.get().map(|poll| (poll.number, poll.outcome.is_some())));
    live(move || {
        stage.track();
        let Some(shown) = poll.get_untracked() else { return View::default() };
        let close = button("Back to the arena", move || presenter.order(Order::ClosePoll));
        let body = match shown.outcome.is_some() {
            false => voting(presenter, &shown, poll, close),
            true => revealed(presenter, &shown, close),
        };
        el("section.card.poll").named("The question").attr("tabindex", 0).child(body)
    })
}

fn voting(
    presenter: PresenterState,
    shown: &PollReport,
    poll: Watch<Option<PollReport>>,
    close: View,
) -> View {
    let turnout = move || {
        let students = presenter.overview.read().students.iter().filter(|s| !s.is_bot).count();
        let voters = poll.get().map_or(0, |poll| poll.voters);
        format!("{voters} of {} have voted.", students.max(voters))
    };
    let choices =
        shown.choices.iter().map(|choice| el("li").child(el("span").child(prose(choice))));
    let reveal = primary_button("Reveal", move || presenter.order(Order::Reveal));
    question(&shown.text).child(el("ol.choices").children(choices)).child(row(vec![
        hint("").role("status").live_text(turnout),
        reveal,
        close,
    ]))
}

fn revealed(presenter: PresenterState, poll: &PollReport, close: View) -> View {
    let Some(outcome) = &poll.outcome else { return View::default() };
    let stock = outcome.lesson.map(|number| format!("./?lesson={number}&stage=watch"));
    let own = presenter
        .own_lesson
        .get_untracked()
        .map(|packed| format!("./?lesson=own&stage=watch#{packed}"));
    // In a tab of its own the lesson has the whole projector, and the students play on here.
    let watch = stock.or(own).map(|address| {
        el("a.button.primary")
            .attr("href", address)
            .attr("target", "_blank")
            .text("Watch it happen")
    });
    let buttons = [hint(format!("{} voted.", poll.voters))].into_iter().chain(watch).chain([close]);
    question(&poll.text).child(tally(poll, outcome, None)).child(row(buttons.collect()))
}
