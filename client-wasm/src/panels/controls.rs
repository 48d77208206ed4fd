//! The keys, always in view.

use crate::dom::*;

const CONTROLS: [(&[&str], &str); 10] = [
    (&["W", "A", "S", "D"], "Move"),
    (&["Mouse"], "Aim"),
    (&["Click", "Space"], "Fire"),
    (&["1–5"], "Weapon"),
    (&["[", "]", "Wheel"], "Previous, next"),
    (&["B"], "Best weapon"),
    (&["T"], "Throw weapon"),
    (&["F"], "Flashlight"),
    (&["G"], "Grab a crate"),
    (&["E"], "Emote"),
];

pub fn controls_card() -> View {
    let rows = CONTROLS.map(|(keys, does)| {
        let keys = keys.iter().map(|key| el("kbd").text(key));
        el("div").child(el("dt").text(does)).child(el("dd").children(keys))
    });
    el("section.card.controls").child(el("h2").text("Controls")).child(el("dl").children(rows))
}
