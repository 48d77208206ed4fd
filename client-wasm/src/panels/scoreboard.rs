//! Who is in the room, best first.

use std::cmp::Reverse;
use std::sync::Arc;

use leptos::prelude::*;
use replab_shared::view::{Scene, Shape};

use crate::render::seat_style;

#[derive(Clone, PartialEq, Eq, Hash)]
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

#[component]
pub fn Scoreboard(#[prop(into)] scores: Signal<Vec<Score>>) -> impl IntoView {
    let row = |Score { name, seat, own, score, deaths }| {
        view! {
            <tr aria-current=own.then_some("true") style=seat_style(seat)>
                <th scope="row">
                    <span class="token" class:square=seat % 2 == 1 aria-hidden="true">
                        {name.chars().next()}
                    </span>
                    {name.to_string()}

                </th>
                <td>{score}</td>
                <td>{deaths}</td>
            </tr>
        }
    };
    view! {
        <section class="card scoreboard" tabindex="0" aria-label="Scoreboard">
            <table>
                <thead>
                    <tr>
                        <th scope="col"><h2>"Players"</h2></th>
                        <th scope="col">"Score"</th>
                        <th scope="col">"Deaths"</th>
                    </tr>
                </thead>
                <tbody>{move || scores.get().into_iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
}
