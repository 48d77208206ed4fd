//! The presenter's question, as both the projector and the phones show it.

use replab_room::{Outcome, PollReport};

use crate::dom::*;
use crate::panels::widgets::prose;

/// The last paragraph is the question itself, and those before it set the scene.
pub fn question(text: &str) -> View {
    let (scene, question) = text.rsplit_once("\n\n").unwrap_or(("", text));
    let paragraphs = scene.split("\n\n").filter(|paragraph| !paragraph.is_empty());
    group(paragraphs.map(|paragraph| el("p").child(prose(paragraph))))
        .child(el("h2").child(prose(question)))
}

/// Each choice with its votes. `own` is the reader's vote.
pub fn tally(poll: &PollReport, outcome: &Outcome, own: Option<usize>) -> View {
    let line = |(index, (choice, votes)): (usize, (&String, &usize))| {
        let marks = [(index == outcome.answer, "✓ right"), (Some(index) == own, "your vote")];
        let marks: Vec<_> = marks.iter().filter(|(applies, _)| *applies).map(|m| m.1).collect();
        el("li")
            .class_if(index == outcome.answer, "right")
            .attr("style", format!("--share: {}%", votes * 100 / poll.voters.max(1)))
            .child(el("span").child(prose(choice)))
            .child(el("em").text(marks.join(" · ")))
            .child(el("b").text(format!("{votes} vote{}", if *votes == 1 { "" } else { "s" })))
    };
    let lines = poll.choices.iter().zip(&outcome.tally).enumerate().map(line);
    el("ol.choices.tally").named("Tally").children(lines)
}
