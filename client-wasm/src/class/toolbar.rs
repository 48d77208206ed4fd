//! What the presenter can do to the whole class.

use replab_shared::room::{Lag, Order, Overview};

use super::podium::Podium;
use super::vote;
use crate::dom::*;
use crate::panels::LAGS_MS;
use crate::panels::widgets::{amount_select, button, toggle};

const LOSSES_PERCENT: [u32; 5] = [0, 5, 10, 25, 50];

pub fn toolbar(podium: Podium) -> View {
    let switch = move |label, is_on: fn(&Overview) -> bool, order: fn(bool) -> Order| {
        toggle(
            label,
            move || is_on(&podium.overview.read()),
            move |is_on| podium.order(order(is_on)),
        )
    };
    let bots = move || podium.overview.read().students.iter().filter(|s| s.is_bot).count();
    let lag = move || podium.overview.read().lag;
    el("div.toolbar").children([
        switch("Freeze", |class| class.is_frozen, Order::Freeze),
        button("Restart", move || podium.order(Order::Restart)),
        switch("Lock", |class| class.is_locked, Order::Lock),
        button("Add a bot", move || podium.order(Order::Bots(bots() + 1))),
        lag_selects("Everybody’s", lag, move |lag| {
            podium.order(Order::Lag { student: None, lag })
        }),
        vote::lesson_select(podium),
    ])
}

pub fn lag_selects(
    whose: &str,
    lag: impl Fn() -> Lag + Copy + Send + Sync + 'static,
    set: impl Fn(Lag) + Copy + 'static,
) -> View {
    group([
        amount_select(
            &format!("{whose} lag, one way"),
            (&LAGS_MS, " ms"),
            move || lag().ms,
            move |ms| set(Lag { ms, ..lag() }),
        ),
        amount_select(
            &format!("{whose} loss"),
            (&LOSSES_PERCENT, "%"),
            move || lag().loss_percent,
            move |loss_percent| set(Lag { loss_percent, ..lag() }),
        ),
    ])
}
