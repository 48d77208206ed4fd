//! Parts of the page whose elements come and go.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use reactive_graph::owner::Owner;
use web_sys::{Element, Node};

use super::{View, Watch, document, effect, group, keep, untrack};

/// A part that is made again when what it reads changes. That loses the focus, so a part with
/// controls should read little.
pub fn live(part: impl Fn() -> View + 'static) -> View {
    any_live(Box::new(part))
}

fn any_live(part: Box<dyn Fn() -> View>) -> View {
    let (start, end) = (marker(), marker());
    let region = group([View::new(start.clone()), View::new(end.clone())]);
    effect(move || {
        let Some(parent) = end.parent_node() else { return };
        while let Some(old) = start.next_sibling().filter(|node| *node != end) {
            _ = parent.remove_child(&old);
        }
        _ = parent.insert_before(part().node(), Some(&end));
    });
    region
}

/// A part that is there while a condition holds.
pub fn when(
    holds: impl Fn() -> bool + Send + Sync + 'static,
    part: impl Fn() -> View + 'static,
) -> View {
    let holds = Watch::new(holds);
    live(move || if holds.get() { untrack(&part) } else { View::default() })
}

/// One element for each item, which stays for as long as an equal item does.
pub fn each<T: PartialEq + 'static>(
    items: impl Fn() -> Vec<T> + 'static,
    element: impl Fn(&T) -> View + 'static,
) -> View {
    any_each(
        Box::new(move || items().into_iter().map(|item| Box::new(item) as Item).collect()),
        Box::new(move |item| element(item.downcast_ref().expect("it is one of the items"))),
        |a, b| a.downcast_ref::<T>() == b.downcast_ref::<T>(),
    )
}

type Item = Box<dyn Any>;

struct Row {
    item: Item,
    view: View,
    _signals: Owner,
}

fn any_each(
    items: Box<dyn Fn() -> Vec<Item>>,
    element: Box<dyn Fn(&Item) -> View>,
    are_equal: fn(&Item, &Item) -> bool,
) -> View {
    let end = marker();
    let region = group([View::new(end.clone())]);
    let rows = Rc::new(RefCell::new(Vec::<Row>::new()));
    let shown = Rc::downgrade(&rows);
    keep(rows);
    effect(move || {
        let Some((rows, parent)) = shown.upgrade().zip(end.parent_node()) else { return };
        let (items, mut old) = (items(), rows.take());
        // Or the effect would own the new rows, and end them when it next runs.
        if let Some(effect) = Owner::current() {
            effect.unset();
        }
        let row_for = |item| match old.iter().position(|row| are_equal(&row.item, &item)) {
            Some(index) => old.remove(index),
            None => {
                let owner = Owner::new();
                Row { view: owner.with(|| untrack(|| element(&item))), item, _signals: owner }
            }
        };
        let new: Vec<_> = items.into_iter().map(row_for).collect();
        old.into_iter().for_each(|row| row.view.cast::<Element>().remove());
        let mut next = &end;
        for node in new.iter().rev().map(|row| row.view.node()) {
            if node.next_sibling().as_ref() != Some(next) {
                _ = parent.insert_before(node, Some(next));
            }
            next = node;
        }
        rows.replace(new);
    });
    region
}

/// Holds a region's place. CSS's `:empty` overlooks a comment.
fn marker() -> Node {
    document().create_comment("").into()
}
