//! What happened to the requests of one window.

use serde::Serialize;

use crate::client::{Failure, TrafficReport};
use crate::clock::{MILLISECOND, Nanos, to_ms, to_seconds};
use crate::latency::{Sample, Summary};
use crate::silence::{Silence, SilenceReport};

/// A window of known length is cut into this many stretches.
const STRETCHES: usize = 40;

/// Some of the right replies, and a sum of times that belong to them.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Part {
    ok: u64,
    sum_ms: f64,
}

impl Part {
    pub fn add(&mut self, time: Nanos) {
        self.ok += 1;
        self.sum_ms += to_ms(time);
    }
}

/// The replies that a window's edges would misrepresent.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Parts {
    /// To each user's first request of a turn, with their latencies.
    pub first: Part,
    /// Those that came after sending had stopped, with how long after.
    pub late: Part,
    /// To scheduled requests that found few others in flight, with their latencies.
    pub unloaded: Part,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub counts: Counts,
    pub latency: Sample,
    pub lag: Sample,
    pub abandoned: u64,
    overdue: u64,
    slowest_right: Nanos,
    pub silence: Silence,
    /// The longest time for which requests were outstanding and none of them ended.
    pub longest_stall: Nanos,
    pub parts: Parts,
    ever: Ever,
    deadline: Option<Nanos>,
    /// For each request of a mix.
    request_latencies: Vec<Sample>,
    ok_latency_sum: u128,
    /// Latencies by when in the window their requests were due.
    stretches: Vec<Part>,
    stretch_length: Nanos,
}

/// Right replies in the life of the process.
#[derive(Clone, Default, Serialize)]
struct Ever {
    ok_ever: u64,
    requests_ok_ever: Vec<u64>,
}

/// Running totals, from which each slice's throughput and mean latency follow.
#[derive(Serialize)]
pub struct Totals {
    #[serde(flatten)]
    counts: Counts,
    #[serde(flatten)]
    ever: Ever,
    active_s: f64,
    latency_sum_ms: f64,
    abandoned: u64,
    sending_s: f64,
    fastest_ms: f64,
    slowest_ms: f64,
    #[serde(flatten)]
    parts: Parts,
}

#[derive(Clone, Default, Serialize)]
pub struct Counts {
    pub offered: u64,
    pub carried_in: u64,
    pub ok: u64,
    on_time: u64,
    failed: u64,
    wrong: u64,
    timeouts: u64,
    broken: u64,
    refused: u64,
    first_failure: Option<String>,
    requests: Vec<RequestCounts>,
}

/// Of one request of a mix.
#[derive(Clone, Default, Serialize)]
struct RequestCounts {
    #[serde(flatten)]
    right: Part,
    on_time: u64,
    failed: u64,
    abandoned: u64,
    overdue: u64,
}

#[derive(Serialize)]
struct Latencies {
    latency: Option<Summary>,
    lower_bounds: Vec<&'static str>,
}

impl Latencies {
    fn of(sample: &Sample) -> Self {
        Self {
            latency: sample.summary(),
            lower_bounds: sample.lower_bounds(),
        }
    }
}

/// The figures that are fixed at the instant a window closes.
#[derive(Serialize)]
pub struct Window {
    pub duration_s: f64,
    #[serde(flatten)]
    pub counts: Counts,
    pub unfinished: u64,
    pub bytes: u64,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    window: Window,
    drained: Counts,
    abandoned: u64,
    overdue: u64,
    #[serde(flatten)]
    silence: SilenceReport,
    #[serde(flatten)]
    ever: Ever,
    #[serde(flatten)]
    traffic: TrafficReport,
    lag_mean_ms: Option<f64>,
    lag_p50_ms: Option<f64>,
    lag_p99_ms: Option<f64>,
    longest_stall_ms: Option<f64>,
    #[serde(flatten)]
    latencies: Latencies,
    request_latencies: Vec<Latencies>,
    histogram: Vec<(f64, u64)>,
    stretches: Vec<Part>,
}

impl Tally {
    /// `requests` is the size of the mix, or 0.
    pub fn new(requests: usize, deadline: Option<Nanos>) -> Self {
        let mut tally = Self {
            deadline,
            request_latencies: (0..requests).map(|_| Sample::default()).collect(),
            ..Self::default()
        };
        tally.counts.requests = vec![RequestCounts::default(); requests];
        tally.ever.requests_ok_ever = vec![0; requests];
        tally
    }

    pub fn open_window(&mut self, length: Option<Nanos>) {
        self.go_back_to(Self {
            stretches: vec![Part::default(); length.map_or(0, |_| STRETCHES)],
            stretch_length: length.map_or(0, |length| length / STRETCHES as Nanos),
            ..Self::new(self.request_latencies.len(), self.deadline)
        });
    }

