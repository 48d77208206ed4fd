//! Who this tab's player is. It lasts as long as the tab, so a second tab is a second player.

use crate::browser::{self, session_storage};

const KEY: &str = "replab.player.key";
const NAME: &str = "replab.player.name";
const MANNERS: [&str; 20] = [
    "Agile", "Brave", "Calm", "Daring", "Eager", "Fair", "Gentle", "Hardy", "Jolly", "Keen",
    "Lucky", "Merry", "Nimble", "Plucky", "Quiet", "Rapid", "Swift", "Tidy", "Witty", "Zesty",
];
const ANIMALS: [&str; 20] = [
    "Badger", "Crane", "Dingo", "Egret", "Finch", "Gecko", "Heron", "Ibis", "Koala", "Lynx",
    "Marten", "Newt", "Otter", "Panda", "Quail", "Raven", "Stoat", "Tapir", "Vole", "Wren",
];

/// The secret by which a room knows the player again.
pub fn key() -> String {
    // Each draw is seeded afresh, with some fifty bits.
    let draw = || browser::random().u64(..);
    remembered(KEY, || format!("{:016x}{:016x}", draw(), draw()))
}

/// Nobody is asked for a name before playing.
pub fn name() -> String {
    let pick = |words: &[&'static str]| words[browser::random().usize(..words.len())];
    remembered(NAME, || format!("{} {}", pick(&MANNERS), pick(&ANIMALS)))
}

pub fn set_name(name: &str) {
    remember(NAME, name);
}

fn remember(item: &str, value: &str) {
    if let Some(storage) = session_storage() {
        _ = storage.set_item(item, value);
    }
}

fn remembered(item: &str, make_up: impl FnOnce() -> String) -> String {
    let value =
        session_storage().and_then(|storage| storage.get_item(item).ok()?).unwrap_or_else(make_up);
    remember(item, &value);
    value
}
