//! The tests of `examples/pong.rs`. They are kept apart so that the example is only the game.

use super::*;

fn play(game: &mut Match, ticks: u32, input: impl Fn(&World) -> Option<Stick>) {
    (0..ticks).for_each(|_| game.tick(&input).unwrap());
}

fn height_of(name: &str, world: &World) -> i32 {
    world.get(world.find(name).unwrap(), LOCATION).y
}

#[test]
fn a_paddle_moves_at_once_and_is_never_corrected_however_many_packets_are_lost() {
    for seed in 0..20 {
        let mut game = Match::new(seed);
        play(&mut game, 90, |_| Some(Stick(0)));
        let start = COURT.y / 2;
        for ticks in 1..=20 {
            play(&mut game, 1, |_| Some(Stick(1)));
            let own = height_of("Ada", game.players[0].client.world().unwrap());
            assert_eq!(own, start + ticks * PADDLE_SPEED, "seed {seed}");
            assert!(height_of("Ada", game.server.world()) < own, "the server is behind");
        }
        play(&mut game, 60, |_| Some(Stick(0)));
        let worlds = [game.server.world(), game.players[1].client.world().unwrap()];
        assert_eq!(worlds.map(|world| height_of("Ada", world)), [start + 20 * PADDLE_SPEED; 2]);
    }
}

#[test]
fn every_machine_ends_with_the_same_score_and_each_point_is_cheered_once() {
    for seed in 0..20 {
        let mut game = Match::new(seed);
        play(&mut game, 1800, follow_the_ball);
        let ball = game.server.world().all(BALL)[0];
        game.server.world_mut().destroy(ball);
        play(&mut game, 90, follow_the_ball);

        let truth = game.server.actors();
        assert!(truth["Ada"]["Score"] != 0 || truth["Bob"]["Score"] != 0, "seed {seed}");
        for (player, name) in game.players.iter().zip(["Ada", "Bob"]) {
            let seen = player.client.actors();
            assert_eq!(seen.as_object().unwrap().len(), 2, "the ball has gone");
            assert_eq!(seen[name]["Cheers"], truth[name]["Score"], "seed {seed}");
            for paddle in ["Ada", "Bob"] {
                assert_eq!(seen[paddle]["Score"], truth[paddle]["Score"], "seed {seed}");
                assert_eq!(seen[paddle]["Location"], truth[paddle]["Location"], "seed {seed}");
            }
        }
    }
}

#[test]
fn a_stick_that_is_pushed_too_far_moves_no_faster() {
    let mut game = Match::new(0);
    play(&mut game, 90, |_| Some(Stick(0)));
    play(&mut game, 5, |_| Some(Stick(1000)));
    play(&mut game, 60, |_| Some(Stick(0)));
    assert_eq!(height_of("Ada", game.server.world()), COURT.y / 2 + 5 * PADDLE_SPEED);
}

#[test]
fn a_third_player_is_turned_away() {
    let mut game = Match::new(0);
    play(&mut game, 90, follow_the_ball);
    let (id, mut third) = (game.server.connect(), Client::<Pong>::new("Cy"));
    third.tick(None).unwrap();
    game.server.receive(id, third.outgoing().unwrap());
    play(&mut game, 2, follow_the_ball);
    assert_eq!(Vec::from_iter(game.server.ended()), [(id, &Disconnect::Full)]);
}
