//! One node of the page. Text only ever goes in as text, so nothing here can inject markup.

use std::fmt::Display;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Reflect;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, Node};

use super::{document, effect, keep, untrack};

/// An element, some text, or a [`group`]. A clone is the same node.
#[derive(Clone)]
pub struct View(Node);

/// An HTML element, by its tag and any classes, as in `"p.hint.fault"`.
pub fn el(selector: &str) -> View {
    element("http://www.w3.org/1999/xhtml", selector)
}

pub fn svg(selector: &str) -> View {
    element("http://www.w3.org/2000/svg", selector)
}

fn element(namespace: &str, selector: &str) -> View {
    let (tag, classes) = selector.split_once('.').unwrap_or((selector, ""));
    let element = document().create_element_ns(Some(namespace), tag).expect("the tag is valid");
    View(element.into()).attr_if(!classes.is_empty(), "class", classes.replace('.', " "))
}

/// Several views, with no element round them.
pub fn group(views: impl IntoIterator<Item = View>) -> View {
    View::default().children(views)
}

/// What the field that an event came from holds.
pub fn value_of(event: &Event) -> String {
    let value = event.target().and_then(|field| Reflect::get(&field, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

/// Nothing.
impl Default for View {
    fn default() -> Self {
        Self(document().create_document_fragment().into())
    }
}

impl View {
    pub(super) fn new(node: Node) -> Self {
        Self(node)
    }

    pub(super) fn node(&self) -> &Node {
        &self.0
    }

    /// The element, as the type that its tag makes it.
    pub fn cast<T: JsCast>(&self) -> T {
        self.0.clone().unchecked_into()
    }

    fn element(&self) -> &Element {
        self.0.unchecked_ref()
    }

    pub fn child(self, child: View) -> Self {
        _ = self.0.append_child(&child.0);
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = View>) -> Self {
        children.into_iter().fold(self, Self::child)
    }

    /// Adds text after the children so far.
    pub fn text(self, text: impl AsRef<str>) -> Self {
        _ = self.element().append_with_str_1(text.as_ref());
        self
    }

    pub fn attr(self, name: &str, value: impl Display) -> Self {
        self.set_attribute(name, &value);
        self
    }

    pub fn attr_if(self, applies: bool, name: &str, value: impl Display) -> Self {
        if applies { self.attr(name, value) } else { self }
    }

    fn set_attribute(&self, name: &str, value: &dyn Display) {
        _ = self.element().set_attribute(name, &value.to_string());
    }

    pub fn class_if(self, applies: bool, class: &str) -> Self {
        _ = self.element().class_list().toggle_with_force(class, applies);
        self
    }

    pub fn role(self, role: &str) -> Self {
        self.attr("role", role)
    }

    /// What a screen reader calls it.
    pub fn named(self, name: &str) -> Self {
        self.attr("aria-label", name)
    }

    /// Screen readers pass over it.
    pub fn decorative(self) -> Self {
        self.attr("aria-hidden", "true")
    }

    /// Adds text that follows what `text` reads.
    pub fn live_text(self, text: impl Fn() -> String + 'static) -> Self {
        let node = View(document().create_text_node("").into());
        self.child(
            node.follow(Box::new(text), "", |node, _, text| node.0.set_node_value(Some(text))),
        )
    }

    pub fn live_attr(self, name: &'static str, value: impl Fn() -> String + 'static) -> Self {
        self.follow(Box::new(value), name, |view, name, value| view.set_attribute(name, &value))
    }

    /// Touches the DOM only when the text differs, which spares the browser a layout.
    fn follow(
        self,
        text: Box<dyn Fn() -> String>,
        name: &'static str,
        write: fn(&Self, &str, &str),
    ) -> Self {
        let (view, mut written) = (self.clone(), None);
        effect(move || {
            let text = text();
            if written.as_ref() != Some(&text) {
                write(&view, name, written.insert(text));
            }
        });
        self
    }

    pub fn live_class(self, class: &'static str, applies: impl Fn() -> bool + 'static) -> Self {
        let view = self.clone();
        effect(move || _ = view.element().class_list().toggle_with_force(class, applies()));
        self
    }

    /// For what the user can change too, such as `value` and `checked`.
    pub fn live_prop(self, name: &'static str, value: impl Fn() -> JsValue + 'static) -> Self {
        let node = self.0.clone();
        effect(move || _ = Reflect::set(&node, &name.into(), &value()));
        self
    }

    pub fn on<E: JsCast>(self, event: &'static str, handle: impl Fn(&E) + 'static) -> Self {
        self.listen(event, Box::new(move |event| handle(event.unchecked_ref())))
    }

    pub fn on_click(self, press: impl Fn() + 'static) -> Self {
        self.listen("click", Box::new(move |_| press()))
    }

    fn listen(self, event: &'static str, handle: Box<dyn Fn(&Event)>) -> Self {
        let options = EventListenerOptions::enable_prevent_default();
        keep(EventListener::new_with_options(&self.0, event, options, move |event| {
            untrack(|| handle(event));
        }));
        self
    }
}
