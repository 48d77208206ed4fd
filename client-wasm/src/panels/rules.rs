//! The techniques that hide latency, each with a switch.

use replab_shared::lab::Rules;

use super::widgets::{checkbox, hint};
use crate::dom::*;

/// Delays to try them at. Each is a whole number of ticks.
pub const LAGS_MS: [u32; 6] = [0, 100, 200, 300, 500, 1000];

/// A switch that is not listed here goes by its key.
const WORDS: &[(&str, &str, &str)] = &[
    ("prediction", "Prediction", "Your pawn moves without waiting for the server."),
    ("reconciliation", "Reconciliation", "After a wrong guess, later inputs are replayed."),
    ("interpolation", "Interpolation", "Others are drawn a little late, and smoothly."),
    ("lag_compensation", "Lag compensation", "A shot is judged by what its shooter saw."),
    ("predict_weapons", "Weapon prediction", "You switch and fire without waiting."),
];

/// List items. `switch` gets a rule's key.
pub fn rule_switches(
    rules: Watch<Rules>,
    switch: impl Fn(&'static str, bool) + Copy + 'static,
) -> View {
    let rule = |key: &'static str| {
        let (_, name, meaning) =
            WORDS.iter().copied().find(|words| words.0 == key).unwrap_or((key, key, ""));
        let is_on =
            move || rules.get().switches().into_iter().any(|(of, is_on)| of == key && *is_on);
        rule_item(checkbox(name, is_on, move |is_on| switch(key, is_on)), meaning)
    };
    group(Rules::default().switches().map(|(key, _)| rule(key)))
}

pub fn rule_item(switch: View, meaning: &str) -> View {
    el("li").child(switch).child(hint(meaning))
}
