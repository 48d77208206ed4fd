//! Packets carry only the low 16 bits of a tick or a sequence number.

use crate::support::*;

const WRAP: u32 = 1 << 16;

#[test]
fn a_game_goes_on_across_the_wrap_of_ticks_and_sequence_numbers() {
    let game = relay("")
        .client("A", "location = [10, 10]")
        .client("Late", &format!("join = {}, {TERRIBLE}", WRAP - 3))
        .step(WRAP - 100, "A", "link = { delay_ms = 50, jitter_ms = 100, loss = 0.2 }")
        .step(WRAP - 50, SERVER, "event = 'boom', repeat = 100")
        .step(WRAP - 50, "A", "call = 'A.ServerEmote', args = ['bow'], repeat = 100")
        .step(WRAP - 100, "A", "drop = 'up', repeat = 5")
        .walk("A", WRAP - 50..WRAP + 50, [1, 0])
        .play(WRAP + 150);
    for machine in [SERVER, "A", "Late"] {
        let actors = game.actors(machine);
        assert_eq!(actors["A"]["Location"], json!([30, 10]), "{machine}");
        assert_eq!(actors["A"]["Emote"]["Count"], 100, "{machine}");
        assert!(machine == SERVER || actors["Sparks"]["Bursts"] == 100, "{machine}");
    }
}

#[test]
fn a_link_that_is_silent_for_longer_than_half_the_wrap_recovers() {
    let game = relay("")
        .client("A", "location = [10, 10]")
        .step(20, "A", "link = { loss = 1 }")
        .event(30, "boom", 2)
        .step(WRAP / 2 + 500, "A", PERFECT)
        .call(WRAP / 2 + 550, "A", "A.ServerEmote('bow')")
        .play(WRAP / 2 + 600);
    assert_eq!(game.actors("A")["Sparks"]["Bursts"], 2);
    assert_eq!(game.actors("A")["A"]["Emote"]["Count"], 1);
}
