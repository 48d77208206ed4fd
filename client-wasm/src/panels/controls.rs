//! The keys, always in view.

use leptos::prelude::*;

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

#[component]
pub fn ControlsCard() -> impl IntoView {
    let rows = CONTROLS.map(|(keys, does)| {
        let keys = keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view();
        view! { <div><dt>{does}</dt><dd>{keys}</dd></div> }
    });
    view! {
        <section class="card controls">
            <h2>"Controls"</h2>
            <dl>{rows}</dl>
        </section>
    }
}
