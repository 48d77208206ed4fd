//! One client's link: how bad it is, and how much goes over it.

use replab_lab::{Direction, Link, Machine, Quality};

use super::{MachineFilter, machine_select};
use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::{captioned, field, hint, row};

const PLOTTED_SECONDS: u32 = 30;

/// Each has a name, its place in a link, and how many of its units make one there.
type Setting = (&'static str, fn(&mut Quality) -> &mut f64, f64);
const SETTINGS: [Setting; 4] = [
    ("Delay, ms one way", |way| &mut way.delay_ms, 1.0),
    ("Jitter, ms", |way| &mut way.jitter_ms, 1.0),
    ("Loss, %", |way| &mut way.loss, 100.0),
    ("Duplicates, %", |way| &mut way.duplicate, 100.0),
];

pub fn panel(state: LabState) -> View {
    let (machine, chooser) = machine_select(state, MachineFilter::Linked);
    let selected_info = move || {
        if let Machine::Client(client) = machine.get()? { state.client_info(client) } else { None }
    };
    let setting = |(name, part, units): Setting| {
        let shown = move || {
            let amount = selected_info().map_or(0.0, |mut info| *part(&mut info.link.down));
            ((amount * units * 100.0).round() / 100.0).to_string()
        };
        let enter = move |typed: String| {
            let most = if units > 1.0 { units } else { 10_000.0 };
            let amount = typed.trim().parse().ok().filter(|amount| (0.0..=most).contains(amount));
            let (Some(amount), Some(info)) = (amount, selected_info()) else {
                return state
                    .notice
                    .set(Some(format!("“{name}” takes a number from 0 to {most}.")));
            };
            let Link { mut up, mut down } = info.link;
            (*part(&mut up), *part(&mut down)) = (amount / units, amount / units);
            state.act(|lab| lab.set_link(info.index, Link { up, down }));
        };
        captioned(name, field(name, shown, enter))
    };
    let traffic = state.watch_throttled(move |lab| {
        let seconds = |way| {
            selected_info().map(|info| lab.bytes_per_second(info.index, way, PLOTTED_SECONDS))
        };
        [Direction::Down, Direction::Up].map(|way| seconds(way).unwrap_or_default())
    });
    let controls =
        [captioned("Simulated link of", chooser)].into_iter().chain(SETTINGS.map(setting));
    el("div.links").child(row(controls.collect())).child(live(move || plot(&traffic.read())))
}

fn plot([down, up]: &[Vec<usize>; 2]) -> View {
    let peak = down.iter().chain(up).copied().max().unwrap_or(0).max(1);
    let points = |seconds: &[usize]| -> String {
        let first = PLOTTED_SECONDS as usize - seconds.len();
        let point = |(second, bytes)| format!("{second},{0} {1},{0} ", peak - bytes, second + 1);
        (first..).zip(seconds).map(point).collect()
    };
    let [state, input] = [down, up].map(|seconds| seconds.last().copied().unwrap_or(0));
    let legend = format!(
        "Bytes a second over the last {PLOTTED_SECONDS} s. State (solid) {state}, input (dashed) \
         {input}, peak {peak}."
    );
    let plot = svg("svg.plot")
        .attr("viewBox", format!("0 0 {PLOTTED_SECONDS} {peak}"))
        .attr("preserveAspectRatio", "none")
        .decorative()
        .child(svg("polyline").attr("points", points(down)))
        .child(svg("polyline.up").attr("points", points(up)));
    group([plot, hint(legend)])
}
