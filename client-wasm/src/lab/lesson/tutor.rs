//! Leads through a lesson's stages, and sets the Lab up for each.
//!
//! Until the task, the Lab shows the lesson as it was written. From then on it shows the learner's
//! own version.

use replab_shared::lab::KEPT_TICKS;
use replab_shared::{Lesson, Scenario, Stop};

use super::notebook::{Note, Notebook};
use crate::browser;
use crate::dom::*;
use crate::lab::Desk;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Predict,
    Watch,
    Explain,
    Fix,
    Recap,
}

impl Stage {
    pub const ALL: [Self; 5] = [Self::Predict, Self::Watch, Self::Explain, Self::Fix, Self::Recap];

    pub fn name(self) -> &'static str {
        ["Predict", "Watch", "Explain", "Fix", "Recap"][self as usize]
    }

    /// The stage that this tab was at before a reload, or else the one that the link asks for.
    /// It is not kept in the address, so that a copied link starts at the question.
    fn asked_for() -> Self {
        let kept = window().history().and_then(|history| history.state()).ok();
        let name = kept.and_then(|state| state.as_string()).or_else(|| browser::query("stage"));
        let is_named =
            |stage: &Self| name.as_ref().is_some_and(|n| n.eq_ignore_ascii_case(stage.name()));
        Self::ALL.into_iter().find(is_named).unwrap_or(Self::Predict)
    }
}

/// A handle, to be copied into whatever needs it.
#[derive(Clone, Copy)]
pub struct Tutor {
    pub desk: Desk,
    /// As it was written. It lasts as long as the page.
    pub scenario: &'static Scenario,
    pub lesson: &'static Lesson,
    notebook: &'static Notebook,
    pub stage: RwSignal<Stage>,
    /// The index of the stop that the run is making for, or has come to.
    pub stop: RwSignal<usize>,
    pub guess: RwSignal<Option<usize>>,
    pub is_done: RwSignal<bool>,
    /// The learner's version, if it differs from the start.
    work: RwSignal<Option<String>>,
    /// What is done in the Lab counts as work. It does not while earlier work is put aside.
    is_working: StoredValue<bool>,
}

impl Tutor {
    pub fn new(desk: Desk, scenario: Scenario, id: &str) -> Self {
        let scenario: &Scenario = Box::leak(scenario.into());
        let notebook: &Notebook = Box::leak(Notebook(id.into()).into());
        let lesson = scenario.lesson().expect("only lessons are routed here");
        let guess = notebook.read(Note::Guess).and_then(|guess| guess.parse().ok());
        let tutor = Self {
            desk,
            scenario,
            lesson,
            notebook,
            stage: RwSignal::new(Stage::Predict),
            stop: RwSignal::new(0),
            guess: RwSignal::new(guess.filter(|guess| *guess < lesson.choices.len())),
            is_done: RwSignal::new(notebook.read(Note::Done).is_some()),
            work: RwSignal::new(notebook.read(Note::Work)),
            is_working: StoredValue::new(false),
        };
        desk.is_lesson.set_value(true);
        desk.workbench.unapplied.set(notebook.read(Note::TypedScript));
        desk.unapplied.set(notebook.read(Note::TypedScenario));
        let asked = Stage::asked_for();
        tutor.go(if tutor.has(asked) { asked } else { Stage::Predict });
        tutor.take_notes();
        tutor
    }

    fn take_notes(self) {
        let Self { desk, work, .. } = self;
        let text = desk.glance(|lab| lab.text().to_owned());
        effect(move || {
            let text = Some(text.get()).filter(|text| *text != self.lesson.start);
            if self.is_working.get_value() && text != work.get_untracked() {
                work.set(text);
            }
        });
        self.note(Note::Work, Box::new(move || work.get()));
        self.note(Note::Guess, Box::new(move || self.guess.get().map(|guess| guess.to_string())));
        self.note(Note::Done, Box::new(move || self.is_done.get().then(|| "true".into())));
        self.note(Note::TypedScript, Box::new(move || desk.workbench.unapplied.get()));
        self.note(Note::TypedScenario, Box::new(move || desk.unapplied.get()));
    }

    fn note(self, note: Note, text: Box<dyn Fn() -> Option<String>>) {
        effect(move || {
            if !self.notebook.write(note, text().as_deref()) {
                let advice = "The browser has no room to keep your work. Save it from Share.";
                self.desk.notice.set(Some(advice.into()));
            }
        });
    }

