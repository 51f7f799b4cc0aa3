use serde_json::{Value, json};

use crate::support::{Process, WAIT, eventually, ok};

fn metrics(server: &Process) -> Value {
    serde_json::from_str(&server.get("/metrics").1).unwrap()
}

#[test]
fn every_route_answers_ok_and_its_message_is_completed() {
    for actor in ["blocking", "async"] {
        let server = Process::server(&[("ACTOR", actor)]);
        for path in ["/send_wait", "/fsend_wait", "/send_nowait"] {
            assert_eq!(server.get(path), ok("ok"), "{path} with the {actor} actor");
        }
        let done = json!({"messages_completed": 3, "messages_dropped": 0, "backlog": 0});
        eventually("three messages", || metrics(&server) == done);
    }
}

#[test]
fn the_blocking_actor_takes_one_message_at_a_time() {
    let server = Process::server(&[("WORKERS", "5")]);
    assert!(server.time_burst("/fsend_wait", 5) >= 5 * WAIT);
}

#[test]
fn the_async_actor_overlaps_messages() {
    let server = Process::server(&[("ACTOR", "async")]);
    let elapsed = server.time_burst("/fsend_wait", 30);
    assert!((WAIT..30 * WAIT).contains(&elapsed), "{elapsed:?}");
}

#[test]
fn a_full_backlog_drops_messages_that_were_answered_ok() {
    let server = Process::server(&[("BACKLOG_LIMIT", "3")]);
    server.time_burst("/send_nowait", 100);
    assert!(metrics(&server)["backlog"].as_u64().unwrap() <= 3);

    eventually("every message to be completed or dropped", || {
        let metrics = metrics(&server);
        let total = |key: &str| metrics[key].as_u64().unwrap();
        total("messages_completed") + total("messages_dropped") == 100
    });
    let metrics = metrics(&server);
    assert_eq!(metrics["backlog"], 0);
    assert_ne!(metrics["messages_dropped"], 0);
}

#[test]
fn a_full_backlog_fails_a_request_that_waits() {
    let server = Process::server(&[("BACKLOG_LIMIT", "1")]);
    for path in ["/send_wait", "/fsend_wait"] {
        eventually("a 503", || {
            server.get("/send_nowait");
            server.get(path).0 == 503
        });
    }
}
