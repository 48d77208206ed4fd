//! A player's WebSocket, from its upgrade to its close.

mod rate;
mod relay;

use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Extension, RawQuery, State};
use axum::response::Response;
use futures_util::SinkExt;
use tokio::time::timeout;
use url::form_urlencoded;

use crate::close::Close;
use crate::http::{App, ConnectionSlot};
use crate::rooms::RoomCode;
use crate::{limits, site};

/// How a socket's play ended.
enum End {
    /// The other end closed it, or went away.
    Left,
    Closed(Close),
}

impl From<Close> for End {
    fn from(close: Close) -> Self {
        Self::Closed(close)
    }
}

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(slot): Extension<ConnectionSlot>,
    refusal: Option<Extension<Close>>,
    RawQuery(query): RawQuery,
    request: WebSocketUpgrade,
) -> Response {
    let room = match refusal {
        Some(Extension(close)) => Err(close),
        None => requested_room(&query.unwrap_or_default()),
    };
    // The defaults would let each socket take many megabytes.
    let request = request
        .max_message_size(limits::MESSAGE_BYTES)
        .max_frame_size(limits::MESSAGE_BYTES)
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_write_buffer_size(limits::WRITE_BUFFER_BYTES);
    request.on_upgrade(move |socket| {
        app.sockets.clone().track_future(async move {
            serve(&app, socket, room).await;
            drop(slot);
        })
    })
}

fn requested_room(query: &str) -> Result<RoomCode, Close> {
    let value_of = |name| {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value)
    };
    // Bots and a page under trunk name no build. The engine still checks that they speak alike.
    if value_of("build").is_some_and(|build| !build.is_empty() && !site::is_this_build(&build)) {
        return Err(Close::OtherBuild);
    }
    value_of("room").map_or_else(|| Ok(RoomCode::default()), |code| code.parse())
}

async fn serve(app: &App, mut socket: WebSocket, room: Result<RoomCode, Close>) {
    let play = async {
        let (seat, outbox) = app.lobby.join(room?).await?;
        relay::run(&mut socket, seat, outbox, &app.metrics).await
    };
    let end = tokio::select! {
        Err(end) = play => end,
        () = app.stop.cancelled() => Close::ShuttingDown.into(),
    };

    // Whether the farewell arrives or not, there is nothing left to do.
    match end {
        End::Left => _ = timeout(limits::FAREWELL, socket.close()).await,
        End::Closed(close) => {
            let frame = close.frame();
            tracing::info!(code = frame.code, reason = frame.reason.as_str(), "socket closed");
            app.metrics.closes.with_label_values(&[frame.code.to_string()]).inc();
            _ = timeout(limits::FAREWELL, say_farewell(socket, Message::Close(Some(frame)))).await;
        }
    }
}

/// Dropping a socket with bytes unread resets it, which can lose the reason on its way.
/// So this returns only when the other end has answered, and the caller limits the wait.
async fn say_farewell(mut socket: WebSocket, farewell: Message) -> Result<(), axum::Error> {
    socket.send(farewell).await?;
    while let Some(message) = socket.recv().await {
        if let Message::Close(_) = message? {
            return Ok(());
        }
    }
    // After an oversized or broken frame, nothing more can be read.
    std::future::pending().await
}
