//! The task: what to do, its check, a hint and the solution.

use replab_shared::Task;
use replab_shared::lab::{Finding, TRIAL_SEEDS, Verdict};
use web_sys::HtmlElement;

use super::card::Sheet;
use super::tutor::{Stage, Tutor};
use crate::dom::*;
use crate::panels::widgets::{button, hint, paragraphs, prose};

/// The text that was checked, and how it did.
type Checked = Option<(String, Result<Verdict, String>)>;

pub fn sheet(tutor: Tutor) -> Sheet {
    let (desk, task) = (tutor.desk, tutor.lesson.task.as_ref().expect("the stage has a task"));
    let checked = RwSignal::new(Checked::None);
    // A verdict says nothing of a later version.
    let verdict = desk.glance(move |lab| {
        checked.get().filter(|(text, _)| text == lab.text()).map(|(_, verdict)| verdict)
    });
    let has_passed = move || matches!(&*verdict.read(), Some(Ok(verdict)) if verdict.passed());
    let goals =
        el("div.goals").role("status").child(live(move || goals(tutor, task, verdict.get())));
    let shown: HtmlElement = goals.cast();
    let replay = move || {
        desk.seek(0);
        desk.is_paused.set(false);
    };
    let check = move || {
        if has_passed() {
            return tutor.go(Stage::Recap);
        }
        desk.let_go();
        let outcome = desk.peek(|lab| Verdict::of(tutor.scenario, lab.scenario()));
        checked.set(Some((desk.text(), outcome)));
        tutor.is_done.update(|is_done| *is_done |= has_passed());
        bring_into_view(&shown);
        // Acting during a replay would remove what was done by hand.
        if !task.is_by_hand() {
            replay();
        }
    };
    let label = move || if has_passed() { "Go on" } else { "Check" }.into();
    Sheet {
        words: group([paragraphs(&task.text), goals, help(tutor, task)]),
        buttons: group([
            el("button.primary").live_text(label).on_click(check),
            button("Replay", replay),
            button("Start over", move || tutor.replace_work(&tutor.lesson.start)),
        ]),
    }
}

/// Once what has just changed has been written into it.
fn bring_into_view(element: &HtmlElement) {
    let element = element.clone();
    gloo_timers::callback::Timeout::new(0, move || {
        if let Some(words) = element.closest(".words").ok().flatten() {
            let top = |element: &web_sys::Element| element.get_bounding_client_rect().top();
            words.scroll_by_with_x_and_y(0.0, top(&element) - top(&words));
        }
    })
    .forget();
}

fn goals(tutor: Tutor, task: &Task, verdict: Option<Result<Verdict, String>>) -> View {
    let verdict = match verdict {
        Some(Ok(verdict)) => verdict,
        Some(Err(why)) => return el("p.fault").child(prose(&why)),
        None => {
            let goals = task.goals().map(|goal| el("li").child(prose(goal)));
            return group([el("h2").text("The goal"), el("ul").children(goals)]);
        }
    };
    let finding = |Finding { claim, fault }: &Finding| match fault {
        None => el("li.met").text("✓ ").child(prose(claim)),
        Some(fault) => {
            el("li.unmet").text("✗ ").child(prose(claim)).child(el("p").child(prose(fault)))
        }
    };
    let heading = match verdict.passed() {
        true => el("h2.right").text(format!("It works, in {TRIAL_SEEDS} runs of {TRIAL_SEEDS}")),
        false => el("h2").text("Not yet"),
    };
    let desk = tutor.desk;
    let typed = [desk.unapplied, desk.workbench.unapplied].map(|typed| typed.get_untracked());
    let remarks = [
        (
            typed.iter().flatten().any(|typed| !desk.text().contains(typed)),
            "What you typed is not running yet. Mend any error that the editor shows, press Apply, \
             and check again.",
        ),
        (
            verdict.left_out_changes,
            "The check keeps the lesson’s own players, links and events, so some of what you did \
             was left out.",
        ),
    ];
    let remarks = remarks.into_iter().filter(|(applies, _)| *applies && !verdict.passed());
    group([heading])
        .children(remarks.map(|(_, remark)| hint(remark)))
        .child(el("ul").children(verdict.findings.iter().map(finding)))
}

/// The solution is only offered inside the hint.
fn help(tutor: Tutor, task: &'static Task) -> View {
    let fold = |summary, content| {
        let fold = el("details");
        let opened: HtmlElement = fold.cast();
        let summary = el("summary").text(summary).on_click(move || bring_into_view(&opened));
        fold.children([summary, content])
    };
    let apply = button("Apply the solution", move || tutor.replace_work(&task.solved));
    let solution = fold("Show the solution", group([paragraphs(&task.solution), apply]));
    fold("Show a hint", group([paragraphs(&task.hint), solution]))
}
