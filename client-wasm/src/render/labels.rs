//! A pane's text. It is real DOM above the canvas, so it is crisp at any zoom and in any script.

use std::collections::BTreeMap;

use macroquad::math::Vec2;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::camera::Camera;
use crate::dom::document;

/// Below this many CSS pixels to the metre, captions would run into each other.
const LEAST_SCALE_FOR_CAPTIONS: f32 = 15.0;
const LEAST_SCALE_FOR_SIGNS: f32 = 12.0;

/// A thing has at most one label of each kind. The style sheet gives each its look and anchor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Sign,
    Caption,
    /// Below a caption that gives a name: what kind of thing that is.
    Class,
    /// Likewise, that this machine does not hold it.
    Absence,
    Count,
    Initial,
    Name,
    Emote,
    /// A badge on a thing that is not as the server has it.
    Differs,
    /// A ring round the thing that was picked.
    Picked,
}

impl Kind {
    fn class(self) -> &'static str {
        match self {
            Self::Sign => "label sign",
            Self::Caption => "label caption",
            Self::Class => "label caption second kind",
            Self::Absence => "label caption second",
            Self::Count => "label count",
            Self::Initial => "label initial",
            Self::Name => "label name",
            Self::Emote => "label emote",
            Self::Differs => "label differs",
            Self::Picked => "label picked",
        }
    }
}

struct Label {
    element: HtmlElement,
    text: String,
    at: Vec2,
    wanted: bool,
}

/// Labels are asked for afresh in each frame, and the DOM is touched only where they changed.
pub struct Labels {
    layer: HtmlElement,
    labels: BTreeMap<(u64, Kind), Label>,
    camera: Camera,
    pane: Vec2,
}

impl Labels {
    pub fn new(parent: &Element) -> Self {
        let layer = child_of(parent, "labels");
        let _ = layer.set_attribute("aria-hidden", "true");
        let camera = Camera { centre: Vec2::ZERO, scale: 0.0 };
        Self { layer, labels: BTreeMap::new(), camera, pane: Vec2::ZERO }
    }

    /// Keeps the labels that `write` puts, and removes the rest.
    pub fn update(&mut self, camera: Camera, pane: Vec2, write: impl FnOnce(&mut Self)) {
        if camera.scale != self.camera.scale {
            let _ = self.layer.style().set_property("--metre", &format!("{}px", camera.scale));
        }
        (self.camera, self.pane) = (camera, pane);
        write(self);
        self.labels.retain(|_, label| std::mem::take(&mut label.wanted));
    }

    /// `at` is a point of the floor.
    pub fn put(&mut self, key: u64, kind: Kind, at: Vec2, text: &str) {
        let least_scale = match kind {
            Kind::Caption | Kind::Class | Kind::Absence => LEAST_SCALE_FOR_CAPTIONS,
            Kind::Sign => LEAST_SCALE_FOR_SIGNS,
            _ => 0.0,
        };
        if self.camera.scale < least_scale {
            return;
        }
        let label = self.labels.entry((key, kind)).or_insert_with(|| Label {
            element: child_of(&self.layer, kind.class()),
            text: String::new(),
            at: Vec2::NAN,
            wanted: true,
        });
        label.wanted = true;
        if label.text != text {
            text.clone_into(&mut label.text);
            label.element.set_text_content(Some(text));
        }
        let at = (self.camera.to_pane(at, self.pane) * 8.0).round() / 8.0;
        if label.at != at {
            label.at = at;
            let _ =
                label.element.style().set_property("translate", &format!("{}px {}px", at.x, at.y));
        }
    }
}

impl Drop for Label {
    fn drop(&mut self) {
        self.element.remove();
    }
}

impl Drop for Labels {
    fn drop(&mut self) {
        self.layer.remove();
    }
}

fn child_of(parent: &Element, class: &str) -> HtmlElement {
    let element = document().create_element("div").expect("div is a valid tag");
    element.set_class_name(class);
    let _ = parent.append_child(&element);
    element.unchecked_into()
}
