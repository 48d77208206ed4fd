//! Opens a room for its first player, and frees it after its last.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use futures_util::future::join_all;
use replab_shared::{ConnectionId, Level};

use super::RoomCode;
use super::room::{Census, Outbox, RoomHandle};
use crate::close::Close;
use crate::limits;
use crate::metrics::Metrics;

pub struct Lobby {
    level: Level,
    metrics: Arc<Metrics>,
    rooms: Mutex<BTreeMap<RoomCode, OpenRoom>>,
}

struct OpenRoom {
    handle: RoomHandle,
    players: usize,
}

/// A player's way into a room.
pub struct Seat {
    place: Place,
    id: ConnectionId,
}

/// One of a room's limited places. Dropping it gives the place back, however its socket ended.
struct Place {
    lobby: Arc<Lobby>,
    code: RoomCode,
    room: RoomHandle,
}

impl Lobby {
    pub fn new(level: Level, metrics: Arc<Metrics>) -> Arc<Self> {
        Arc::new(Self { level, metrics, rooms: Mutex::default() })
    }

    pub async fn join(self: &Arc<Self>, code: RoomCode) -> Result<(Seat, Outbox), Close> {
        let place = self.reserve(code)?;
        let (id, outbox) = place.room.join().await?;
        Ok((Seat { place, id }, outbox))
    }

    /// Counts the actors of all rooms.
    pub async fn census(&self) -> Census {
        let rooms: Vec<_> = self.rooms().values().map(|room| room.handle.clone()).collect();
        let answers = join_all(rooms.iter().map(RoomHandle::census)).await;
        let mut total = Census::new();
        for (class, count) in answers.into_iter().flatten().flatten() {
            *total.entry(class).or_default() += count;
        }
        total
    }

    fn reserve(self: &Arc<Self>, code: RoomCode) -> Result<Place, Close> {
        let mut rooms = self.rooms();
        if rooms.values().map(|room| room.players).sum::<usize>() >= limits::PLAYERS {
            return Err(Close::ServerFull);
        }
        if rooms.len() >= limits::ROOMS && !rooms.contains_key(&code) {
            return Err(Close::TooManyRooms);
        }
        let room = rooms.entry(code.clone()).or_insert_with(|| {
            tracing::info!(room = code.as_str(), "room opened");
            self.metrics.rooms.inc();
            let handle = RoomHandle::open(self.level.clone(), self.metrics.clone());
            OpenRoom { handle, players: 0 }
        });
        if room.players >= limits::PLAYERS_PER_ROOM {
            return Err(Close::RoomFull);
        }
        room.players += 1;
        self.metrics.players.inc();
        Ok(Place { lobby: self.clone(), code, room: room.handle.clone() })
    }

    fn release(&self, code: &RoomCode) {
        let mut rooms = self.rooms();
        let Some(room) = rooms.get_mut(code) else { return };
        room.players -= 1;
        self.metrics.players.dec();
        if room.players == 0 {
            rooms.remove(code);
            tracing::info!(room = code.as_str(), "room freed");
            self.metrics.rooms.dec();
        }
    }

    fn rooms(&self) -> MutexGuard<'_, BTreeMap<RoomCode, OpenRoom>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seat {
    pub async fn deliver(&self, packet: Bytes) -> Result<(), Close> {
        self.place.room.deliver(self.id, packet).await
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.lobby.release(&self.code);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_server_refuses_players_until_one_leaves() {
        let lobby = Lobby::new(Level::arena(), Arc::new(Metrics::new().unwrap()));
        let reserve =
            |player: usize| lobby.reserve((player / limits::PLAYERS_PER_ROOM).to_string().parse()?);
        let mut places: Vec<_> = (0..limits::PLAYERS).flat_map(reserve).collect();
        assert_eq!(places.len(), limits::PLAYERS);
        assert!(matches!(reserve(limits::PLAYERS), Err(Close::ServerFull)));
        places.pop();
        assert!(reserve(limits::PLAYERS).is_ok());
    }
}
