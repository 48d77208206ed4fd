//! A program that uses every documented item of `replab-shared` 0.1.0, and no other.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;

use replab_shared::{
    Bot, Client, Command, ConnectionId, Controls, Disconnect, Level, MAX_CLIENT_PACKET,
    MAX_SCENARIO_BYTES, Scenario, ScenarioError, Server, TICKS_PER_SECOND,
};
use serde_json::{Value, json};

/// The signatures and traits. The compiler checks them.
const _: () = {
    type Parsed = Result<Scenario, ScenarioError>;
    type ReadFile<'a> = &'a dyn Fn(&str) -> Result<String, String>;

    let _: fn(u64) -> Bot = Bot::new;
    let _: fn(&mut Bot, &mut Client) -> Controls = Bot::play;

    let _: fn(&str) -> Client = Client::new;
    let _: fn(&mut Client, &[u8]) -> Result<(), Disconnect> = Client::receive;
    let _: fn(&mut Client, Option<Controls>) -> Result<(), Disconnect> = Client::tick;
    let _: fn(&Client) -> Option<&[u8]> = Client::outgoing;
    let _: fn(&mut Client, Command) = Client::command;
    let _: fn(&mut Client) = Client::toggle_flashlight;
    let _: fn(&Client) -> bool = Client::is_playing;
    let _: fn(&Client) -> u32 = Client::round_trip_ticks;
    let _: fn(&Client) -> Value = Client::actors;

    let _: fn(u8) -> Command = Command::SwitchWeapon;
    let _: fn([f32; 2], f32, bool) -> Controls = Controls::new;
    let _: fn(&'static str) -> Disconnect = Disconnect::Malformed;
    let _: fn() -> Level = Level::arena;

    let _: fn(&str) -> Parsed = Scenario::parse;
    let _: fn(&str, ReadFile) -> Parsed = Scenario::parse_with_files;
    let _: fn(&Scenario) -> &[ScenarioError] = Scenario::warnings;
    let _: fn(&Scenario) -> Option<&str> = Scenario::title;
    let _: fn(&Scenario) -> &Level = Scenario::level;
    let _: fn(&ScenarioError) -> usize = ScenarioError::line;
    let _: fn(&ScenarioError) -> &str = ScenarioError::message;

    let _: fn(&Level, u64) -> Server = Server::new;
    let _: fn(&mut Server) -> ConnectionId = Server::connect;
    let _: fn(&mut Server, ConnectionId, &[u8]) = Server::receive;
    let _: fn(&mut Server, ConnectionId, &str) = Server::disconnect;
    let _: fn(&mut Server) = Server::tick;
    let _: fn(&Server) -> Value = Server::actors;

    const fn is_a_value<T: Clone + Send + Sync + Unpin + 'static>() {}
    const fn is_debug<T: Debug>() {}
    const fn is_an_error<T: Error + Eq>() {}
    const fn is_a_key<T: Copy + Debug + Ord + Hash>() {}
    const fn is_a_choice<T: Copy + Debug + Eq>() {}
    const fn has_a_default<T: Copy + Debug + Default + PartialEq>() {}

    is_a_value::<(Bot, Client, Command, ConnectionId, Controls)>();
    is_a_value::<(Disconnect, Level, Scenario, ScenarioError, Server)>();
    is_debug::<(Level, Scenario)>();
    is_an_error::<Disconnect>();
    is_an_error::<ScenarioError>();
    is_a_key::<ConnectionId>();
    is_a_choice::<Command>();
    has_a_default::<Controls>();
};

/// The two signatures that a function pointer cannot spell.
fn outgoing(server: &Server) -> impl Iterator<Item = (ConnectionId, &[u8])> + Send + Sync {
    server.outgoing()
}

fn ended(server: &Server) -> impl Iterator<Item = (ConnectionId, &Disconnect)> + Send + Sync {
    server.ended()
}

/// One start, with a crate in reach of it.
const YARD: &str = "title = 'A yard'
    actor = [
      { class = 'PlayerStart', location = [10, 10] },
      { name = 'Box', class = 'Crate', location = [10, 11.5] },
    ]";

/// A server and one player, Ada, with nothing between them.
#[derive(Clone)]
struct Game {
    server: Server,
    client: Client,
    connection: ConnectionId,
}

impl Game {
    fn new(level: &Level) -> Self {
        let mut server = Server::new(level, 0);
        let connection = server.connect();
        let mut game = Self { server, client: Client::new("Ada"), connection };
        game.wait(10);
        game
    }

    fn in_the_yard() -> Self {
        Self::new(Scenario::parse(YARD).unwrap().level())
    }

    fn tick(&mut self, controls: Option<Controls>) {
        self.client.tick(controls).unwrap();
        if let Some(packet) = self.client.outgoing() {
            self.server.receive(self.connection, packet);
        }
        self.server.tick();
        for (_, packet) in outgoing(&self.server).filter(|(to, _)| *to == self.connection) {
            self.client.receive(packet).unwrap();
        }
    }

    fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(Some(Controls::default())));
    }

    fn press(&mut self, command: Command) {
        self.client.command(command);
        self.wait(TICKS_PER_SECOND);
    }

    /// Her pawn's variables on the server.
    fn ada(&self) -> Value {
        self.server.actors()["Ada"].clone()
    }

    fn weapon(&self) -> Value {
        self.server.actors()[self.ada()["Weapon"].as_str().unwrap()].clone()
    }

    /// Why the server ends Ada's connection when it gets this packet.
    fn refusal(&mut self, packet: &[u8]) -> Disconnect {
        self.server.receive(self.connection, packet);
        self.server.tick();
        let (connection, why) = ended(&self.server).next().unwrap();
        assert_eq!(connection, self.connection);
        why.clone()
    }
}

