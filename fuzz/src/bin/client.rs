//! What a server sends, from its welcome on.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use replab_arena::view::Scene;
use replab_arena::{Client, Controls};
use replab_fuzz::{Moment, inputs, record, replay, seed};

static MOMENTS: LazyLock<Vec<Moment<Client>>> = LazyLock::new(|| record().down);

fuzz_target!(init: seed(inputs(&MOMENTS)), |input: &[u8]| {
    let Some((mut client, packets)) = replay(&MOMENTS, input) else { return };
    _ = packets.into_iter().try_for_each(|packet| {
        client.receive(packet)?;
        client.tick(Some(Controls::new([1.0, 1.0], 45.0, true)))
    });
    // A page goes on drawing a client whose connection has ended.
    Scene::of_client(&client);
});
