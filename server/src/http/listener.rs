//! Accepts connections. `axum::serve` would, but it limits neither their number nor their time.

use std::sync::Arc;

use axum::serve::Listener;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::limits;

/// One of the limited connections. A socket outlives its request, so it keeps a copy.
pub type ConnectionSlot = Arc<OwnedSemaphorePermit>;

#[derive(Clone, Copy)]
pub struct Peer {
    pub is_this_machine: bool,
}

pub async fn accept(mut listener: TcpListener, router: Router) {
    let slots = Arc::new(Semaphore::new(limits::CONNECTIONS));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        // Unlike the listener's own, this `accept` waits out errors such as a lack of files.
        let (stream, from) = Listener::accept(&mut listener).await;
        let peer =
            Peer { is_this_machine: stream.local_addr().is_ok_and(|to| to.ip() == from.ip()) };
        let slot: ConnectionSlot = Arc::new(slot);
        tokio::spawn(serve(stream, router.clone().layer((Extension(slot), Extension(peer)))));
    }
}

// A connection that fails or runs out of time concerns nobody but its client.
async fn serve(stream: TcpStream, router: Router) {
    // Nagle's algorithm would hold back each small packet until the last was acknowledged.
    _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::HANDSHAKE)
        .max_header_size(limits::REQUEST_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    _ = timeout(limits::HTTP_CONNECTION, connection).await;
}