#[test]
fn the_constants_keep_their_values() {
    let constants: (u32, usize, usize) = (TICKS_PER_SECOND, MAX_CLIENT_PACKET, MAX_SCENARIO_BYTES);
    assert_eq!(constants, (30, 8192, 4 << 20));
}

#[test]
fn a_client_holds_nothing_until_it_has_joined_the_arena() {
    let client = Client::new("Ada");
    assert_eq!((client.is_playing(), client.outgoing(), client.actors()), (false, None, json!({})));

    let game = Game::new(&Level::arena());
    assert!(game.client.is_playing());
    assert_eq!(game.client.actors()["Ada"]["Role"], "ROLE_AutonomousProxy");
    assert_eq!(game.client.actors()["VaultDoor"]["Class"], "Door");
    assert_eq!(game.ada()["Role"], "ROLE_Authority");
}

#[test]
fn controls_walk_aim_and_fire() {
    let mut game = Game::in_the_yard();
    (0..TICKS_PER_SECOND).for_each(|_| game.tick(Some(Controls::new([5.0, 0.0], 90.0, true))));
    let ada = game.ada();
    assert_eq!((&ada["Location"], &ada["Aim"]), (&json!([16, 10]), &json!(90)));
    assert_eq!(game.client.actors()["Ada"]["Location"], ada["Location"]);
    assert_eq!(game.weapon()["Ammo"], 27);
    assert_eq!(Controls::default(), Controls::new([0.0, 0.0], 360.0, false));
}

#[test]
fn a_client_with_no_controls_keeps_up_with_the_server() {
    let mut game = Game::in_the_yard();
    let (mut other, connection) = (Client::new("Ben"), game.server.connect());
    other.tick(None).unwrap();
    game.server.receive(connection, other.outgoing().unwrap());
    (0..10).for_each(|_| game.tick(None));
    assert_eq!(game.client.actors()["Ben"]["Role"], "ROLE_SimulatedProxy");
}

#[test]
fn commands_switch_throw_and_grab() {
    let mut game = Game::in_the_yard();
    for (command, weapon) in [
        (Command::SwitchWeapon(1), "Hammer"),
        (Command::NextWeapon, "Pistol"),
        (Command::PrevWeapon, "Hammer"),
        (Command::SwitchToBestWeapon, "Pistol"),
        (Command::Grab, "Pistol"),
    ] {
        game.press(command);
        assert_eq!(game.weapon()["Class"], weapon, "after {command:?}");
    }
    assert_eq!(game.ada()["CarriedDecoration"], "Box");
    game.press(Command::ThrowWeapon);
    assert_eq!(game.weapon()["Class"], "Hammer");
}

#[test]
fn the_flashlight_comes_on_at_once_and_then_on_the_server() {
    let mut game = Game::in_the_yard();
    game.client.toggle_flashlight();
    assert_eq!(game.client.actors()["Ada"]["bFlashlightOn"], true);
    assert_eq!(game.ada()["bFlashlightOn"], false);
    game.wait(2);
    assert_eq!(game.ada()["bFlashlightOn"], true);
}

#[test]
fn the_round_trip_is_the_inputs_that_are_not_answered() {
    let mut client = Game::in_the_yard().client;
    assert_eq!(client.round_trip_ticks(), 0);
    (0..7).for_each(|_| client.tick(Some(Controls::new([1.0, 0.0], 0.0, false))).unwrap());
    assert_eq!(client.round_trip_ticks(), 7);
}

