//! One room's task. It never waits for a socket, so no player can hold up another.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::body::Bytes;
use replab_shared::{ConnectionId, Level, Server};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use crate::close::Close;
use crate::limits;
use crate::metrics::Metrics;
use crate::ticks::{self, TICK};

/// How many actors there are of each class.
pub type Census = BTreeMap<String, i64>;

enum Request {
    Join(oneshot::Sender<(ConnectionId, Outbox)>),
    Packet(ConnectionId, Bytes),
    Census(oneshot::Sender<Census>),
}

/// The room runs until its last handle is dropped. A panic in it ends that room alone.
#[derive(Clone)]
pub struct RoomHandle(mpsc::Sender<Request>);

impl RoomHandle {
    pub fn open(level: Level, metrics: Arc<Metrics>) -> Self {
        let (handle, inbox) = mpsc::channel(limits::ROOM_INBOX);
        tokio::spawn(async move {
            let server = Server::new(&level, fastrand::u64(..));
            Room { server, players: BTreeMap::new(), metrics }.run(inbox).await;
        });
        Self(handle)
    }

    pub async fn join(&self) -> Result<(ConnectionId, Outbox), Close> {
        self.ask(Request::Join).await
    }

    pub async fn census(&self) -> Result<Census, Close> {
        self.ask(Request::Census).await
    }

    pub async fn deliver(&self, id: ConnectionId, packet: Bytes) -> Result<(), Close> {
        self.tell(Request::Packet(id, packet)).await
    }

    async fn ask<T>(&self, request: fn(oneshot::Sender<T>) -> Request) -> Result<T, Close> {
        let (reply, answer) = oneshot::channel();
        self.tell(request(reply)).await?;
        answer.await.map_err(|_| Close::RoomFailed)
    }

    async fn tell(&self, request: Request) -> Result<(), Close> {
        self.0.send(request).await.map_err(|_| Close::RoomFailed)
    }
}

/// What a room has for one player. Dropping it leaves the game.
pub struct Outbox {
    packets: mpsc::Receiver<Bytes>,
    ending: oneshot::Receiver<Close>,
}

impl Outbox {
    /// The next packet, or why there will be no more.
    pub async fn next(&mut self) -> Result<Bytes, Close> {
        let packet = self.packets.recv().await;
        packet.ok_or_else(|| self.ending.try_recv().unwrap_or(Close::RoomFailed))
    }
}

/// The room's end of an `Outbox`.
struct Player {
    packets: mpsc::Sender<Bytes>,
    ending: oneshot::Sender<Close>,
}

struct Room {
    server: Server,
    players: BTreeMap<ConnectionId, Player>,
    metrics: Arc<Metrics>,
}

impl Room {
    async fn run(mut self, mut inbox: mpsc::Receiver<Request>) {
        let mut ticks = ticks::every(TICK);
        loop {
            tokio::select! {
                due = ticks.tick() => {
                    // Even a room that is always behind takes in what came before each tick.
                    for _ in 0..inbox.len() {
                        let Ok(request) = inbox.try_recv() else { break };
                        self.handle(request);
                    }
                    self.tick(due);
                }
                request = inbox.recv() => match request {
                    Some(request) => self.handle(request),
                    None => return,
                },
            }
        }
    }

    // A reply fails only when the asker has gone, and then nobody needs it.
    fn handle(&mut self, request: Request) {
        match request {
            Request::Join(reply) => _ = reply.send(self.admit()),
            Request::Packet(id, packet) => self.server.receive(id, &packet),
            Request::Census(reply) => _ = reply.send(self.census()),
        }
    }

    fn admit(&mut self) -> (ConnectionId, Outbox) {
        let id = self.server.connect();
        let (packet_sender, packets) = mpsc::channel(limits::PLAYER_OUTBOX);
        let (ending_sender, ending) = oneshot::channel();
        self.players.insert(id, Player { packets: packet_sender, ending: ending_sender });
        (id, Outbox { packets, ending })
    }

    fn tick(&mut self, due: Instant) {
        let started = Instant::now();
        for (id, _) in self.players.extract_if(.., |_, player| player.packets.is_closed()) {
            self.server.disconnect(id, "The socket closed.");
        }
        self.server.tick();
        self.post_packets();
        for (id, why) in self.server.ended() {
            if let Some(player) = self.players.remove(&id) {
                _ = player.ending.send(why.into());
            }
        }

        self.metrics.tick_seconds.observe(started.elapsed().as_secs_f64());
        if due.elapsed() > TICK {
            self.metrics.late_ticks.inc();
        }
    }

    fn post_packets(&self) {
        for (id, packet) in self.server.outgoing() {
            let Some(player) = self.players.get(&id) else { continue };
            if player.packets.try_send(Bytes::copy_from_slice(packet)).is_err() {
                self.metrics.packets_dropped.inc();
            }
        }
    }

    fn census(&self) -> Census {
        let mut census = Census::new();
        for class in self.server.actor_classes() {
            *census.entry(class.to_owned()).or_default() += 1;
        }
        census
    }
}

#[cfg(test)]
mod tests {
    use replab_shared::{Bot, Client};

    use super::*;

    /// Over a socket, the system's buffers would take many minutes to fill.
    #[tokio::test(start_paused = true)]
    async fn a_full_outbox_loses_its_packets_while_the_room_plays_on() {
        let metrics = Arc::new(Metrics::new().unwrap());
        let room = RoomHandle::open(Level::arena(), metrics.clone());
        let mut players = Vec::new();
        for seed in 0..2 {
            let Ok((id, outbox)) = room.join().await else { panic!("the room failed") };
            players.push((id, outbox, Client::new("Player"), Bot::new(seed)));
        }

        let mut read = 0;
        for _ in 0..90 {
            for (id, _, client, bot) in &mut players {
                let controls = bot.play(client);
                client.tick(Some(controls)).unwrap();
                if let Some(packet) = client.outgoing() {
                    assert!(room.deliver(*id, Bytes::copy_from_slice(packet)).await.is_ok());
                }
            }
            tokio::time::sleep(TICK).await;
            let (_, outbox, reader, _) = &mut players[0];
            while let Ok(packet) = outbox.packets.try_recv() {
                reader.receive(&packet).unwrap();
                read += 1;
            }
        }

        assert!(read > 60, "the reader got {read} packets");
        assert_eq!(players[1].1.packets.len(), limits::PLAYER_OUTBOX);
        assert!(metrics.packets_dropped.get() > 0);
    }
}
