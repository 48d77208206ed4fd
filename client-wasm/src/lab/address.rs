//! What the Lab opens with: the work that this tab had before a reload, the scenario in the
//! address's fragment, or the first screen.

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use replab_lab::share::{self, RELEASE};
use replab_lab::{FIRST_SCREEN, KEPT_TICKS};

use super::{LabState, lesson};
use crate::browser::{fragment, prefers_reduced_motion, session_storage};
use crate::dom::*;

/// The first screen opens this far in, with a story on its timeline and the next about to begin.
const OPENING_TICK: u32 = 220;
const STILL_TICK: u32 = 238;
/// Slow enough to read a packet's label.
const OPENING_SPEED: f64 = 0.25;
const SAVE_EVERY_MS: u32 = 5000;
/// In storage, work has these parts.
const PARTS: [&str; 3] = ["text", "tick", "unapplied"];

/// Opens what the address asks for, now and whenever it changes, and keeps the work from then on.
pub fn follow(state: LabState) {
    // The fragment, and the text that it gave.
    let source = StoredValue::new((fragment(), open(state, &fragment())));
    let save = move || source.with_value(|(fragment, original)| save(state, fragment, original));
    EventListener::new(&window(), "hashchange", move |_| {
        save();
        if lesson::leave_for_linked_lesson() {
            return;
        }
        source.set_value((fragment(), open(state, &fragment())));
    })
    .forget();
    EventListener::new(&window(), "pagehide", move |_| save()).forget();
    // A tab that crashes is never told that it is being hidden.
    Interval::new(SAVE_EVERY_MS, save).forget();
}

/// A link ends in a checksum of its scenario.
pub fn checksum(fragment: &str) -> &str {
    fragment.get(fragment.len().saturating_sub(24)..).unwrap_or_default()
}

/// Returns the scenario that the address gives, before any saved work is applied.
fn open(state: LabState, fragment: &str) -> String {
    let linked = (!fragment.is_empty()).then(|| open_link(state, fragment));
    if !matches!(linked, Some(Ok(_))) && state.text() == FIRST_SCREEN {
        state.reframe();
        // Whoever asks for reduced motion gets the story's best moment, standing still.
        let is_calm = prefers_reduced_motion();
        state.seek(if is_calm { STILL_TICK } else { OPENING_TICK });
        state.is_paused.set(is_calm);
        state.usual_speed.set(OPENING_SPEED);
    }
    let original = state.text();
    let [text, tick, unapplied] =
        PARTS.map(|part| session_storage()?.get_item(&key(fragment, part)).ok()?);
    if text.is_some_and(|text| state.set_text(&text).is_ok()) {
        state.seek(tick.and_then(|tick| tick.parse().ok()).unwrap_or(0).min(KEPT_TICKS));
    }
    state.unapplied.update(|typed| *typed = unapplied.or(typed.take()));
    state.undos.set(Vec::new());
    state.notice.set(linked.and_then(|outcome| outcome.unwrap_or_else(Some)));
    original
}

/// A link that opens may still give a warning to show.
fn open_link(state: LabState, fragment: &str) -> Result<Option<String>, String> {
    let shared = share::unpack(fragment).map_err(|error| error.to_string())?;
    if let Err(error) = state.set_text(&shared.text) {
        state.unapplied.set(Some(shared.text));
        return Err(format!(
            "This link’s scenario has a fault on {error}. It is in the Scenario tab."
        ));
    }
    Ok((shared.release != RELEASE).then(|| {
        format!(
            "This link was made with Replab {}, and this is {RELEASE}, so it may not replay exactly.",
            shared.release
        )
    }))
}

fn key(fragment: &str, part: &str) -> String {
    format!("replab.lab.{}.{part}", checksum(fragment))
}

fn save(state: LabState, fragment: &str, original: &str) {
    let Some(storage) = session_storage() else { return };
    let text = Some(state.text()).filter(|text| text != original);
    let tick = text.as_ref().map(|_| state.shown().to_string());
    for (part, value) in PARTS.into_iter().zip([text, tick, state.unapplied.get_untracked()]) {
        let key = key(fragment, part);
        if value
            .map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, &value))
            .is_err()
        {
            let advice = "The browser has no room to keep this over a reload. Save it from Share.";
            state.notice.set(Some(advice.into()));
        }
    }
}
