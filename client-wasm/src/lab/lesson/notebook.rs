//! What the browser keeps of one lesson, from visit to visit.

use web_sys::Storage;

use crate::dom::window;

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
        storage()?.get_item(&self.key(note)).ok()?
    }

    /// Returns false if the browser has no room for it.
    pub fn write(&self, note: Note, text: Option<&str>) -> bool {
        storage().is_none_or(|storage| match text {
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

/// A sandboxed frame has none.
fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
