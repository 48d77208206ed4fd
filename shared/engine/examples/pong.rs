//! Pong for two: a whole game on `replab-engine`, played over a bad network.
//!
//! `cargo run -p replab-engine --example pong` prints the court as each machine sees it.

use replab_engine::actor::{self, LOCATION};
use replab_engine::{
    ActorId, Axis, ClassBuilder, ClassId, Classes, Client, ConnectionId, Disconnect, Game, Input,
    Level, Rng, Route, Server, Text, Vec2, World, classes, functions, variables,
};

// The game. Lengths are centimetres, and speeds are centimetres a tick.

const COURT: Vec2 = Vec2::new(1200, 600);
const PADDLE_SPEED: i32 = 12;
/// From a paddle's middle to its end.
const PADDLE_REACH: i32 = 70;

classes! {
    Actor => |_| ();
    PADDLE: "Paddle" extends ACTOR => paddle::declare;
    BALL: "Ball" extends ACTOR => ball::declare;
}

mod paddle {
    use super::*;

    variables! {
        after actor::VARIABLES;
        pub SCORE: u32 = "Score";
        pub CHEERS: u32 = "Cheers";
    }

    functions! {
        after actor::FUNCTIONS;
        pub CHEER() = "Cheer";
    }

    pub fn declare(class: &mut ClassBuilder) {
        class.moves();
        // State replicates. Each client ends with the server's value, however many packets are lost.
        class.var(SCORE, 0).replicated();
        // An event is a call. This one runs on the player's own client, where a sound could play.
        class.var(CHEERS, 0);
        class.function(Route::Client, CHEER, |world, me, ()| {
            world.set(me, CHEERS, world.get(me, CHEERS) + 1);
        });
    }
}

mod ball {
    use super::*;

    variables! {
        after actor::VARIABLES;
        VELOCITY: Vec2 = "Velocity";
    }

    pub fn declare(class: &mut ClassBuilder) {
        class.moves();
        class.var(VELOCITY, Vec2::new(20, 9));
        class.every_tick(fly);
    }

    /// Only the server moves the ball. Clients interpolate between the places that it sends.
    fn fly(world: &mut World, me: ActorId) {
        let (true, &[left, right]) = (world.has_authority(me), world.all(PADDLE)) else { return };
        let mut velocity = world.get(me, VELOCITY);
        let mut at = world.get(me, LOCATION) + velocity;
        if at.y <= 0 || at.y >= COURT.y {
            velocity.y = -velocity.y;
        }
        if at.x <= 0 || at.x >= COURT.x {
            let (defender, attacker) = if at.x <= 0 { (left, right) } else { (right, left) };
            if (world.get(defender, LOCATION).y - at.y).abs() > PADDLE_REACH {
                world.set(attacker, paddle::SCORE, world.get(attacker, paddle::SCORE) + 1);
                world.call(attacker, paddle::CHEER, ());
                at = COURT.scaled(0.5);
            }
            velocity = Vec2::new(-velocity.x, world.rng.between(-18.0, 18.0) as i32);
        }
        world.set(me, LOCATION, at.clamp(Vec2::ZERO, COURT));
        world.set(me, VELOCITY, velocity);
    }
}

/// What a player holds down: -1 is up and 1 is down.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stick(i32);

impl Input for Stick {
    fn axes(&mut self) -> impl IntoIterator<Item = Axis<'_>> {
        [Axis::new("stick", &mut self.0, -1..=1)]
    }
}

#[derive(Clone)]
struct Pong;

impl Game for Pong {
    type Input = Stick;
    type Setup = ();
    const AVATAR: ClassId = PADDLE;

    fn classes() -> Classes {
        classes()
    }

    fn spawn_avatar(world: &mut World, name: Text, (): &()) -> Option<ActorId> {
        let x = *[0, COURT.x].get(world.all(PADDLE).len())?;
        world.spawn_avatar(PADDLE, name, &[LOCATION.is(Vec2::new(x, COURT.y / 2))])
    }

