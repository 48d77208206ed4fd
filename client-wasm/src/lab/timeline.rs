//! A lane for each machine, with arrows for packets. It slides past a cursor that stands still.

use leptos::ev::PointerEvent;
use leptos::prelude::*;
use replab_shared::lab::{Arrow, Chart, Direction, Fate, Machine, Mark, Topic};

use super::Desk;
use super::watch::{Watch, text};
use super::widgets::live;

const PIXELS_PER_TICK: f64 = 3.5;
const SHOWN_TICKS: u32 = 330;
/// Room to the right of the cursor, for the packets in flight.
const FUTURE_PIXELS: f64 = 70.0;
const PIXELS_PER_LETTER: f64 = 6.6;
const MOST_LETTERS: usize = 22;

pub fn timeline(desk: Desk) -> AnyView {
    let chart = desk.watch(|lab| lab.chart(SHOWN_TICKS));
    let lanes = Watch::new(move || desk.machines());
    let names = move || {
        let name = |machine| view! { <li style=desk.style(machine)>{desk.title(machine)}</li> };
        lanes.get().into_iter().map(name).collect_view()
    };
    let rules = move || {
        let count = lanes.read().len();
        let y = |lane| format!("{}%", height_of(lane, count));
        (0..count)
            .map(|lane| view! { <line class="lane" x2="100%" y1=y(lane) y2=y(lane) /> })
            .collect_view()
    };
    let slide =
        move || format!("translate({:.1})", -FUTURE_PIXELS - desk.time.get() * PIXELS_PER_TICK);

    // Where a drag began, and the tick that was shown then.
    let grip = StoredValue::new(None::<(i32, u32)>);
    let drag = move |moved: PointerEvent| {
        let Some((x, tick)) = grip.get_value().filter(|_| moved.buttons() == 1) else { return };
        let ticks = (f64::from(x - moved.client_x()) / PIXELS_PER_TICK) as i32;
        let wanted = tick.saturating_add_signed(ticks).max(desk.peek(|lab| *lab.span().start()));
        if wanted != desk.shown() {
            desk.seek(wanted);
        }
    };
    let grab = move |pressed: PointerEvent| {
        desk.pause();
        grip.set_value(Some((pressed.client_x(), desk.shown())));
    };
    view! {
        <div class="timeline">
            <ul aria-hidden="true">{live(move || names().into_any())}</ul>
            <svg role="img" aria-label="Timeline of each machine. The Trace tab has the same in words."
                on:pointerdown=grab on:pointermove=drag on:pointerleave=move |_| grip.set_value(None)>
                <marker id="arrowhead" viewBox="0 0 8 8" refX="11" refY="4" markerWidth="5.5" markerHeight="5.5" orient="auto">
                    <path d="M0 0 8 4 0 8z" />
                </marker>
                {live(move || rules().into_any())}
                <svg x="100%" overflow="visible">
                    <g transform=text(slide)>{live(move || content(desk, &chart.read(), &lanes.read()))}</g>
                    <line class="cursor" x1=-FUTURE_PIXELS x2=-FUTURE_PIXELS y2="100%" />
                    <path class="cursor" d=format!("M{} 0h12l-6 8z", -FUTURE_PIXELS - 6.0) />
                </svg>
            </svg>
        </div>
    }
    .into_any()
}

fn x(tick: u32) -> f64 {
    f64::from(tick) * PIXELS_PER_TICK
}

/// In per cent.
fn height_of(lane: usize, lanes: usize) -> f64 {
    (lane as f64 + 0.5) * 100.0 / lanes as f64
}

fn content(desk: Desk, chart: &Chart, lanes: &[Machine]) -> AnyView {
    let y = |machine| Some(height_of(lanes.iter().position(|lane| *lane == machine)?, lanes.len()));
    let arrows = chart.arrows.iter().filter_map(|arrow| {
        let ends = [y(Machine::Server)?, y(Machine::Client(arrow.client))?];
        Some(flight(
            arrow,
            if arrow.direction == Direction::Down { ends } else { [ends[1], ends[0]] },
        ))
    });

    // The weightiest labels take their room first.
    let mut by_weight: Vec<_> =
        chart.marks.iter().filter(|mark| mark.topic != Topic::Arrival).collect();
    by_weight.sort_by_key(|mark| u32::MAX - mark.weight);
    let half_width =
        |mark: &Mark| mark.label.chars().count().min(MOST_LETTERS) as f64 * PIXELS_PER_LETTER / 2.0;
    let mut labelled: Vec<&Mark> = Vec::new();
    for mark in by_weight {
        let is_clear = |other: &&Mark| {
            other.on != mark.on
                || (x(other.tick) - x(mark.tick)).abs() > half_width(mark) + half_width(other)
        };
        if labelled.iter().all(is_clear) {
            labelled.push(mark);
        }
    }
    let marks = chart.marks.iter().filter_map(|mark| {
        let is_labelled = labelled.iter().any(|other| other.entry == mark.entry);
        Some(dot(desk, mark, y(mark.on)?, y(Machine::Server)?, is_labelled))
    });
    (arrows.collect_view(), marks.collect_view()).into_any()
}

fn flight(arrow: &Arrow, [from, to]: [f64; 2]) -> impl IntoView + use<> {
    let (share, class, note) = match arrow.fate {
        Fate::Lost => (0.55, "flight lost", "✕ lost"),
        Fate::InFlight => (1.0, "flight pending", ""),
        Fate::Arrived => (1.0, "flight", ""),
    };
    let end_x = x(arrow.sent) + (x(arrow.arrives) - x(arrow.sent)) * share;
    let end_y = format!("{}%", from + (to - from) * share);
    view! {
        <g class=class class:resend=arrow.is_resend>
            <line x1=x(arrow.sent) y1=format!("{from}%") x2=end_x y2=end_y.clone() />
            <text x=end_x y=end_y>{note}</text>
        </g>
    }
}

fn dot(desk: Desk, mark: &Mark, y: f64, server_y: f64, is_labelled: bool) -> impl IntoView + use<> {
    let label: String =
        mark.label.chars().take(if is_labelled { MOST_LETTERS } else { 0 }).collect();
    let (entry, height) = (mark.entry, format!("{y}%"));
    let radius = if mark.weight > 2 { 5.5 } else { 3.5 };
    let dy = if y < server_y { -10 } else { 19 };
    view! {
        <g class="mark" class:nothing=mark.topic == Topic::Nothing
            style=desk.style(mark.on) on:pointerdown=move |_| desk.explain(entry)>
            <circle cx=x(mark.tick) cy=height.clone() r=radius />
            <text x=x(mark.tick) y=height dy=dy>{label}</text>
        </g>
    }
}
