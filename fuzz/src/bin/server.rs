//! What a client sends. It may end its own connection, and nobody else's.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use replab_fuzz::{Moment, Room, inputs, record, replay, seed};

static MOMENTS: LazyLock<Vec<Moment<Room>>> = LazyLock::new(|| record().up);

fuzz_target!(init: seed(inputs(&MOMENTS)), |input: &[u8]| {
    let Some(((mut server, sender), packets)) = replay(&MOMENTS, input) else { return };
    for packet in packets {
        server.receive(sender, packet);
        server.tick();
        assert!(server.ended().all(|(id, _)| id == sender));
    }
    server.tick();
    assert!(server.ended().all(|(id, _)| id == sender));
});
