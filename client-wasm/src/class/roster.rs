//! Who is in the class, and how far each is from the server.

use replab_shared::room::{LinkReport, Student, StudentId};

use super::podium::Podium;
use crate::dom::*;
use crate::panels::widgets::{column_heading, hint, row_heading, table};
use crate::render::seat_style;

pub fn card(podium: Podium) -> View {
    let ids = move || podium.overview.read().students.iter().map(|student| student.id).collect();
    let heading = |name, unit| column_heading(name).child(el("small").text(unit));
    let headings = group([
        column_heading("").child(el("h2").text("Students")),
        heading("Real ", "round trip"),
        heading("Simulated ", "one way"),
    ]);
    let advice = move || match podium.overview.read().students.len() {
        0 => "Nobody has joined yet. Add a bot to try things by yourself.".into(),
        _ if podium.watching.get().student.is_none() => "Pick one to see their world.".into(),
        _ => String::new(),
    };
    el("section.card.roster")
        .named("Roster")
        .attr("tabindex", 0)
        .child(table("table", headings, each(ids, move |id| line(podium, *id))))
        .child(hint("").live_text(advice))
}

fn line(podium: Podium, id: StudentId) -> View {
    let student = Watch::new(move || podium.student(id));
    let of = move |part: fn(Podium, Student) -> String| {
        move || student.get().map(|student| part(podium, student)).unwrap_or_default()
    };
    let is_watched = move || podium.watching.get().student == Some(id);
    let name = el("button")
        .live_attr("aria-pressed", move || is_watched().to_string())
        .live_text(of(|podium, student| podium.shown_name(&student.name, student.seat)))
        .on_click(move || podium.watch_student((!is_watched()).then_some(id)));
    el("tr")
        .live_attr("style", of(|_, student| seat_style(student.seat)))
        .child(row_heading().child(name))
        .child(el("td").live_text(of(|_, student| real_delay(&student))))
        .child(el("td").live_text(of(|_, student| simulated_delay(student.link))))
}

fn real_delay(student: &Student) -> String {
    match student.link.round_trip_ms {
        _ if student.is_bot => "bot".into(),
        _ if student.is_away => "away".into(),
        Some(ms) => format!("{ms} ms"),
        None => "…".into(),
    }
}

/// The presenter's and the student's own together.
fn simulated_delay(LinkReport { given_lag, own_lag_ms, .. }: LinkReport) -> String {
    let ms = given_lag.ms + own_lag_ms;
    match given_lag.loss_percent {
        0 => format!("{ms} ms"),
        loss => format!("{ms} ms, {loss}% lost"),
    }
}
