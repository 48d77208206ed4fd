//! A client in a room on a real server: its socket, and what happens when that breaks.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{ArrayBuffer, Uint8Array};
use replab_shared::view::Scene;
use replab_shared::{Client, Controls, Disconnect, TICKS_PER_SECOND};
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, CloseEvent, Event, MessageEvent, WebSocket};

use super::host::{Host, Status};
use crate::browser;
use crate::dom::document;
use crate::input::Intent;

const CLOSED_FOR_OTHER_BUILD: u16 = 4001;
const CLOSED_FOR_CAUSE: u16 = 4002;
/// The server sends at least once a second, so a socket this silent is dead.
const MOST_SILENT_TICKS: u32 = 6 * TICKS_PER_SECOND;
/// With this much unsent we skip a packet. The next one repeats whatever mattered in it.
const MOST_UNSENT_BYTES: u32 = 16 * 1024;
/// With no frame for this many seconds nobody is watching, whatever the browser says.
const UNWATCHED_SECONDS: f64 = 1.0;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(8);

pub struct Online(Rc<RefCell<Connection>>);

struct Connection {
    this: Weak<RefCell<Self>>,
    address: String,
    name: String,
    client: Client,
    socket: Option<Socket>,
    status: Status,
    retry_after: Duration,
    silent_ticks: u32,
    last_played: f64,
}

/// Dropping it closes the socket, and no more is heard of it.
struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}

impl Online {
    pub fn join(address: String, name: String) -> Self {
        let online = Self(Rc::new_cyclic(|this| {
            RefCell::new(Connection {
                this: this.clone(),
                address,
                client: Client::new(&name),
                name,
                socket: None,
                status: Status::Joining,
                retry_after: FIRST_RETRY,
                silent_ticks: 0,
                last_played: browser::now(),
            })
        }));
        online.rejoin();
        online
    }
}

impl Host for Online {
    fn tick(&self, intent: Intent) -> Scene {
        let mut connection = self.0.borrow_mut();
        connection.last_played = browser::now();
        if connection.socket.is_some() {
            for action in intent.actions {
                action.perform(&mut connection.client);
            }
            connection.tick(Some(intent.controls));
            connection.silent_ticks += 1;
            if connection.silent_ticks > MOST_SILENT_TICKS {
                connection.lose();
            }
        }
        connection.client.scene()
    }

    fn status(&self) -> Status {
        self.0.borrow().status.clone()
    }

    fn round_trip_ticks(&self) -> Option<u32> {
        let connection = self.0.borrow();
        (connection.status == Status::Playing).then(|| connection.client.round_trip_ticks())
    }

    fn rejoin(&self) {
        let mut connection = self.0.borrow_mut();
        connection.status = Status::Joining;
        connection.dial();
    }

    fn client_actors(&self) -> (String, serde_json::Value) {
        let connection = self.0.borrow();
        (connection.name.clone(), connection.client.actors())
    }

    fn server_actors(&self) -> Option<serde_json::Value> {
        None
    }
}

impl Connection {
    fn dial(&mut self) {
        let Ok(socket) = WebSocket::new(&self.address) else {
            return self.end(Status::Ended("The browser would not open a connection.".into()));
        };
        socket.set_binary_type(BinaryType::Arraybuffer);
        let listen = |name, handle: fn(&mut Self, &Event)| {
            let this = self.this.clone();
            EventListener::new(&socket, name, move |event| {
                if let Some(this) = this.upgrade() {
                    handle(&mut this.borrow_mut(), event);
                }
            })
        };
        let listeners = [
            listen("open", |this, _| this.opened()),
            listen("message", |this, event| this.receive(event.unchecked_ref())),
            listen("close", |this, event| this.closed(event.unchecked_ref())),
        ];
        self.socket = Some(Socket { socket, _listeners: listeners });
        self.silent_ticks = 0;
    }

    /// Says hello at once, since a tab that was opened in the background has no frames.
    fn opened(&mut self) {
        self.client = Client::new(&self.name);
        self.tick(None);
    }

    /// Packets apply as they come, so none queue up while the tab is hidden.
    fn receive(&mut self, message: &MessageEvent) {
        let Ok(buffer) = message.data().dyn_into::<ArrayBuffer>() else { return };
        self.silent_ticks = 0;
        if let Err(why) = self.client.receive(&Uint8Array::new(&buffer).to_vec()) {
            return self.refuse(&why);
        }
        if self.client.is_playing() {
            (self.status, self.retry_after) = (Status::Playing, FIRST_RETRY);
        }
        if document().hidden() || browser::now() - self.last_played > UNWATCHED_SECONDS {
            self.tick(None);
        }
    }

    fn closed(&mut self, close: &CloseEvent) {
        match close.code() {
            CLOSED_FOR_OTHER_BUILD => self.end(Status::Outdated),
            CLOSED_FOR_CAUSE => self.end(Status::Ended(close.reason())),
            _ => self.lose(),
        }
    }

    fn tick(&mut self, controls: Option<Controls>) {
        let Some(Socket { socket, .. }) = &self.socket else { return };
        if socket.ready_state() != WebSocket::OPEN {
            return;
        }
        if let Err(why) = self.client.tick(controls) {
            return self.refuse(&why);
        }
        if let Some(packet) = self.client.outgoing()
            && socket.buffered_amount() < MOST_UNSENT_BYTES
        {
            // A socket that cannot send is about to tell us that it has closed.
            let _ = socket.send_with_u8_array(packet);
        }
    }

    fn refuse(&mut self, why: &Disconnect) {
        self.end(match why {
            Disconnect::OtherBuild => Status::Outdated,
            _ => Status::Ended(why.to_string()),
        });
    }

    /// Tries again after a wait that doubles, with jitter so that a class does not come back as one.
    fn lose(&mut self) {
        self.end(Status::Lost);
        let wait = self.retry_after.mul_f32(0.5 + browser::random().f32() / 2.0);
        self.retry_after = (self.retry_after * 2).min(LONGEST_RETRY);
        let this = self.this.clone();
        let retry = move || {
            if let Some(this) = this.upgrade() {
                this.borrow_mut().dial();
            }
        };
        Timeout::new(wait.as_millis() as u32, retry).forget();
    }

    fn end(&mut self, status: Status) {
        (self.socket, self.status) = (None, status);
    }
}
