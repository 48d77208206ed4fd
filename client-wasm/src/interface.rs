//! `window.replab`, through which tests and embedding pages look at the game.

use js_sys::{Object, Reflect};
use leptos::prelude::window;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Publishes `window.replab.machines()`, which gives each machine's actors by the machine's name.
pub fn publish(machines: impl Fn() -> serde_json::Value + 'static) {
    let machines = Closure::<dyn Fn() -> Result<JsValue, JsValue>>::new(move || {
        Ok(machines().serialize(&Serializer::json_compatible())?)
    });
    let replab = Object::new();
    let _ = Reflect::set(&replab, &"machines".into(), &machines.into_js_value());
    let _ = Reflect::set(&window(), &"replab".into(), &replab);
}
