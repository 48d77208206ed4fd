use replab_arena::pawn::flashlight::TOGGLE;
use replab_arena::{Command, Controls, Press};
use serde_json::Value;

use crate::room::Room;

fn y(room: &Room) -> f64 {
    room.on_server("Ada")["Location"][1].as_f64().unwrap()
}

fn weapon(room: &Room, pawn: &str) -> Value {
    room.on_server(room.on_server(pawn)["Weapon"].as_str().unwrap())
}

/// Ada's clock runs five times too fast for this many of the server's ticks.
fn hurry(room: &mut Room, ticks: u32, controls: Controls) {
    for _ in 0..ticks {
        (0..5).for_each(|_| room.play(0, controls));
        room.tick_server();
    }
}

#[test]
fn a_client_that_ticks_too_often_moves_no_faster() {
    let mut room = Room::new();
    let start = y(&room);
    hurry(&mut room, 60, Controls::new([0.0, 1.0], 0.0, false));
    assert!((12.0..=12.21).contains(&(y(&room) - start)), "{} m", y(&room) - start);
}

#[test]
fn a_client_that_keeps_silent_saves_up_half_a_second_and_no_more() {
    let mut room = Room::new();
    let start = y(&room);
    (0..300).for_each(|_| room.tick_server());
    hurry(&mut room, 30, Controls::new([0.0, 1.0], 0.0, false));
    assert!((y(&room) - start - 9.0).abs() < 0.01, "{} m", y(&room) - start);
}

#[test]
fn a_client_that_ticks_too_often_fires_and_switches_no_sooner() {
    let mut room = Room::new();
    hurry(&mut room, 59, Controls::new([0.0, 0.0], 90.0, true));
    assert_eq!(weapon(&room, "Ada")["Ammo"], 24);

    hurry(&mut room, 10, Controls::default());
    Press::from(Command::SwitchWeapon(1)).on(&mut room.players[0].client);
    hurry(&mut room, 8, Controls::default());
    assert_eq!(weapon(&room, "Ada")["Class"], "Pistol");
    hurry(&mut room, 1, Controls::default());
    assert_eq!(weapon(&room, "Ada")["Class"], "Hammer");
}

#[test]
fn calls_and_commands_for_somebody_elses_pawn_do_nothing() {
    let mut room = Room::new();
    room.players[1].client.press(TOGGLE, ());
    Press::from(Command::ThrowWeapon).on(&mut room.players[1].client);
    let bobs = room.players[1].packet(Controls::default());
    let (mut honest, before) = (room.clone(), room.server.actors());

    room.send(0, &bobs);
    room.packets();
    assert_eq!(room.ended, []);
    assert_eq!(room.server.actors(), before);

    honest.send(1, &bobs);
    honest.packets();
    assert_eq!(honest.on_server("Bob")["bFlashlightOn"], true);
    assert_eq!(weapon(&honest, "Bob")["Class"], "Hammer");
}

/// Among these are a longer stride, and a call to each neighbouring actor and function.
#[test]
fn no_edit_of_one_or_two_bits_moves_a_pawn_faster_or_calls_what_a_client_may_not() {
    let mut room = Room::new();
    room.players[0].client.press(TOGGLE, ());
    let packet = room.players[0].packet(Controls::new([0.0, 1.0], 200.0, false));
    let start = y(&room);
    let (bob, pistol) = (room.on_server("Bob"), room.on_server("Ada")["Weapon"].take());
    for second in 0..packet.len() * 8 {
        for first in second.saturating_sub(4)..=second {
            let (mut server, mut edited) = (room.server.clone(), packet.clone());
            edited[second / 8] ^= 1 << (second % 8);
            edited[first / 8] ^= u8::from(first != second) << (first % 8);
            server.receive(room.players[0].id, &edited);
            server.tick();
            let after = server.actors();
            let ada = &after["Ada"];
            assert_eq!(after["Bob"], bob, "bits {first} and {second}");
            if !ada.is_null() {
                assert!((ada["Location"][1].as_f64().unwrap() - start).abs() < 0.41);
                assert_eq!(ada["Weapon"], pistol, "bits {first} and {second}");
                assert_eq!(ada["PendingWeapon"], Value::Null, "bits {first} and {second}");
            }
        }
    }
}