#[test]
fn a_bots_seed_decides_how_it_plays() {
    let start = Game::new(&Level::arena());
    let played_by = |mut bot: Bot| {
        let mut game = start.clone();
        for _ in 0..10 * TICKS_PER_SECOND {
            let controls = bot.play(&mut game.client);
            game.tick(Some(controls));
        }
        game.ada()
    };
    let ada = played_by(Bot::new(1));
    assert_ne!(ada["Location"], start.ada()["Location"]);
    assert_eq!(played_by(Bot::new(1)), ada);
    assert_ne!(played_by(Bot::new(2)), ada);
}

#[test]
fn disconnecting_destroys_the_pawn_and_the_id_is_never_used_again() {
    let mut game = Game::in_the_yard();
    game.server.disconnect(game.connection, "She went home.");
    game.server.tick();
    assert_eq!(game.ada(), Value::Null);
    assert_eq!((outgoing(&game.server).count(), ended(&game.server).count()), (0, 0));
    assert_ne!(game.server.connect(), game.connection);
}

#[test]
fn the_server_ends_a_connection_for_a_bad_packet() {
    let game = Game::in_the_yard();
    assert_eq!(game.clone().refusal(&[0; MAX_CLIENT_PACKET + 1]), Disconnect::Oversized);
    assert!(matches!(game.clone().refusal(b""), Disconnect::Malformed(cause) if !cause.is_empty()));

    let mut future = game.clone();
    (0..5).for_each(|_| future.tick(Some(Controls::new([1.0, 0.0], 0.0, false))));
    let packet = future.client.outgoing().unwrap();
    assert_eq!(game.clone().refusal(packet), Disconnect::FalseAcknowledgement);
}

#[test]
fn a_client_of_the_old_release_is_told_that_it_is_another_build() {
    const FIRST_PACKET: &[u8] = &[1, 82, 101, 112, 78, 49, 131, 94, 23, 68, 22, 6];
    let mut server = Server::new(&Level::arena(), 0);
    let connection = server.connect();
    server.receive(connection, FIRST_PACKET);
    server.tick();
    assert_eq!(Vec::from_iter(ended(&server)), [(connection, &Disconnect::OtherBuild)]);
}

#[test]
fn a_client_gives_up_when_too_many_reliable_calls_wait() {
    let mut client = Game::in_the_yard().client;
    (0..1025).for_each(|_| client.toggle_flashlight());
    assert_eq!(client.tick(None), Err(Disconnect::ReliableBacklog));
}

#[test]
fn each_disconnect_is_a_sentence_for_the_player() {
    for (why, words) in [
        (Disconnect::OtherBuild, "reload"),
        (Disconnect::Malformed("it is too short"), "it is too short"),
        (Disconnect::Oversized, "8192"),
        (Disconnect::FalseAcknowledgement, "never sent"),
        (Disconnect::ReliableBacklog, "reliable calls"),
        (Disconnect::Full, "full"),
    ] {
        let sentence = why.to_string();
        assert!(sentence.contains(words) && sentence.ends_with('.'), "{sentence}");
    }
}

#[test]
fn a_scenario_has_its_title_and_warnings() {
    let yard = Scenario::parse(YARD).unwrap();
    assert_eq!((yard.title(), yard.warnings()), (Some("A yard"), &[][..]));

    let odd = Scenario::parse("\nscript = 'var repnotify bool bOn;'").unwrap();
    let [warning] = odd.warnings() else { panic!("{:?}", odd.warnings()) };
    assert_eq!((odd.title(), warning.line()), (None, 2));
    assert!(warning.message().contains("bOn"), "{warning}");
}

#[test]
fn a_bad_scenario_is_refused_with_its_line_and_cause() {
    let error = Scenario::parse("\n\nactor = [{ class = 'Dor' }]").unwrap_err();
    assert!(error.line() == 3 && error.message().contains("`Door`"), "{error}");
    assert_eq!(error.to_string(), format!("line 3: {}", error.message()));

    assert!(Scenario::parse(&" ".repeat(MAX_SCENARIO_BYTES)).is_ok());
    assert!(Scenario::parse(&" ".repeat(MAX_SCENARIO_BYTES + 1)).is_err());
}

#[test]
fn a_script_is_read_from_a_file_and_reaches_the_client() {
    let text = "script = 'Lamp.uc'\nactor = [{ name = 'Light', class = 'Lamp', Watts = 60 }]";
    let read_file = |name: &str| match name {
        "Lamp.uc" => Ok("class Lamp extends Actor; var int Watts;".to_owned()),
        _ => Err("it is not in this folder".to_owned()),
    };
    let game = Game::new(Scenario::parse_with_files(text, &read_file).unwrap().level());
    assert_eq!(game.client.actors()["Light"]["Watts"], 60);

    let error = Scenario::parse_with_files("script = 'Other.uc'", &read_file).unwrap_err();
    assert!(error.message().contains("it is not in this folder"), "{error}");
    assert!(Scenario::parse(text).is_err());
}
