//! What Prometheus reads. No label holds anything that a client wrote.

use std::time::Duration;

use hyper::StatusCode;
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

pub const KIND: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Clone, Debug, Hash, PartialEq, Eq, prometheus_client::encoding::EncodeLabelSet)]
struct Outcome {
    route: &'static str,
    status: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Outcome, Counter>,
    seconds: Histogram,
    queued: Gauge,
    pub texts: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let (requests, queued, texts) = <(Family<_, _>, Gauge, Counter)>::default();
        let (seconds, mut registry) =
            (Histogram::new(exponential_buckets(0.0001, 4.0, 10)), Registry::with_prefix("sentira"));
        registry.register("requests", "Requests answered", requests.clone());
        registry.register("request_duration_seconds", "From a request's head to its answer", seconds.clone());
        registry.register("texts", "Texts scored by /v1/analyze", texts.clone());
        registry.register("queued", "Large requests that are waiting or running", queued.clone());
        Self { registry, requests, seconds, queued, texts }
    }

    pub fn record(&self, route: &'static str, status: StatusCode, time: Duration) {
        self.requests.get_or_create(&Outcome { route, status: status.as_u16() }).inc();
        self.seconds.observe(time.as_secs_f64());
    }

    pub fn to_text(&self, queued: usize) -> String {
        self.queued.set(queued as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to memory cannot fail");
        text
    }
}
