//! A lane for each machine, with arrows for packets. It slides past a cursor that stands still.

use std::cmp::Reverse;

use replab_lab::{Arrow, Chart, Direction, Fate, Machine, Mark, Topic};
use web_sys::PointerEvent;

use super::LabState;
use crate::dom::*;

const PIXELS_PER_TICK: f64 = 3.5;
const SHOWN_TICKS: u32 = 330;
/// Room to the right of the cursor, for the packets in flight.
const FUTURE_PIXELS: f64 = 70.0;
const PIXELS_PER_LETTER: f64 = 6.6;
const MOST_LETTERS: usize = 22;

pub fn timeline(state: LabState) -> View {
    let chart = state.watch(|lab| lab.chart(SHOWN_TICKS));
    let lanes = Watch::new(move || state.machines());
    let names = move || {
        let name = |&on: &Machine| el("li").attr("style", state.style(on)).text(state.title(on));
        group(lanes.read().iter().map(name))
    };
    let rules = move || {
        let count = lanes.read().len();
        group((0..count).map(|lane| {
            let y = format!("{}%", height_of(lane, count));
            svg("line.lane").attr("x2", "100%").attr("y1", &y).attr("y2", y)
        }))
    };
    let slide =
        move || format!("translate({:.1})", -FUTURE_PIXELS - state.time.get() * PIXELS_PER_TICK);

    // Where a drag began, and the tick that was shown then.
    let grip = StoredValue::new(None::<(i32, u32)>);
    let drag = move |moved: &PointerEvent| {
        let Some((x, tick)) = grip.get_value().filter(|_| moved.buttons() == 1) else { return };
        let ticks = (f64::from(x - moved.client_x()) / PIXELS_PER_TICK) as i32;
        let wanted = tick.saturating_add_signed(ticks).max(state.peek(|lab| *lab.span().start()));
        if wanted != state.shown() {
            state.seek(wanted);
        }
    };
    let grab = move |pressed: &PointerEvent| {
        state.pause();
        grip.set_value(Some((pressed.client_x(), state.shown())));
    };
    let sliding = svg("g")
        .live_attr("transform", slide)
        .child(each(move || flights(&chart.read(), &lanes.read()), flight))
        .child(each(move || dots(&chart.read(), &lanes.read()), move |mark| dot(state, mark)));
    let cursor = svg("path.cursor").attr("d", format!("M{} 0h12l-6 8z", -FUTURE_PIXELS - 6.0));
    let cursor_line =
        svg("line.cursor").attr("x1", -FUTURE_PIXELS).attr("x2", -FUTURE_PIXELS).attr("y2", "100%");
    let from_the_right = svg("svg").attr("x", "100%").attr("overflow", "visible");
    let drawing = svg("svg")
        .role("img")
        .named("Timeline of each machine. The Trace tab has the same in words.")
        .on("pointerdown", grab)
        .on("pointermove", drag)
        .on("pointerleave", move |_: &PointerEvent| grip.set_value(None))
        .child(arrowhead())
        .child(live(rules))
        .child(from_the_right.children([sliding, cursor_line, cursor]));
    el("div.timeline").child(el("ul").decorative().child(live(names))).child(drawing)
}

fn arrowhead() -> View {
    svg("marker")
        .attr("id", "arrowhead")
        .attr("viewBox", "0 0 8 8")
        .attr("refX", 11)
        .attr("refY", 4)
        .attr("markerWidth", 5.5)
        .attr("markerHeight", 5.5)
        .attr("orient", "auto")
        .child(svg("path").attr("d", "M0 0 8 4 0 8z"))
}

fn x(tick: u32) -> f64 {
    f64::from(tick) * PIXELS_PER_TICK
}

/// In per cent.
fn height_of(lane: usize, lanes: usize) -> f64 {
    (lane as f64 + 0.5) * 100.0 / lanes as f64
}

fn lane_of(machine: Machine, lanes: &[Machine]) -> Option<f64> {
    Some(height_of(lanes.iter().position(|lane| *lane == machine)?, lanes.len()))
}

/// Each arrow, with the heights that it runs from and to.
fn flights(chart: &Chart, lanes: &[Machine]) -> Vec<(Arrow, [f64; 2])> {
    let place = |arrow: &Arrow| {
        let server = lane_of(Machine::Server, lanes)?;
        let client = lane_of(Machine::Client(arrow.client), lanes)?;
        let is_down = arrow.direction == Direction::Down;
        Some((arrow.clone(), if is_down { [server, client] } else { [client, server] }))
    };
    chart.arrows.iter().filter_map(place).collect()
}

#[derive(PartialEq)]
struct Dot {
    mark: Mark,
    y: f64,
    is_above_server: bool,
    is_labelled: bool,
}

fn dots(chart: &Chart, lanes: &[Machine]) -> Vec<Dot> {
    // The most important labels are placed first.
    let mut by_weight: Vec<_> =
        chart.marks.iter().filter(|mark| mark.topic != Topic::Arrival).collect();
    by_weight.sort_by_key(|mark| Reverse(mark.weight));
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
    let place = |mark: &Mark| {
        let y = lane_of(mark.on, lanes)?;
        let is_above_server = y < lane_of(Machine::Server, lanes)?;
        let is_labelled = labelled.iter().any(|other| other.entry == mark.entry);
        Some(Dot { mark: mark.clone(), y, is_above_server, is_labelled })
    };
    chart.marks.iter().filter_map(place).collect()
}

fn flight((arrow, [from, to]): &(Arrow, [f64; 2])) -> View {
    let (share, selector, note) = match arrow.fate {
        Fate::Lost => (0.55, "g.flight.lost", "✕ lost"),
        Fate::InFlight => (1.0, "g.flight.pending", ""),
        Fate::Arrived => (1.0, "g.flight", ""),
    };
    let end_x = x(arrow.sent) + (x(arrow.arrives) - x(arrow.sent)) * share;
    let end_y = format!("{}%", from + (to - from) * share);
    let line = svg("line").attr("x1", x(arrow.sent)).attr("y1", format!("{from}%"));
    svg(selector)
        .class_if(arrow.is_resend, "resend")
        .child(line.attr("x2", end_x).attr("y2", &end_y))
        .child(svg("text").attr("x", end_x).attr("y", end_y).text(note))
}

fn dot(state: LabState, Dot { mark, y, is_above_server, is_labelled }: &Dot) -> View {
    let label: String =
        mark.label.chars().take(if *is_labelled { MOST_LETTERS } else { 0 }).collect();
    let (entry, height) = (mark.entry, format!("{y}%"));
    let radius = if mark.weight > 2 { 5.5 } else { 3.5 };
    let dy = if *is_above_server { -10 } else { 19 };
    let on = mark.on;
    svg("g.mark")
        .class_if(mark.topic == Topic::Nothing, "nothing")
        .live_attr("style", move || state.style(on))
        .on("pointerdown", move |_: &PointerEvent| state.explain(entry))
        .child(svg("circle").attr("cx", x(mark.tick)).attr("cy", &height).attr("r", radius))
        .child(svg("text").attr("x", x(mark.tick)).attr("y", height).attr("dy", dy).text(label))
}
