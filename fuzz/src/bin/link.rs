//! A share link, from its fragment to the Lab's first ticks.

#![no_main]

use libfuzzer_sys::fuzz_target;
use replab_fuzz::{scripted_arena, seed};
use replab_lab::share::{pack, unpack};
use replab_lab::{Lab, starters};

fn inputs() -> impl Iterator<Item = Vec<u8>> {
    let texts = starters().into_iter().map(|(_, text)| text).chain([scripted_arena()]);
    texts.flat_map(|text| [pack(&text), text]).map(String::into_bytes)
}

fuzz_target!(init: seed(inputs()), |input: &[u8]| {
    let Ok(input) = str::from_utf8(input) else { return };
    // A change to packed bytes spoils their checksum, so other inputs stand for what a link holds.
    let text = if input.starts_with("v=") {
        let Ok(shared) = unpack(input) else { return };
        shared.text
    } else {
        input.to_owned()
    };
    if let Ok(mut lab) = Lab::new(&text) {
        lab.seek(3);
    }
});
