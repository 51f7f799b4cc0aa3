use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

pub const HTTP: [&str; 2] = ["http1", "h2c"];
pub const GRPC_ECHO: &str = "/specimen.Specimen/Echo";

/// Starts a specimen that lives until `/die` or the end of the tests, and returns its address.
pub fn specimen() -> String {
    let (sender, address) = mpsc::channel();
    thread::spawn(move || {
        let server = specimen::Server::bind(0).unwrap();
        sender.send(server.address().unwrap()).unwrap();
        server.run().unwrap();
    });
    address.recv().unwrap().to_string()
}

/// A spec for a new specimen, which expects "ok". `changes` replace whole fields.
pub fn spec(protocol: &str, path: &str, load: Value, changes: Value) -> Value {
    let ok = hex::encode("ok");
    let body = if protocol == "grpc" { &ok } else { "" };
    let mut spec = json!({
        "addresses": changes.get("addresses").cloned().unwrap_or_else(|| json!([specimen()])),
        "protocol": protocol,
        "connections": 4,
        "preconnect": 4,
        "requests": [{"path": path, "body_hex": body, "expect": {"status": 200, "body_hex": ok}}],
        "load": load,
        "timeout_s": 20,
        "max_s": 60,
    });
    for (field, value) in changes.as_object().unwrap() {
        spec[field] = value.clone();
    }
    spec
}

/// Each protocol with a path that answers rightly in it.
pub fn protocols() -> [(&'static str, &'static str); 3] {
    [("http1", "/ok"), ("h2c", "/ok"), ("grpc", GRPC_ECHO)]
}

pub fn users(users: u64) -> Value {
    json!({"model": "users", "users": users})
}

pub fn rate(rate: u64) -> Value {
    json!({"model": "rate", "rate": rate})
}

pub fn bursts(size: u64, every_ms: u64, count: u64) -> Value {
    json!({"model": "burst", "size": size, "every_ms": every_ms, "count": count})
}

pub fn sleep_ms(ms: u64) {
    thread::sleep(Duration::from_millis(ms));
}

pub fn count(event: &Value, field: &str) -> u64 {
    event[field]
        .as_u64()
        .unwrap_or_else(|| panic!("no {field} in {event}"))
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Sends for `ms` (a burst: its whole train) and lets every request end before closing.
pub fn run(spec: &Value, ms: u64) -> Value {
    let mut loadgen = Loadgen::started(spec);
    sleep_ms(ms);
    loadgen.pause();
    loadgen.close(0.0)
}

#[track_caller]
pub fn assert_all(result: &Value, outcome: &str) {
    assert!(count(result, outcome) > 0, "{result}");
    assert_eq!(result[outcome], result["offered"], "{result}");
}

pub struct Loadgen {
    child: Child,
    events: mpsc::Receiver<String>,
}

impl Loadgen {
    pub fn spawn() -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_loadgen"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, events) = mpsc::channel();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, events }
    }

    pub fn ready(spec: &Value) -> Self {
        let mut loadgen = Self::spawn();
        loadgen.ask(spec.clone(), "ready");
        loadgen
    }

    pub fn started(spec: &Value) -> Self {
        let mut loadgen = Self::ready(spec);
        loadgen.open();
        loadgen.start();
        loadgen
    }

    pub fn send(&mut self, line: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn expect(&mut self, name: &str) -> Value {
        let line = self.events.recv_timeout(Duration::from_secs(30)).unwrap();
        let event: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(event["event"], name, "{event}");
        event
    }

    pub fn ask(&mut self, line: Value, answer: &str) -> Value {
        self.send(line);
        self.expect(answer)
    }

    pub fn open(&mut self) {
        self.ask(json!({"do": "open"}), "opened");
    }

    pub fn start(&mut self) {
        self.ask(json!({"do": "start"}), "started");
    }

    pub fn pause(&mut self) -> Value {
        self.ask(json!({"do": "pause"}), "paused")
    }

    /// Returns the result, having checked that its counts add up.
    pub fn close(mut self, drain_s: f64) -> Value {
        self.ask(json!({"do": "close", "drain_s": drain_s}), "closed");
        let result = self.expect("result");
        let sum =
            |fields: &[&str]| -> u64 { fields.iter().map(|field| count(&result, field)).sum() };
        assert_eq!(
            result["offered"],
            sum(&["ok", "failed", "unfinished"]),
            "{result}"
        );
        assert_eq!(
            result["failed"],
            sum(&["wrong", "timeouts", "broken", "refused"]),
            "{result}"
        );
        let drained = &result["drained"];
        let ended = count(drained, "ok") + count(drained, "failed");
        assert_eq!(result["offered"], ended + count(&result, "abandoned"));
        let requests = drained["requests"].as_array().unwrap();
        let of_mix = |field| -> u64 { requests.iter().map(|each| count(each, field)).sum() };
        if !requests.is_empty() {
            let all = of_mix("ok") + of_mix("failed") + of_mix("abandoned");
            assert_eq!(result["offered"], all, "{result}");
        }
        assert_eq!(self.exit_code(), Some(0));
        result
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// Leaves the input open, which `Child::wait` would not.
    pub fn exit_code(&mut self) -> Option<i32> {
        for _ in 0..10_000 {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.code();
            }
            sleep_ms(1);
        }
        panic!("loadgen is still running");
    }
}

impl Drop for Loadgen {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
