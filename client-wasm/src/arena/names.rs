//! A name for a player who has not been asked for one.

use fastrand::Rng;

const MANNERS: [&str; 20] = [
    "Agile", "Brave", "Calm", "Daring", "Eager", "Fair", "Gentle", "Hardy", "Jolly", "Keen",
    "Lucky", "Merry", "Nimble", "Plucky", "Quiet", "Rapid", "Swift", "Tidy", "Witty", "Zesty",
];
const ANIMALS: [&str; 20] = [
    "Badger", "Crane", "Dingo", "Egret", "Finch", "Gecko", "Heron", "Ibis", "Koala", "Lynx",
    "Marten", "Newt", "Otter", "Panda", "Quail", "Raven", "Stoat", "Tapir", "Vole", "Wren",
];

pub fn generate(chance: &mut Rng) -> String {
    format!("{} {}", MANNERS[chance.usize(..MANNERS.len())], ANIMALS[chance.usize(..ANIMALS.len())])
}
