//! One bot's connection.

use std::convert::Infallible;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use replab_shared::{Bot, Client};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::report::Outcome;
use crate::limits;
use crate::ticks::{self, TICK};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Plays until `stop` is cancelled or the connection ends.
pub async fn play(url: Url, number: u32, stop: CancellationToken) -> Outcome {
    let mut outcome = Outcome::default();
    match stop.run_until_cancelled(connect(&url)).await {
        Some(Ok(mut socket)) => {
            let opened = Instant::now();
            let ended = stop.run_until_cancelled(exchange(&mut socket, number, &mut outcome)).await;
            outcome.failure = ended.and_then(Result::err);
            outcome.time = opened.elapsed();
            // A courtesy: the server notices a vanished socket too.
            _ = timeout(limits::FAREWELL, socket.close(None)).await;
        }
        Some(Err(error)) => outcome.failure = Some(error),
        None => {}
    }
    if !outcome.played {
        outcome.failure.get_or_insert_with(|| anyhow!("the time ran out before a pawn came"));
    }
    outcome
}

async fn connect(url: &Url) -> Result<Socket> {
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let disable_nagle = true;
    let connecting = connect_async_with_config(url.as_str(), Some(config), disable_nagle);
    match timeout(limits::HANDSHAKE, connecting).await {
        Ok(Ok((socket, _))) => Ok(socket),
        Ok(Err(error)) => bail!("cannot connect to {url}: {error}"),
        Err(_) => bail!("{url} did not answer"),
    }
}

async fn exchange(socket: &mut Socket, number: u32, outcome: &mut Outcome) -> Result<Infallible> {
    let mut client = Client::new(&format!("Bot {number}"));
    let mut bot = Bot::new(fastrand::u64(..));
    let mut ticks = ticks::every(TICK);
    let mut last_update = Instant::now();
    loop {
        tokio::select! {
            message = socket.next() => match message.context("the server went away")?? {
                Message::Binary(packet) => {
                    client.receive(&packet)?;
                    outcome.bytes += packet.len() as u64;
                    // The wait for a pawn is no gap in play.
                    if outcome.played {
                        outcome.gaps.record(last_update.elapsed());
                    }
                    last_update = Instant::now();
                    outcome.played |= client.is_playing();
                }
                Message::Close(Some(frame)) => {
                    // A server's words are not to steer the terminal.
                    bail!(frame.reason.replace(char::is_control, " "))
                }
                _ => {}
            },
            _ = ticks.tick() => {
                if last_update.elapsed() > limits::SILENCE {
                    bail!("the server fell silent");
                }
                let controls = bot.play(&mut client);
                client.tick(Some(controls))?;
                if let Some(packet) = client.outgoing() {
                    socket.send(Message::binary(packet.to_vec())).await?;
                }
            }
        }
    }
}
