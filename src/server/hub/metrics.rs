//! The counts behind `/metrics`. None says anything about a room or a person.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};

use crate::net::signalling::Refusal;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    pub connections: Gauge,
    pub rooms: Gauge,
    pub queued: Gauge,
    pub rooms_opened: Counter,
    pub quick_matches: Counter,
    pub signals: Counter,
    pub withheld: Counter,
    pub relay: RelayMetrics,
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

/// The built-in relay's share of them. A copy counts into the same figures.
#[derive(Clone, Default)]
pub struct RelayMetrics {
    pub allocations: Gauge,
    pub bytes: Counter,
    pub dropped: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("dragback");
        let all = &mut registry;
        Self {
            connections: add(all, "connections", "Machines connected now"),
            rooms: add(all, "rooms", "Rooms open now"),
            queued: add(all, "queued", "Machines waiting for a quick match now"),
            rooms_opened: add(all, "rooms_opened", "Rooms opened"),
            quick_matches: add(all, "quick_matches", "Rooms opened by the queue"),
            signals: add(all, "signals", "Signals passed on"),
            withheld: add(all, "signals_withheld", "Signals not passed on"),
            relay: RelayMetrics {
                allocations: add(all, "relay_allocations", "Ends of links at the relay now"),
                bytes: add(all, "relay_bytes", "Bytes that the relay passed on"),
                dropped: add(all, "relay_dropped", "Packets that the relay refused"),
            },
            refusals: add(all, "refusals", "Connections refused or cut off"),
            registry,
        }
    }

    pub fn count_refusal(&self, refusal: Refusal) {
        let name = serde_json::json!(refusal);
        let label = [("reason", name.as_str().unwrap_or_default().into())];
        self.refusals.get_or_create(&label).inc();
    }

    pub fn page(&self) -> String {
        let mut page = String::new();
        prometheus_client::encoding::text::encode(&mut page, &self.registry)
            .expect("a string takes whatever is written");
        page
    }
}
