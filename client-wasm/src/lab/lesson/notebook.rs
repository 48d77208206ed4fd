//! What the browser keeps of one lesson, from visit to visit.

use crate::browser::lasting_storage;

#[derive(Clone, Copy)]
pub enum Note {
    /// The index of the choice.
    Guess,
    Done,
    /// The learner's version of the scenario.
    Work,
    /// What has been typed into the Script tab and the Scenario tab, and not yet applied.
    TypedScript,
    TypedScenario,
}

/// Holds the lesson's number, or the checksum of its link.
#[derive(Clone)]
pub struct Notebook(pub String);

impl Notebook {
    pub fn read(&self, note: Note) -> Option<String> {
        lasting_storage()?.get_item(&self.key(note)).ok()?
    }

    /// Returns false if the browser has no room for it.
    pub fn write(&self, note: Note, text: Option<&str>) -> bool {
        lasting_storage().is_none_or(|storage| match text {
            Some(text) => storage.set_item(&self.key(note), text).is_ok(),
            None => storage.remove_item(&self.key(note)).is_ok(),
        })
    }

    fn key(&self, note: Note) -> String {
        let part = match note {
            Note::Guess => "guess",
            Note::Done => "done",
            Note::Work => "work",
            Note::TypedScript => "typed-script",
            Note::TypedScenario => "typed-scenario",
        };
        format!("replab.lessons.v1.{}.{part}", self.0)
    }
}
