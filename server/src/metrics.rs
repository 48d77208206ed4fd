//! What `/metrics` reports.

use prometheus::core::Collector;
use prometheus::{
    Histogram, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Registry, Result, TextEncoder,
    histogram_opts, opts,
};

use crate::rooms::ActorCounts;

pub struct Metrics {
    pub rooms: IntGauge,
    pub tick_seconds: Histogram,
    pub late_ticks: IntCounter,
    pub bytes_received: IntCounter,
    pub bytes_sent: IntCounter,
    pub packets_dropped: IntCounter,
    pub closes: IntCounterVec,
    players: IntGauge,
    actors: IntGaugeVec,
    registry: Registry,
}

impl Metrics {
    pub fn new() -> Result<Self> {
        let registry = Registry::new_custom(Some("replab".to_owned()), None)?;
        let gauge = |name, help| register(&registry, IntGauge::new(name, help)?);
        let counter = |name, help| register(&registry, IntCounter::new(name, help)?);
        let buckets = vec![0.0001, 0.0003, 0.001, 0.003, 0.01, 0.033, 0.1];
        let ticks = histogram_opts!("tick_seconds", "Time that a room's tick took", buckets);
        let closes = opts!("closes_total", "Sockets that the server closed");
        let actors = opts!("actors", "Actors on the server, summed over rooms");
        Ok(Self {
            rooms: gauge("rooms", "Open rooms")?,
            players: gauge("players", "Sockets in rooms")?,
            tick_seconds: register(&registry, Histogram::with_opts(ticks)?)?,
            late_ticks: counter("late_ticks_total", "Ticks that ended after the next was due")?,
            bytes_received: counter("received_bytes_total", "Payload from clients")?,
            bytes_sent: counter("sent_bytes_total", "Payload for clients")?,
            packets_dropped: counter("dropped_packets_total", "Packets lost to slow readers")?,
            closes: register(&registry, IntCounterVec::new(closes, &["code"])?)?,
            actors: register(&registry, IntGaugeVec::new(actors, &["class"])?)?,
            registry,
        })
    }

    pub fn render(&self, players: usize, actor_counts: &ActorCounts) -> Result<String> {
        self.players.set(players as i64);
        self.actors.reset();
        for (class, count) in actor_counts {
            self.actors.with_label_values(&[class]).set(*count);
        }
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

fn register<M: Collector + Clone + 'static>(registry: &Registry, metric: M) -> Result<M> {
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}