    pub fn has(self, stage: Stage) -> bool {
        stage != Stage::Fix || self.lesson.task.is_some()
    }

    pub fn go(self, stage: Stage) {
        let (desk, previous) = (self.desk, self.stage.get_untracked());
        desk.stop_at.set_value(None);
        desk.let_go();
        // A wire that cannot work is drawn crossed out, which would answer a question.
        desk.screens.write_value().hides_wiring = stage == Stage::Predict;
        match stage {
            Stage::Predict => self.load_start(),
            Stage::Watch => self.watch(0),
            Stage::Explain if previous == Stage::Watch => self.skip_to_last_stop(),
            Stage::Explain => self.show_last_stop(),
            _ if previous >= Stage::Explain && self.is_working.get_value() => {}
            _ => match self.work.get_untracked() {
                Some(work) => self.resume(&work),
                None => self.show_last_stop(),
            },
        }
        if let Some(task) = self.lesson.task.as_ref().filter(|_| stage == Stage::Fix) {
            desk.tab.set(task.tab);
            desk.usual_speed.set(1.0);
            desk.stop_at.set_value((!task.is_by_hand()).then(|| self.scenario.ticks() - 1));
            if task.tab == "Edit" {
                desk.picked.set(String::new());
            }
        }
        if stage == Stage::Recap && self.lesson.task.is_none() {
            self.is_done.set(true);
        }
        self.stage.set(stage);
        _ = window().history().and_then(|history| history.replace_state(&stage.name().into(), ""));
    }

    fn load_start(self) {
        self.is_working.set_value(self.work.read_untracked().is_none());
        self.load(&self.lesson.start);
    }

    /// Shows a scenario as its players arrive, and leaves what has been typed alone.
    fn load(self, text: &str) {
        let desk = self.desk;
        let typed = desk.unapplied.get_untracked();
        desk.tab.set("Compare");
        desk.picked.set(String::new());
        desk.pause();
        if let Err(error) = desk.set_text(text) {
            self.load(&self.lesson.start);
            desk.unapplied.set(Some(text.into()));
            let fault = format!("Your work has a fault on {error}. It is in the Scenario tab.");
            return desk.notice.set(Some(fault));
        }
        desk.unapplied.set(typed);
        desk.undos.set(Vec::new());
        desk.act(|lab| {
            lab.settle();
            Ok(())
        });
    }

    /// It goes on after the last recorded step, since acting any earlier would remove that.
    fn resume(self, work: &str) {
        self.is_working.set_value(true);
        self.load(work);
        self.desk.seek(self.desk.peek(|lab| lab.scenario().ticks() - 1).min(KEPT_TICKS));
    }

    fn show_last_stop(self) {
        self.load_start();
        self.skip_to_last_stop();
    }

    fn skip_to_last_stop(self) {
        self.point_at(self.lesson.stops.len() - 1);
        self.skip();
    }

    pub fn current_stop(self) -> &'static Stop {
        &self.lesson.stops[self.stop.get()]
    }

    fn point_at(self, index: usize) {
        self.stop.set(index);
        self.desk.picked.set(self.lesson.stops[index].actor.clone());
    }

    /// Runs from the stop before this one, or from the start, and pauses at this one.
    pub fn watch(self, index: usize) {
        let (desk, stop) = (self.desk, &self.lesson.stops[index]);
        match index.checked_sub(1) {
            Some(before) => desk.seek(self.lesson.stops[before].tick),
            None => self.load_start(),
        }
        self.point_at(index);
        desk.usual_speed.set(stop.speed);
        desk.stop_at.set_value(Some(stop.tick));
        desk.is_paused.set(false);
        if desk.shown() >= stop.tick || browser::prefers_reduced_motion() {
            self.skip();
        }
    }

    /// Jumps to the stop that the run is making for.
    pub fn skip(self) {
        self.desk.seek(untrack(|| self.current_stop()).tick);
        self.desk.pause();
    }

    /// Runs another version from its start. Undo in the Scenario tab brings back the last.
    pub fn replace_work(self, text: &str) {
        _ = self.desk.set_text(text);
        self.desk.workbench.unapplied.set(None);
        self.desk.is_paused.set(false);
    }
}