    pub fn go_back_to(&mut self, earlier: Self) {
        *self = Self {
            ever: std::mem::take(&mut self.ever),
            ..earlier
        };
    }

    /// `due` counts in the window's sending time.
    pub fn succeed(&mut self, request: Option<usize>, latency: Nanos, due: Nanos) {
        if let Some(index) = due.checked_div(self.stretch_length) {
            self.stretches[(index as usize).min(STRETCHES - 1)].add(latency);
        }
        let on_time = u64::from(self.deadline.is_none_or(|limit| latency <= limit));
        if let Some(index) = request {
            self.ever.requests_ok_ever[index] += 1;
            self.counts.requests[index].on_time += on_time;
            self.counts.requests[index].right.add(latency);
            self.request_latencies[index].record(latency);
        }
        self.ever.ok_ever += 1;
        self.counts.ok += 1;
        self.counts.on_time += on_time;
        self.ok_latency_sum += u128::from(latency);
        self.slowest_right = self.slowest_right.max(latency);
        self.latency.record(latency);
    }

    /// `oldest` is the age of the oldest request that is outstanding.
    pub fn totals(&self, active: Nanos, sending: Nanos, oldest: Nanos) -> Totals {
        let (fastest, slowest) = self.latency.extremes().unwrap_or_default();
        Totals {
            counts: self.counts.clone(),
            ever: self.ever.clone(),
            abandoned: self.abandoned,
            sending_s: to_seconds(sending),
            fastest_ms: to_ms(fastest),
            slowest_ms: to_ms(slowest.max(oldest)),
            parts: self.parts,
            active_s: to_seconds(active),
            latency_sum_ms: self.ok_latency_sum as f64 / MILLISECOND as f64,
        }
    }

    pub fn fail(&mut self, request: Option<usize>, failure: Failure) {
        self.count_failure(request);
        let counts = &mut self.counts;
        match failure {
            Failure::Wrong(cause) => {
                counts.wrong += 1;
                // A wrong reply says more about the server than a lost connection does.
                if counts.wrong == 1 {
                    counts.first_failure = Some(cause);
                }
            }
            Failure::Broken(cause) => {
                counts.broken += 1;
                counts.first_failure.get_or_insert(cause);
            }
            Failure::Refused => counts.refused += 1,
        }
    }

    pub fn time_out(&mut self, request: Option<usize>, age: Nanos, timeout: Nanos) {
        self.count_failure(request);
        self.counts.timeouts += 1;
        self.counts
            .first_failure
            .get_or_insert_with(|| format!("no reply within {} s", to_seconds(timeout)));
        self.censor(request, age);
    }

    /// Returns whether it was overdue, as opposed to merely not waited for.
    pub fn abandon(&mut self, request: Option<usize>, age: Nanos) -> bool {
        let is_overdue = age > 2 * self.slowest_right;
        self.abandoned += 1;
        self.overdue += u64::from(is_overdue);
        if let Some(index) = request {
            self.counts.requests[index].abandoned += 1;
            self.counts.requests[index].overdue += u64::from(is_overdue);
        }
        self.censor(request, age);
        is_overdue
    }

    fn count_failure(&mut self, request: Option<usize>) {
        self.counts.failed += 1;
        if let Some(index) = request {
            self.counts.requests[index].failed += 1;
        }
    }

    fn censor(&mut self, request: Option<usize>, age: Nanos) {
        self.latency.record_censored(age);
        if let Some(index) = request {
            self.request_latencies[index].record_censored(age);
        }
    }

    pub fn report(
        &self,
        mut window: Window,
        silence: SilenceReport,
        traffic: TrafficReport,
    ) -> Report {
        let counts = &mut window.counts;
        counts.first_failure.clone_from(&self.counts.first_failure);
        if counts.ok == 0
            && counts.failed == counts.timeouts
            && let (Some(cause), Some(refusal)) = (&mut counts.first_failure, &traffic.last_refusal)
        {
            *cause = format!("{cause}: {refusal}");
        }
        Report {
            window,
            drained: self.counts.clone(),
            abandoned: self.abandoned,
            overdue: self.overdue,
            silence,
            ever: self.ever.clone(),
            traffic,
            lag_mean_ms: self.lag.mean_ms(),
            lag_p50_ms: self.lag.percentile_ms(50.0),
            lag_p99_ms: self.lag.percentile_ms(99.0),
            longest_stall_ms: (self.longest_stall > 0)
                .then(|| self.longest_stall as f64 / MILLISECOND as f64),
            latencies: Latencies::of(&self.latency),
            request_latencies: self.request_latencies.iter().map(Latencies::of).collect(),
            histogram: self.latency.buckets(),
            stretches: self.stretches.clone(),
        }
    }
}