    /// The player's client runs this too, so the paddle moves at once.
    fn step(world: &mut World, me: ActorId, Stick(direction): &Stick) {
        let at = world.get(me, LOCATION) + Vec2::new(0, direction * PADDLE_SPEED);
        world.set(me, LOCATION, at.clamp(Vec2::ZERO, COURT));
    }
}

// The network. The engine has none, so this one is simulated. Sockets would go in its place.

/// One way of a link that loses a fifth of its packets, and holds the rest for 3 to 5 ticks.
#[derive(Default)]
struct Link(Vec<(u32, Vec<u8>)>);

impl Link {
    fn send(&mut self, packet: &[u8], now: u32, rng: &mut Rng) {
        if !rng.happens(0.2) {
            self.0.push((now + rng.between(3.0, 6.0) as u32, packet.to_vec()));
        }
    }

    fn arrivals(&mut self, now: u32) -> impl Iterator<Item = Vec<u8>> {
        self.0.extract_if(.., move |(due, _)| *due <= now).map(|(_, packet)| packet)
    }
}

struct Player {
    id: ConnectionId,
    client: Client<Pong>,
    up: Link,
    down: Link,
}

struct Match {
    server: Server<Pong>,
    players: [Player; 2],
    rng: Rng,
}

impl Match {
    fn new(seed: u64) -> Self {
        let mut level = Level::new(classes(), COURT);
        level.place(BALL, &[LOCATION.is(COURT.scaled(0.5))]);
        let mut server = Server::new(&level, seed);
        let players = ["Ada", "Bob"].map(|name| {
            let (up, down) = Default::default();
            Player { id: server.connect(), client: Client::new(name), up, down }
        });
        Self { server, players, rng: Rng::new(seed, "links", 0) }
    }

    /// One tick of every machine. `play` chooses each player's input from what that player sees.
    fn tick(&mut self, play: impl Fn(&World) -> Option<Stick>) -> Result<(), Disconnect> {
        let now = self.server.world().tick;
        for Player { id, client, up, down } in &mut self.players {
            down.arrivals(now).try_for_each(|packet| client.receive(&packet))?;
            client.tick(client.world().and_then(&play))?;
            client.outgoing().inspect(|packet| up.send(packet, now, &mut self.rng));
            up.arrivals(now).for_each(|packet| self.server.receive(*id, &packet));
        }
        self.server.tick();
        for (to, packet) in self.server.outgoing() {
            let player = self.players.iter_mut().find(|player| player.id == to);
            player.into_iter().for_each(|player| player.down.send(packet, now, &mut self.rng));
        }
        Ok(())
    }
}

fn follow_the_ball(world: &World) -> Option<Stick> {
    let [me, ball] = [world.local_avatar()?, *world.all(BALL).first()?];
    Some(Stick((world.get(ball, LOCATION).y - world.get(me, LOCATION).y) / PADDLE_SPEED))
}

fn describe(world: &World) -> String {
    let paddles = world.all(PADDLE).iter().map(|&id| {
        let (score, y) = (world.get(id, paddle::SCORE), world.get(id, LOCATION).y);
        format!("{} has {score} and is at {y:3} cm. ", world.name(id))
    });
    let ball = world.get(world.all(BALL)[0], LOCATION);
    format!("{}The ball is at ({}, {}).", paddles.collect::<String>(), ball.x, ball.y)
}

fn main() -> Result<(), Disconnect> {
    let mut game = Match::new(1);
    for second in (10..=60).step_by(10) {
        (0..10 * replab_engine::TICKS_PER_SECOND).try_for_each(|_| game.tick(follow_the_ball))?;
        println!("After {second} s\n  the server:  {}", describe(game.server.world()));
        for world in game.players.iter().filter_map(|player| player.client.world()) {
            println!("  a client:    {}", describe(world));
        }
    }
    Ok(())
}

#[cfg(test)]
#[path = "../tests/pong/mod.rs"]
mod tests;
