//! Who is in the room, best first.

use std::cmp::Reverse;
use std::sync::Arc;

use replab_arena::view::{Scene, Shape};

use super::widgets::{column_heading, row_heading, table};
use crate::dom::*;
use crate::render::seat_style;

#[derive(Clone, PartialEq)]
pub struct Score {
    name: Arc<str>,
    seat: u32,
    own: bool,
    score: i32,
    deaths: u32,
}

impl Score {
    pub fn ranking(scene: &Scene) -> Vec<Self> {
        let mut scores: Vec<Self> = (scene.things.iter())
            .filter_map(|thing| {
                let Shape::Pawn(pawn) = &thing.shape else { return None };
                let (name, seat, own) = (thing.name.clone(), pawn.seat, pawn.own);
                Some(Self { name, seat, own, score: pawn.score, deaths: pawn.deaths })
            })
            .collect();
        scores.sort_by_key(|row| (Reverse(row.score), row.deaths, row.seat));
        scores
    }
}

pub fn scoreboard(scores: Watch<Vec<Score>>) -> View {
    let row = |Score { name, seat, own, score, deaths }: &Score| {
        el("tr")
            .attr_if(*own, "aria-current", "true")
            .attr("style", seat_style(*seat))
            .child(row_heading().child(token(name, *seat)).text(name))
            .child(el("td").text(score.to_string()))
            .child(el("td").text(deaths.to_string()))
    };
    let headings = group([
        column_heading("").child(el("h2").text("Players")),
        column_heading("Score"),
        column_heading("Deaths"),
    ]);
    el("section.card.scoreboard").attr("tabindex", 0).named("Scoreboard").child(table(
        "table",
        headings,
        each(move || scores.get(), row),
    ))
}

/// A player's pawn in small, in the `--seat` colour.
pub fn token(name: &str, seat: u32) -> View {
    let initial: String = name.chars().take(1).collect();
    el("span.token").class_if(seat % 2 == 1, "square").decorative().text(initial)
}
