//! Carries packets between a socket and its room, and judges how the socket behaves.

use std::convert::Infallible;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::Error as SocketError;
use tokio_tungstenite::tungstenite::error::ProtocolError;

use super::End;
use super::rate::RateLimit;
use crate::close::Close;
use crate::metrics::Metrics;
use crate::rooms::{Outbox, Seat};
use crate::{limits, ticks};

/// Reads and writes side by side, so that a blocked write does not stop the reading.
pub async fn run(
    socket: &mut WebSocket,
    seat: Seat,
    outbox: Outbox,
    metrics: &Metrics,
) -> Result<Infallible, End> {
    let (sink, stream) = socket.split();
    tokio::select! {
        end = read(stream, seat, metrics) => end,
        end = write(sink, outbox, metrics) => end,
    }
}

async fn read(
    mut stream: SplitStream<&mut WebSocket>,
    seat: Seat,
    metrics: &Metrics,
) -> Result<Infallible, End> {
    let opened = Instant::now();
    let mut rate = RateLimit::new(opened.into_std());
    let mut last_pong = opened;
    let mut has_spoken = false;
    loop {
        let (deadline, overdue) = if has_spoken {
            (last_pong + limits::SILENCE, Close::Silent)
        } else {
            (opened + limits::HANDSHAKE, Close::NoHello)
        };
        let next = timeout_at(deadline, stream.next()).await.map_err(|_| overdue)?;
        let message = next.ok_or(End::Left)?.map_err(explain)?;

        let now = Instant::now();
        if !rate.allows_message(now.into_std()) {
            return Err(Close::TooFast.into());
        }
        match message {
            Message::Binary(packet) => {
                has_spoken = true;
                metrics.bytes_received.inc_by(packet.len() as u64);
                seat.deliver(packet).await?;
            }
            Message::Pong(_) => last_pong = now,
            // The library answers it.
            Message::Ping(_) => {}
            Message::Text(_) => return Err(Close::NotAPacket.into()),
            Message::Close(_) => return Err(End::Left),
        }
    }
}

async fn write(
    mut sink: SplitSink<&mut WebSocket, Message>,
    mut outbox: Outbox,
    metrics: &Metrics,
) -> Result<Infallible, End> {
    let mut pings = ticks::every(limits::PING_EVERY);
    loop {
        let message = tokio::select! {
            packet = outbox.next() => {
                let packet = packet?;
                metrics.bytes_sent.inc_by(packet.len() as u64);
                Message::Binary(packet)
            }
            _ = pings.tick() => Message::Ping(Bytes::new()),
        };
        let sent = timeout(limits::SILENCE, sink.send(message)).await.map_err(|_| Close::Silent)?;
        sent.map_err(|_| End::Left)?;
    }
}

fn explain(error: axum::Error) -> End {
    match error.into_inner().downcast_ref() {
        Some(SocketError::Capacity(_)) => Close::TooLarge.into(),
        Some(SocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => End::Left,
        Some(SocketError::Protocol(_) | SocketError::Utf8(_)) => Close::NotAPacket.into(),
        _ => End::Left,
    }
}
