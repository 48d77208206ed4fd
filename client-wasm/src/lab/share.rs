//! Sharing the scenario, and what was done in it, as a link or a file.

use js_sys::Array;
use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use replab_shared::MAX_SCENARIO_BYTES;
use replab_shared::lab::Lab;
use replab_shared::lab::share::{self, SAFE_LINK_BYTES};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, HtmlInputElement, Url};

use super::Desk;
use super::widgets::{button, hint, live, row};
use crate::browser;
use crate::panels::CopyLink;

pub fn share_button(desk: Desk) -> AnyView {
    let dialog = NodeRef::<Dialog>::new();
    let file = RwSignal::new(None::<String>);
    let show = move || {
        desk.let_go();
        desk.pause();
        file.set(Some(desk.peek(Lab::file)));
        let _ = dialog.get().map(|dialog| dialog.show_modal());
    };
    let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
    let content = move || file.get().map_or(().into_any(), |text| offer(desk, &text, close));
    view! {
        {button("Share", show)}
        <dialog class="share" node_ref=dialog aria-label="Share">{live(content)}</dialog>
    }
    .into_any()
}

fn offer(desk: Desk, text: &str, close: impl Fn() + Copy + 'static) -> AnyView {
    let link = format!("{}#{}", browser::url("./").href(), share::pack(text));
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into()));
    let download =
        blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).unwrap_or_default();
    let spent = download.clone();
    on_cleanup(move || _ = Url::revoke_object_url(&spent));

    let is_long = link.len() > SAFE_LINK_BYTES;
    let advice = if is_long {
        format!(
            "This link has {} kB, and chat or mail may cut it short. Send the file instead.",
            link.len() / 1000
        )
    } else {
        "The link holds the whole scenario and what you did. Nothing is stored on a server.".into()
    };
    let frame = format!(
        r#"<iframe src="{}" title="Replab" width="100%" height="760"></iframe>"#,
        link.replace('&', "&amp;")
    );
    let save = view! { <a class="button" class:primary=is_long href=download download="scenario.toml">"Save as a file"</a> };
    view! {
        <h2>"Share"</h2>
        <p>{advice}</p>
        <CopyLink link />
        {row(vec![save.into_any(), file_opener(desk, close)])}
        <details>
            <summary>"Put it in a page of your own"</summary>
            <textarea readonly aria-label="HTML to embed it" rows="3" prop:value=frame />
        </details>
        {row(vec![hint("The file also runs with “replab run”."), button("Close", close)])}
    }
    .into_any()
}

/// A button that opens a scenario's file. `then` runs once one is chosen.
pub fn file_opener(desk: Desk, then: impl Fn() + 'static) -> AnyView {
    let choose = move |changed| {
        let chooser = event_target::<HtmlInputElement>(&changed);
        if let Some(file) = chooser.files().and_then(|files| files.get(0)) {
            spawn_local(async move { desk.notice.set(open(desk, file).await.err()) });
        }
        chooser.set_value("");
        then();
    };
    view! { <label class="button">"Open a file"<input type="file" accept=".toml" on:change=choose /></label> }.into_any()
}

async fn open(desk: Desk, file: File) -> Result<(), String> {
    let name = file.name();
    if file.size() > MAX_SCENARIO_BYTES as f64 {
        return Err(format!(
            "{name} has more than the {} MiB that a scenario may have.",
            MAX_SCENARIO_BYTES >> 20
        ));
    }
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    let text = text.ok_or(format!("{name} cannot be read."))?;
    desk.set_text(&text).map_err(|error| format!("{name}, {error}"))?;
    desk.is_paused.set(false);
    Ok(())
}
