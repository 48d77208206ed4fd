//! Sharing the scenario, and what was done in it, as a link or a file.

use js_sys::Array;
use replab_shared::MAX_SCENARIO_BYTES;
use replab_shared::lab::Lab;
use replab_shared::lab::share::{self, SAFE_LINK_BYTES};
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, Event, File, HtmlDialogElement, HtmlInputElement, Url};

use super::Desk;
use crate::browser;
use crate::dom::*;
use crate::panels::copy_link;
use crate::panels::widgets::{button, hint, row};

pub fn share_button(desk: Desk) -> View {
    let dialog = el("dialog.share").named("Share");
    let modal = StoredValue::new_local(dialog.cast::<HtmlDialogElement>());
    let file = RwSignal::new(None::<String>);
    let show = move || {
        desk.let_go();
        desk.pause();
        file.set(Some(desk.peek(Lab::file)));
        _ = modal.read_value().show_modal();
    };
    let close = move || modal.read_value().close();
    let content = move || file.get().map(|text| offer(desk, &text, close)).unwrap_or_default();
    group([button("Share", show), dialog.child(live(content))])
}

fn offer(desk: Desk, text: &str, close: impl Fn() + Copy + 'static) -> View {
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
    let save = el("a.button")
        .class_if(is_long, "primary")
        .attr("href", download)
        .attr("download", "scenario.toml")
        .text("Save as a file");
    let embedding =
        el("textarea").named("HTML to embed it").attr("readonly", "").attr("rows", 3).text(frame);
    group([
        el("h2").text("Share"),
        el("p").text(advice),
        copy_link(&link),
        row(vec![save, file_opener(desk, close)]),
        el("details").child(el("summary").text("Put it in a page of your own")).child(embedding),
        row(vec![hint("The file also runs with “replab run”."), button("Close", close)]),
    ])
}

/// A button that opens a scenario's file. `then` runs once one is chosen.
pub fn file_opener(desk: Desk, then: impl Fn() + 'static) -> View {
    let input = el("input").attr("type", "file").attr("accept", ".toml");
    let chooser: HtmlInputElement = input.cast();
    let choose = move |_: &Event| {
        if let Some(file) = chooser.files().and_then(|files| files.get(0)) {
            spawn_local(async move { desk.notice.set(open(desk, file).await.err()) });
        }
        chooser.set_value("");
        then();
    };
    el("label.button").text("Open a file").child(input.on("change", choose))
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
