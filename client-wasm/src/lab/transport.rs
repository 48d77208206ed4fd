//! Pausing, stepping, slowing down and scrubbing, and the clock that they work.

use replab_shared::TICKS_PER_SECOND;
use web_sys::{Event, HtmlInputElement};

use super::Desk;
use crate::browser;
use crate::dom::*;
use crate::panels::widgets::{button, select};
use crate::render::open_stage;

const SPEEDS: [(&str, f64); 5] =
    [("⅒ speed", 0.1), ("¼ speed", 0.25), ("½ speed", 0.5), ("Full speed", 1.0), ("4× speed", 4.0)];
/// A longer gap between frames is let go, and not caught up with.
const LONGEST_FRAME_SECONDS: f64 = 0.2;

/// In each frame, runs the ticks that are due and then draws.
pub fn start_clock(desk: Desk) {
    let mut last_frame = browser::now();
    // How far the picture has come from the last tick but one to the last.
    let mut progress = 1.0;
    open_stage(move |stage| {
        let now = browser::now();
        let seconds = (now - std::mem::replace(&mut last_frame, now)).min(LONGEST_FRAME_SECONDS);
        let speed = untrack(|| if desk.is_paused.get() { 0.0 } else { desk.speed() });
        desk.screens.write_value().set_speed(speed as f32);
        let due = seconds * speed * f64::from(TICKS_PER_SECOND);
        progress = if speed == 0.0 { 1.0 } else { progress + due };
        // A scenario that is too heavy to keep up with runs slowly, and leaves the page usable.
        while progress > 1.0 {
            desk.step();
            let has_time = browser::now() - now < LONGEST_FRAME_SECONDS;
            progress =
                if has_time && !desk.is_paused.get_untracked() { progress - 1.0 } else { 1.0 };
        }
        desk.catch_up_screens();
        let time = f64::from(desk.shown()) - 1.0 + progress;
        if time != desk.time.get_untracked() {
            desk.time.set(time);
        }
        let (picked, playing) = (desk.picked.read_untracked(), desk.playing.get_untracked());
        let playing = playing.map(|client| desk.home(client));
        desk.screens.write_value().draw(stage, time, &picked, playing);
    });
}

pub fn transport(desk: Desk) -> View {
    let tick = desk.watch(move |_| desk.shown());
    let first = desk.watch(|lab| *lab.span().start());
    let last = desk.watch(|lab| lab.span().end().saturating_sub(1));
    let back = move || {
        desk.pause();
        desk.seek(desk.shown().saturating_sub(1).max(first.get_untracked()));
    };
    let step = move || {
        desk.pause();
        desk.step();
    };
    let toggle =
        move || if desk.is_paused.get() { desk.is_paused.set(false) } else { desk.pause() };
    let scrub = move |moved: &Event| {
        desk.pause();
        value_of(moved).parse().into_iter().for_each(|tick| desk.seek(tick));
    };
    let speed = move || SPEEDS.iter().find(|s| s.1 == desk.speed()).map_or("", |s| s.0).to_owned();
    let choose =
        move |name: String| desk.chosen_speed.set(SPEEDS.iter().find(|s| s.0 == name).map(|s| s.1));
    let toggle = el("button.toggle")
        .live_class("paused", move || desk.is_paused.get())
        .live_text(move || if desk.is_paused.get() { "Run" } else { "Pause" }.into())
        .on_click(toggle);
    let slider = el("input").attr("type", "range").named("Tick").on("input", scrub);
    let range: HtmlInputElement = slider.cast();
    // The value must follow the bounds, or the browser would clamp it to the old ones.
    effect(move || {
        range.set_min(&first.get().to_string());
        range.set_max(&last.get().to_string());
        range.set_value(&tick.get().to_string());
    });
    el("div.transport").children([
        button("Back", back),
        toggle,
        button("Step", step),
        select("Speed", || SPEEDS.map(|speed| speed.0.to_owned()).into(), speed, choose),
        slider,
        el("p.tick").live_text(move || format!("tick {}", tick.get())),
    ])
}
