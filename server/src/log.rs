//! The server's log, on standard error. Nothing that a socket does can flood it, and nothing that
//! reads it can hold up a room.
//!
//! Give a user's words as a `&str` field, which is quoted and escaped. A `%` field is not.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem, panic};

use tracing::callsite::Identifier;
use tracing::{Event, Level, Subscriber};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt, registry};

use crate::limits::{LOG_BACKLOG, LOG_LINES, LOG_PERIOD};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    /// One object on each line
    Json,
}

/// Dropping it writes out what is still waiting.
pub struct Log {
    rate_limit: RateLimit,
    _writer: WorkerGuard,
}

pub fn start(format: Format) -> Log {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_BACKLOG).finish(io::stderr());
    let lines = fmt::layer().with_writer(writer).with_target(false);
    let lines = match format {
        Format::Text => lines.boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    let rate_limit = RateLimit::default();
    registry()
        .with(lines)
        .with(LevelFilter::from_level(Level::INFO))
        .with(rate_limit.clone())
        .init();

    let renewed = rate_limit.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(LOG_PERIOD).await;
            renewed.renew();
        }
    });
    panic::set_hook(Box::new(|panic| {
        let stack = Backtrace::capture();
        let stack = (stack.status() == BacktraceStatus::Captured).then(|| stack.to_string());
        tracing::error!(cause = panic.to_string(), stack, "fault");
    }));
    Log { rate_limit, _writer: guard }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.rate_limit.renew();
    }
}

/// Counts each kind of line by itself, so that a flood of one kind hides no other.
#[derive(Clone, Default)]
struct RateLimit(Arc<Mutex<HashMap<Identifier, u64>>>);

impl RateLimit {
    fn counts(&self) -> MutexGuard<'_, HashMap<Identifier, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn renew(&self) {
        let counts = mem::take(&mut *self.counts());
        let lines: u64 = counts.values().map(|count| count.saturating_sub(LOG_LINES)).sum();
        if lines > 0 {
            tracing::warn!(lines, "repeated lines were left out");
        }
    }
}

impl<S: Subscriber> Layer<S> for RateLimit {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        let mut counts = self.counts();
        let count = counts.entry(event.metadata().callsite()).or_default();
        *count += 1;
        *count <= LOG_LINES
    }
}
