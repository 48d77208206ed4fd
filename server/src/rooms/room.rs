//! One room's task. It never waits for a socket, so no player can hold up another.

use std::collections::BTreeMap;
use std::sync::Arc;

use replab_shared::Level;
use replab_shared::room::{Post, Room, SocketId};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use tracing::Instrument;

use super::line::{Incoming, Line, Plug, Role};
use super::lobby::Listing;
use crate::close::Close;
use crate::limits;
use crate::metrics::Metrics;
use crate::ticks::{self, TICK};

/// How many actors there are of each class.
pub type Census = BTreeMap<String, i64>;

pub(super) enum Errand {
    Join(Role, oneshot::Sender<Result<Plug, Close>>),
    Hear(SocketId, Incoming),
    Census(oneshot::Sender<Census>),
    #[cfg(test)]
    Fault,
}

/// The room runs until its last handle is dropped. A panic in it ends that room alone.
#[derive(Clone)]
pub(super) struct RoomHandle(mpsc::Sender<Errand>);

impl RoomHandle {
    pub fn open(level: Level, listing: Listing, metrics: Arc<Metrics>) -> Self {
        let (handle, inbox) = mpsc::channel(limits::ROOM_INBOX);
        // So that a fault's line in the log names its room.
        let span = tracing::info_span!("room", code = listing.code.as_str());
        let task = async move {
            let room = Room::new(&level, fastrand::u64(..));
            Task { room, lines: BTreeMap::new(), listing, metrics, heavy_ticks: 0 }
                .run(inbox)
                .await;
        };
        tokio::spawn(task.instrument(span));
        Self(handle)
    }

    pub fn is_the_only_one(&self) -> bool {
        self.0.strong_count() == 1
    }

    pub async fn join(&self, role: Role) -> Result<Plug, Close> {
        self.ask(|reply| Errand::Join(role, reply)).await?
    }

    pub async fn census(&self) -> Result<Census, Close> {
        self.ask(Errand::Census).await
    }

    async fn ask<T>(&self, errand: impl FnOnce(oneshot::Sender<T>) -> Errand) -> Result<T, Close> {
        let (reply, answer) = oneshot::channel();
        self.tell(errand(reply)).await?;
        answer.await.map_err(|_| Close::RoomFailed)
    }

    pub async fn tell(&self, errand: Errand) -> Result<(), Close> {
        self.0.send(errand).await.map_err(|_| Close::RoomFailed)
    }
}

struct Task {
    room: Room,
    /// Before `lines`, so that the code is free by the time that a socket hears of the end.
    listing: Listing,
    lines: BTreeMap<SocketId, Line>,
    metrics: Arc<Metrics>,
    /// In a row.
    heavy_ticks: u32,
}

impl Task {
    async fn run(mut self, mut inbox: mpsc::Receiver<Errand>) {
        let mut ticks = ticks::every(TICK);
        while self.heavy_ticks < limits::HEAVY_TICKS {
            let due = ticks.tick().await;
            if inbox.is_closed() {
                return;
            }
            let started = Instant::now();
            // A packet acts only at a tick, so waking for each one would gain nothing.
            for _ in 0..inbox.len() {
                let Ok(errand) = inbox.try_recv() else { break };
                self.handle(errand);
            }
            self.tick(due, started);
        }
        tracing::warn!(room = self.listing.code.as_str(), "a class's level was too heavy");
        self.lines.into_values().for_each(|line| line.end(Close::TooHeavy));
    }

    // A reply fails only when the asker has gone, and then nobody needs it.
    fn handle(&mut self, errand: Errand) {
        match errand {
            Errand::Join(role, reply) => _ = reply.send(self.admit(role)),
            Errand::Census(reply) => _ = reply.send(self.census()),
            #[cfg(test)]
            Errand::Fault => panic!("a test asked for this"),
            // What an ended socket said last.
            Errand::Hear(socket, _) if !self.lines.contains_key(&socket) => {}
            Errand::Hear(socket, Incoming::Packet(packet)) => self.room.receive(socket, &packet),
            Errand::Hear(socket, Incoming::Request(request)) => self.room.request(socket, request),
            Errand::Hear(socket, Incoming::Order(order)) => self.room.order(socket, order),
            Errand::Hear(socket, Incoming::RoundTrip { ms }) => self.room.measure(socket, ms),
        }
    }

    fn admit(&mut self, role: Role) -> Result<Plug, Close> {
        // One who has just left may have made room.
        self.notice_departures();
        let socket = match role {
            Role::Plain => self.room.join(None)?,
            Role::Page { key } => self.room.join(Some(&key))?,
            Role::Presenter => self.room.new_socket(),
        };
        let (line, plug) = Line::new(socket);
        self.lines.insert(socket, line);
        Ok(plug)
    }

    fn notice_departures(&mut self) {
        self.lines.retain(|socket, line| {
            let Some(how) = line.departure() else { return true };
            self.room.leave(*socket, how);
            false
        });
    }

    fn tick(&mut self, due: Instant, started: Instant) {
        self.notice_departures();
        let Self { room, lines, metrics, .. } = self;
        room.tick(&mut |socket, post| match (post, lines.get(&socket)) {
            (Post::Packet(packet), Some(line)) if !line.send_packet(packet) => {
                metrics.packets_dropped.inc();
            }
            (Post::Notice(notice), Some(line)) => line.send_notice(notice),
            (Post::End(why), _) => {
                if let Some(line) = lines.remove(&socket) {
                    line.end(why.into());
                }
            }
            _ => {}
        });
        if self.lines.is_empty() && self.room.is_deserted() {
            self.listing.withdraw_if_unused();
        }

        let taken = started.elapsed();
        let is_heavy = taken > limits::HEAVY_TICK && self.room.has_own_level();
        self.heavy_ticks = if is_heavy { self.heavy_ticks + 1 } else { 0 };
        self.metrics.tick_seconds.observe(taken.as_secs_f64());
        if due.elapsed() > TICK {
            self.metrics.late_ticks.inc();
        }
    }

    fn census(&self) -> Census {
        let mut census = Census::new();
        for class in self.room.server().actor_classes() {
            *census.entry(class.to_owned()).or_default() += 1;
        }
        census
    }
}
