//! A learner's progress in one lesson, in the browser's `localStorage`.

use crate::browser::local_storage;

#[derive(Clone, Copy)]
pub enum Item {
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
pub struct LessonStorage(pub String);

impl LessonStorage {
    pub fn read(&self, item: Item) -> Option<String> {
        local_storage()?.get_item(&self.key(item)).ok()?
    }

    /// Returns false if the browser has no room for it.
    pub fn write(&self, item: Item, text: Option<&str>) -> bool {
        local_storage().is_none_or(|storage| match text {
            Some(text) => storage.set_item(&self.key(item), text).is_ok(),
            None => storage.remove_item(&self.key(item)).is_ok(),
        })
    }

    fn key(&self, item: Item) -> String {
        let part = match item {
            Item::Guess => "guess",
            Item::Done => "done",
            Item::Work => "work",
            Item::TypedScript => "typed-script",
            Item::TypedScenario => "typed-scenario",
        };
        format!("replab.lessons.v1.{}.{part}", self.0)
    }
}
