//! What a presenter changes seldom, in a dialog.

use replab_room::{MAX_BOTS, Order};

use super::state::PresenterState;
use super::{storage, vote};
use crate::dom::*;
use crate::panels::widgets::{button, checkbox, hint, row};
use crate::panels::{Closer, copy_secret, dialog_button, file_button};
use crate::room::Room;

pub fn opener(presenter: PresenterState, room: Room) -> View {
    dialog_button("Settings", "classroom-settings", move |closer| {
        settings(presenter, &room, closer)
    })
}

fn settings(presenter: PresenterState, room: &Room, closer: Closer) -> View {
    let fault = RwSignal::new(String::new());
    let report = move |outcome: Result<(), String>| {
        outcome.map_or_else(|why| fault.set(why), |()| closer.now())
    };
    let change = move |level| report(presenter.change_level(level));
    let from_lab = storage::offered_level()
        .map(|text| button("The Lab’s level", move || change(Some(text.clone()))));
    let from_file = file_button(
        "A scenario’s file",
        move |text| presenter.change_level(Some(text.into())),
        report,
    );
    let levels = [button("The arena", move || change(None))].into_iter().chain(from_lab);
    let level = move || {
        let title =
            presenter.classroom.read().level.as_deref().and_then(|t| storage::level_title(t).ok());
        format!(
            "The level is “{}”. Changing it starts everybody afresh.",
            title.as_deref().unwrap_or("The arena")
        )
    };
    let has_damage = move || presenter.overview.read().has_damage;
    let secret =
        format!("{}#token={}", room.presenters_link(), presenter.classroom.read_untracked().token);
    group([
        el("h2").text("Settings"),
        row(vec![
            checkbox(
                "Hide names",
                move || presenter.hides_names.get(),
                move |on| presenter.hides_names.set(on),
            ),
            checkbox("Damage", has_damage, move |is_on| presenter.order(Order::Damage(is_on))),
            checkbox(
                "Restart plate",
                move || presenter.overview.read().has_restart_plate,
                move |is_on| presenter.order(Order::RestartPlate(is_on)),
            ),
        ]),
        row(vec![
            button(&format!("{MAX_BOTS} bots"), move || presenter.order(Order::Bots(MAX_BOTS))),
            button("No bots", move || presenter.order(Order::Bots(0))),
        ]),
        hint("").live_text(level),
        row(levels.chain([from_file]).collect()),
        hint("A lesson of your own can be put to the vote too."),
        row(vec![vote::own_lesson_button(presenter, report)]),
        hint(
            "To present from another browser, open this link there. Whoever has it is the presenter.",
        ),
        row(vec![copy_secret("Copy the presenter’s link", secret)]),
        el("p.fault").role("alert").live_text(move || fault.get()),
    ])
}
