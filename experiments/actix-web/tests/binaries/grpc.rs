use std::{
    io::{Read, Write},
    time::Duration,
};

use actix_web_study::{
    delays::Delays,
    proto::{GreetRequest, greeter_client::GreeterClient},
};
use tokio::task::JoinSet;

use crate::support::{BACKEND, Process, last_request, ok};

const ROUTES: [&str; 4] = ["/grpc_wait", "/fgrpc_wait", "/grpc_per", "/grpc_pool"];
const GREETING: &str = "hello loadbearing";
const SEED: u64 = 42;
/// Enough calls that making them one by one takes over a second.
const CALLS: u32 = 150;

/// A server with one worker, and its backend.
fn start(backend_settings: &[(&str, &str)]) -> (Process, Process) {
    let seed = SEED.to_string();
    let settings = [&[("LOADBEARING_SEED", seed.as_str())], backend_settings].concat();
    let backend = Process::start(BACKEND, &settings);
    let server = Process::server(&[("WORKERS", "1"), ("BACKEND_ADDR", &backend.address())]);
    (server, backend)
}

/// The least that a fresh backend's first calls take if none overlaps another.
fn one_by_one() -> Duration {
    let mut delays = Delays::new(SEED);
    (0..CALLS).map(|_| delays.draw()).sum()
}

#[test]
fn every_route_relays_the_greeting_and_answers_502_once_the_backend_is_down() {
    let (server, mut backend) = start(&[]);
    for path in ROUTES {
        assert_eq!(server.get(path), ok(GREETING), "{path}");
    }
    backend.stop();
    for path in ROUTES {
        assert_eq!(server.get(path).0, 502, "{path}");
    }
    assert_eq!(server.get("/health"), ok("ok"));
}

#[test]
fn without_a_backend_address_every_route_answers_503() {
    let server = Process::server(&[]);
    for path in ROUTES {
        assert_eq!(server.get(path).0, 503, "{path}");
    }
}

#[test]
fn each_call_takes_at_least_its_seeded_delay() {
    let (server, _backend) = start(&[]);
    let mut delays = Delays::new(SEED);
    for call in 0..50 {
        assert!(
            server.time_burst("/fgrpc_wait", 1) >= delays.draw(),
            "call {call}"
        );
    }
}

#[test]
fn blocking_makes_calls_one_by_one_and_awaiting_overlaps_them() {
    let (server, _backend) = start(&[]);
    assert!(server.time_burst("/grpc_wait", CALLS) >= one_by_one());

    let (server, _backend) = start(&[]);
    assert!(server.time_burst("/fgrpc_wait", CALLS) < one_by_one());
}

#[test]
fn the_limit_per_connection_queues_calls_on_the_shared_channel_only() {
    let time = |path| {
        let (server, _backend) = start(&[("CALLS_PER_CONNECTION", "1")]);
        server.time_burst(path, CALLS)
    };
    assert!(time("/fgrpc_wait") >= one_by_one());
    assert!(time("/grpc_pool") < one_by_one());
    assert!(time("/grpc_per") < one_by_one());
}

#[tokio::test]
async fn thousands_of_calls_over_the_limit_wait_and_none_fails() {
    let backend = Process::start(BACKEND, &[("CALLS_PER_CONNECTION", "16")]);
    let address = format!("http://{}", backend.address());
    let client = GreeterClient::connect(address).await.unwrap();

    let mut calls = JoinSet::new();
    for _ in 0..6000 {
        let mut client = client.clone();
        calls.spawn(async move { client.greet(GreetRequest::default()).await });
    }
    for reply in calls.join_all().await {
        reply.unwrap();
    }
}

#[test]
fn blocking_survives_more_calls_in_a_row_than_tokio_budgets_for_a_task() {
    let (server, _backend) = start(&[]);
    let mut requests = "GET /grpc_wait HTTP/1.1\r\nhost: test\r\n\r\n".repeat(199);
    requests += &last_request("/grpc_wait");

    let mut connection = server.connect();
    connection.write_all(requests.as_bytes()).unwrap();
    let mut replies = String::new();
    connection.read_to_string(&mut replies).unwrap();

    assert_eq!(replies.matches(GREETING).count(), 200);
}
