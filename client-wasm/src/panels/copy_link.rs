//! A link, and a button that copies it.

use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlInputElement};

use super::widgets::primary_button;
use crate::dom::*;

pub fn copy_link(link: &str) -> View {
    let field = el("input").named("Link").attr("readonly", "").attr("value", link);
    let (selectable, outcome) = (field.cast::<HtmlInputElement>(), RwSignal::new(String::new()));
    // The clipboard API is missing over plain http, as on a classroom's network. This works on both.
    let copy = move || {
        selectable.select();
        let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true);
        outcome.set(if copied { "Copied" } else { "Selected: copy it yourself" }.into());
    };
    el("div.copy-link")
        .child(el("span").role("status").live_text(move || outcome.get()))
        .child(field)
        .child(primary_button("Copy link", copy))
}
