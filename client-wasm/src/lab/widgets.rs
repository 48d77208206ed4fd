//! Plain controls. Each boxes what it is given, so that its code is in the download only once.

use std::sync::Arc;

use leptos::prelude::*;

use super::watch::{Watch, flag};

type Source<T> = Arc<dyn Fn() -> T + Send + Sync>;

pub fn button(label: &'static str, press: impl Fn() + 'static) -> AnyView {
    any_button(label, None, "", Box::new(press))
}

pub fn primary_button(label: &'static str, press: impl Fn() + 'static) -> AnyView {
    any_button(label, None, "primary", Box::new(press))
}

/// `name` is what the symbol means.
pub fn symbol_button(
    symbol: &'static str,
    name: &'static str,
    press: impl Fn() + 'static,
) -> AnyView {
    any_button(symbol, Some(name), "symbol", Box::new(press))
}

fn any_button(
    label: &'static str,
    name: Option<&'static str>,
    class: &'static str,
    press: Box<dyn Fn()>,
) -> AnyView {
    view! { <button class=class aria-label=name title=name on:click=move |_| press()>{label}</button> }.into_any()
}

pub fn hint(text: impl Into<String>) -> AnyView {
    view! { <p class="hint">{text.into()}</p> }.into_any()
}

/// Things side by side, on more lines if need be.
pub fn row(things: Vec<AnyView>) -> AnyView {
    view! { <div class="row">{things}</div> }.into_any()
}

/// A part of the page that is made again when what it reads changes.
pub fn live(part: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let part: Box<dyn Fn() -> AnyView + Send> = Box::new(part);
    part.into_any()
}

/// Shows the name that a control otherwise has for screen readers alone.
pub fn captioned(caption: impl Into<String>, control: AnyView) -> AnyView {
    view! { <label class="captioned"><span>{caption.into()}</span>{control}</label> }.into_any()
}

pub fn select(
    name: impl Into<String>,
    options: impl Fn() -> Vec<String> + Send + Sync + 'static,
    chosen: impl Fn() -> String + Send + Sync + 'static,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    any_select(name.into(), Arc::new(options), Arc::new(chosen), Box::new(choose))
}

fn any_select(
    name: String,
    options: Source<Vec<String>>,
    chosen: Source<String>,
    choose: Box<dyn Fn(String)>,
) -> AnyView {
    // A choice that is turned down must not stay showing.
    let asked = Trigger::new();
    let state = Watch::new(move || (options(), chosen()));
    let options = move || {
        asked.track();
        let (options, chosen) = state.get();
        let option = |text: String| view! { <option value=text.clone() prop:selected=text == chosen>{text.clone()}</option> };
        options.into_iter().map(option).collect_view()
    };
    let change = move |changed| {
        choose(event_target_value(&changed));
        asked.notify();
    };
    view! { <select aria-label=name on:change=change>{live(move || options().into_any())}</select> }
        .into_any()
}

/// `enter` gets the text when Enter is pressed or the focus leaves.
pub fn field(
    name: impl Into<String>,
    text: impl Fn() -> String + Send + Sync + 'static,
    enter: impl Fn(String) + 'static,
) -> AnyView {
    any_field(name.into(), Arc::new(text), Box::new(enter))
}

fn any_field(name: String, text: Source<String>, enter: Box<dyn Fn(String)>) -> AnyView {
    let value = Watch::new(move || text());
    let change = move |changed| enter(event_target_value(&changed));
    view! { <input aria-label=name spellcheck="false" autocapitalize="off" prop:value=super::watch::text(move || value.get()) on:change=change /> }.into_any()
}

pub fn checkbox(
    label: impl Into<String>,
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    switch: impl Fn(bool) + 'static,
) -> AnyView {
    any_checkbox(label.into(), Arc::new(is_on), Box::new(switch))
}

fn any_checkbox(label: String, is_on: Source<bool>, switch: Box<dyn Fn(bool)>) -> AnyView {
    let change = move |changed| switch(event_target_checked(&changed));
    view! { <label class="checkbox"><input type="checkbox" prop:checked=flag(move || is_on()) on:change=change />{label}</label> }
        .into_any()
}
