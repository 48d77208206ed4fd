//! Opening a scenario from the user's disk.

use std::rc::Rc;

use replab_scenario::MAX_SCENARIO_BYTES;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Event, File, HtmlInputElement};

use crate::dom::*;

/// A button that gives `open` the text of the file that is chosen, and `report` how that went.
pub fn file_button(
    label: &str,
    open: impl Fn(&str) -> Result<(), String> + 'static,
    report: impl Fn(Result<(), String>) + 'static,
) -> View {
    let finish = Rc::new(move |name: String, text: Result<String, String>| {
        report(text.and_then(|text| open(&text).map_err(|why| format!("{name}, {why}"))));
    });
    let input = el("input").attr("type", "file").attr("accept", ".toml");
    let chooser: HtmlInputElement = input.cast();
    let choose = move |_: &Event| {
        if let Some(file) = chooser.files().and_then(|files| files.get(0)) {
            let finish = Rc::clone(&finish);
            spawn_local(async move {
                let text = read(&file).await;
                untrack(|| finish(file.name(), text));
            });
        }
        chooser.set_value("");
    };
    el("label.button").text(label).child(input.on("change", choose))
}

async fn read(file: &File) -> Result<String, String> {
    let (name, most) = (file.name(), MAX_SCENARIO_BYTES >> 20);
    if file.size() > MAX_SCENARIO_BYTES as f64 {
        return Err(format!("{name} has more than the {most} MiB that a scenario may have."));
    }
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    text.ok_or(format!("{name} cannot be read."))
}
