use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use replab_arena::pawn::flashlight::TOGGLE;
use replab_arena::{Client, Controls};
use replab_engine::TICKS_PER_SECOND;
use tokio::net::TcpStream;
use tokio::time::{interval, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::{PATIENCE, Replab};

pub struct Socket(pub WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    pub async fn open(server: &Replab, query: &str) -> Self {
        Self::open_with(server, query, &[]).await
    }

    pub async fn open_with(server: &Replab, query: &str, headers: &[(&'static str, &str)]) -> Self {
        let mut request =
            format!("ws://{}/ws?{query}", server.address).into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        Self(connect_async_with_config(request, None, true).await.unwrap().0)
    }

    pub async fn send(&mut self, packet: &[u8]) {
        self.0.send(Message::binary(packet.to_vec())).await.unwrap();
    }

    /// Reads until the server closes it, and gives the code and reason.
    pub async fn closed(&mut self) -> (u16, String) {
        let read = async {
            loop {
                if let Message::Close(Some(frame)) = self.0.next().await.unwrap().unwrap() {
                    return (frame.code.into(), frame.reason.to_string());
                }
            }
        };
        timeout(PATIENCE, read).await.expect("the socket stayed open")
    }

    pub async fn assert_closed(&mut self, code: u16, words: &str) {
        let (found, reason) = self.closed().await;
        assert!(found == code && reason.contains(words), "closed with {found}: {reason}");
    }
}

/// The engine's own client on a socket. It plays only while a test is waiting on it.
pub struct Player {
    pub socket: Socket,
    pub client: Client,
    pub controls: Controls,
    /// Every packet that it has sent.
    pub sent: Vec<Vec<u8>>,
}

impl Player {
    pub async fn join(server: &Replab, query: &str, name: &str) -> Self {
        Self::join_on(Socket::open(server, query).await, name).await
    }

    pub async fn join_on(socket: Socket, name: &str) -> Self {
        let client = replab_script::client(name);
        let mut player = Self { socket, client, controls: Controls::default(), sent: Vec::new() };
        player.play_until(Client::is_playing).await;
        player
    }

    pub async fn play_until(&mut self, mut done: impl FnMut(&Client) -> bool) {
        let play = async {
            let mut ticks = interval(Duration::from_secs(1) / TICKS_PER_SECOND);
            while !done(&self.client) {
                tokio::select! {
                    message = self.socket.0.next() => match message.unwrap().unwrap() {
                        Message::Binary(packet) => self.client.receive(&packet).unwrap(),
                        Message::Close(frame) => panic!("the player was closed: {frame:?}"),
                        _ => {}
                    },
                    _ = ticks.tick() => self.tick().await,
                }
            }
        };
        timeout(PATIENCE, play).await.expect("the player never saw what it waited for");
    }

    pub async fn tick(&mut self) {
        self.client.tick(Some(self.controls)).unwrap();
        if let Some(packet) = self.client.outgoing() {
            self.sent.push(packet.to_vec());
            self.socket.send(packet).await;
        }
    }

    pub fn holds(&self, actor: &str) -> bool {
        self.client.actors().get(actor).is_some()
    }

    pub async fn wait_to_hold(&mut self, actor: &str) {
        self.play_until(|client| client.actors().get(actor).is_some()).await;
    }

    pub async fn wait_to_lose(&mut self, actor: &str) {
        self.play_until(|client| client.actors().get(actor).is_none()).await;
    }

    /// Proves that this player, `name`, is still heard in `query`'s room and still hears it.
    pub async fn assert_undisturbed(&mut self, server: &Replab, query: &str, name: &str) {
        let mut witness = Self::join(server, query, "Witness").await;
        self.wait_to_hold("Witness").await;
        self.client.press(TOGGLE, ());
        let saw_light = witness.play_until(|client| client.actors()[name]["bFlashlightOn"] == true);
        tokio::select! {
            () = saw_light => {}
            () = self.play_until(|_| false) => {}
        }
    }
}
