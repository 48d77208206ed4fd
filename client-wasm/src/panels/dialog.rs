//! A button that opens a dialog over the page.

use web_sys::{Event, HtmlDialogElement};

use super::widgets::button;
use crate::dom::*;

#[derive(Clone, Copy)]
pub struct Closer(StoredValue<HtmlDialogElement, LocalStorage>);

impl Closer {
    pub fn now(self) {
        self.0.read_value().close();
    }
}

/// The contents are made afresh at each opening.
pub fn dialog_button(
    label: &str,
    class: &str,
    contents: impl Fn(Closer) -> View + 'static,
) -> View {
    let dialog = el("dialog").attr("class", class).named(label);
    let (closer, is_open) = (Closer(StoredValue::new_local(dialog.cast())), RwSignal::new(false));
    let body = when(
        move || is_open.get(),
        move || group([contents(closer), button("Close", move || closer.now())]),
    );
    // After the body's effect, so that there is something in it to take the focus.
    effect(move || {
        if is_open.get() {
            _ = closer.0.read_value().show_modal();
        }
    });
    let dialog = dialog.child(body).on("close", move |_: &Event| is_open.set(false));
    group([button(label, move || is_open.set(true)), dialog])
}
