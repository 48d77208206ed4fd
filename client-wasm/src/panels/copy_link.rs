//! A link, and a button that copies it.

use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

#[component]
pub fn CopyLink(link: String) -> impl IntoView {
    let field = NodeRef::<Input>::new();
    let (outcome, set_outcome) = signal("");
    // The clipboard API is missing over plain http, as on a classroom's network. This works on both.
    let copy = move |_| {
        if let Some(field) = field.get() {
            field.select();
        }
        let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true);
        set_outcome.set(if copied { "Copied" } else { "Selected: copy it yourself" });
    };
    view! {
        <div class="copy-link">
            <span role="status">{outcome}</span>
            <input node_ref=field readonly aria-label="Link" value=link />
            <button class="primary" on:click=copy>"Copy link"</button>
        </div>
    }
}
