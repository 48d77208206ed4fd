//! What the lines on a client's floor mean.

use leptos::prelude::*;

/// Each mark's class, its SVG path, and its meaning.
const MARKS: [(&str, &str, &str); 4] = [
    ("absent", "M10 2h12v12H10z", "Exists on the server only"),
    ("elsewhere", "M2 8h29", "Event runs on the server"),
    ("live", "M2 8h28M14 4l5 4l-5 4", "Event runs in this tab"),
    ("broken", "M2 8h6M24 8h6M13 5l6 6m0-6l-6 6", "Event reaches nobody"),
];

#[component]
pub fn Legend() -> impl IntoView {
    let rows = MARKS.map(|(class, path, meaning)| {
        view! { <li><svg class=class viewBox="0 0 32 16" aria-hidden="true"><path d=path /></svg>{meaning}</li> }
    });
    view! {
        <section class="card legend">
            <h2>"On the floor"</h2>
            <ul>{rows}</ul>
        </section>
    }
}
