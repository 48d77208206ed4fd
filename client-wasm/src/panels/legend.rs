//! What the lines on a client's floor mean.

use crate::dom::*;

/// Each mark's class, its SVG path, and its meaning.
const MARKS: [(&str, &str, &str); 4] = [
    ("absent", "M10 2h12v12H10z", "Exists on the server only"),
    ("elsewhere", "M2 8h29", "Event runs on the server"),
    ("live", "M2 8h28M14 4l5 4l-5 4", "Event runs in this tab"),
    ("broken", "M2 8h6M24 8h6M13 5l6 6m0-6l-6 6", "Event reaches nobody"),
];

pub fn legend() -> View {
    let rows = MARKS.map(|(class, path, meaning)| {
        let mark = svg("svg").attr("class", class).attr("viewBox", "0 0 32 16").decorative();
        el("li").child(mark.child(svg("path").attr("d", path))).text(meaning)
    });
    el("section.card.legend").child(el("h2").text("On the floor")).child(el("ul").children(rows))
}
