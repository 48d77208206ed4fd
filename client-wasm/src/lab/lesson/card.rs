//! The words beside the Lab, stage by stage.

use replab_shared::LESSONS;
use replab_shared::lab::Machine;
use web_sys::HtmlElement;

use super::tutor::{Stage, Tutor};
use super::{fix, route};
use crate::dom::*;
use crate::lab::Desk;
use crate::panels::compared_cell;
use crate::panels::widgets::{button, column_heading, hint, paragraphs, primary_button, prose};

/// One stage's part of the card.
pub struct Sheet {
    pub words: View,
    pub buttons: View,
}

pub fn card(tutor: Tutor, title: &str, number: Option<usize>) -> View {
    let place = number.map(|number| hint(format!("Lesson {number} of {}", LESSONS.len())));
    let stages = Stage::ALL.into_iter().filter(|stage| tutor.has(*stage));
    // Whatever was pressed is gone after a change of stage, so the focus moves to the new words.
    let holder = el("div.stage").role("group").attr("tabindex", -1);
    let focused: HtmlElement = holder.cast();
    let sheet = move || {
        let stage = tutor.stage.get();
        let Sheet { words, buttons } = untrack(|| match stage {
            Stage::Predict => predict(tutor),
            Stage::Watch => watch(tutor),
            Stage::Explain => explain(tutor),
            Stage::Fix => fix::sheet(tutor),
            Stage::Recap => recap(tutor, number),
        });
        _ = focused.focus();
        let words = el("div.words").attr("tabindex", 0).child(words);
        group([words, el("div.row.buttons").child(buttons)])
    };
    el("section.card.tutor").named("Lesson").children([
        el("header").children(place).child(el("h1").text(title)),
        el("nav").named("Stages").children(stages.map(|stage| stage_button(tutor, stage))),
        holder.live_attr("aria-label", move || tutor.stage.get().name().into()).child(live(sheet)),
    ])
}

fn stage_button(tutor: Tutor, stage: Stage) -> View {
    let is_locked = move || {
        stage != Stage::Predict
            && tutor.stage.get() == Stage::Predict
            && tutor.guess.get().is_none()
    };
    let current = move || if tutor.stage.get() == stage { "step" } else { "false" }.into();
    button(stage.name(), move || tutor.go(stage))
        .live_attr("aria-current", current)
        .live_prop("disabled", move || is_locked().into())
}

fn question(tutor: Tutor) -> View {
    el("h2").child(prose(&tutor.lesson.question))
}

fn predict(tutor: Tutor) -> Sheet {
    let choices = tutor.lesson.choices.iter().enumerate().map(|(index, choice)| {
        el("button").child(prose(&choice.text)).on_click(move || {
            tutor.guess.set(Some(index));
            tutor.go(Stage::Watch);
        })
    });
    let choices = el("div.guesses").children(choices);
    let words = group([paragraphs(&tutor.lesson.intro), question(tutor), choices]);
    Sheet { words, buttons: View::default() }
}

fn watch(tutor: Tutor) -> Sheet {
    let (desk, count) = (tutor.desk, tutor.lesson.stops.len());
    let has_arrived = desk.watch(move |_| desk.shown() >= tutor.current_stop().tick);
    let commentary = move || {
        let stop = tutor.current_stop();
        let heading = el("h2").text(match (has_arrived.get(), count) {
            (false, _) => "Watch the machines. The run will stop by itself.".into(),
            (true, 1) => "Look".into(),
            (true, _) => format!("Look: moment {} of {count}", tutor.stop.get() + 1),
        });
        group([heading]).children(has_arrived.get().then(|| paragraphs(&stop.say)))
    };
    let value = move || tutor.current_stop().value.as_ref().map(|path| value_table(desk, path));
    let pointer = move || value().unwrap_or_default();
    // It is one button throughout, so that it keeps the focus.
    let label = move || if has_arrived.get() { "Go on" } else { "Skip to the moment" }.into();
    let go_on = move || match tutor.stop.get() + 1 {
        _ if !has_arrived.get() => tutor.skip(),
        next if next < count => tutor.watch(next),
        _ => tutor.go(Stage::Explain),
    };
    Sheet {
        words: group([el("div").role("status").child(live(commentary)), live(pointer)]),
        buttons: group([
            el("button.primary").live_text(label).on_click(go_on),
            button("Watch again", move || tutor.watch(tutor.stop.get())),
        ]),
    }
}

/// One value on every machine.
fn value_table(desk: Desk, path: &'static str) -> View {
    let machines = desk.machines();
    let heading = |machine: &Machine| {
        column_heading(&desk.title(*machine)).attr("style", desk.style(*machine))
    };
    let headings = el("tr").children(machines.iter().map(heading));
    let cells =
        desk.watch(move |lab| Vec::from_iter(machines.iter().map(|on| lab.cell(*on, path))));
    let cells = live(move || group(cells.read().iter().map(compared_cell)));
    el("table.compare").children([
        el("caption").child(el("code").text(path)),
        el("thead").child(headings),
        el("tbody").child(el("tr").child(cells)),
    ])
}

fn explain(tutor: Tutor) -> Sheet {
    let lesson = tutor.lesson;
    let choice = |class, lead, index: usize| {
        el(class).child(el("b").text(lead)).child(prose(&lesson.choices[index].text))
    };
    let outcome = match tutor.guess.get() {
        Some(guess) if guess == lesson.answer => choice("p.right", "✓ You were right: ", guess),
        guess => group(guess.map(|guess| choice("p", "You said: ", guess))).child(choice(
            "p.right",
            "The answer: ",
            lesson.answer,
        )),
    };
    let (label, next) = if tutor.has(Stage::Fix) {
        ("Fix it yourself", Stage::Fix)
    } else {
        ("Go on", Stage::Recap)
    };
    Sheet {
        words: group([question(tutor), outcome, paragraphs(&lesson.explanation)]),
        buttons: primary_button(label, move || tutor.go(next)),
    }
}

fn recap(tutor: Tutor, number: Option<usize>) -> Sheet {
    let state = if tutor.is_done.get() { "✓ Lesson done" } else { "The task is still open" };
    let names = tutor
        .lesson
        .elsewhere
        .iter()
        .map(|(engine, name)| group([el("dt").text(engine), el("dd").child(paragraphs(name))]));
    let elsewhere = (!tutor.lesson.elsewhere.is_empty())
        .then(|| group([el("h2").text("In other engines"), el("dl").children(names)]));
    let next = number.filter(|number| *number < LESSONS.len()).map(|number| {
        el("a.button.primary").attr("href", route::link(number + 1)).text("Next lesson")
    });
    Sheet {
        words: group([el("p").class_if(tutor.is_done.get(), "right").text(state)])
            .children(elsewhere),
        buttons: group(next).child(el("a.button").attr("href", route::LIST).text("All lessons")),
    }
}
