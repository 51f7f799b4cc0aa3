use crate::support::{Process, WAIT, ok};

#[test]
fn sleeping_routes_wait_and_answer_ok() {
    let server = Process::server(&[]);
    for path in ["/sleep", "/f_sleep", "/sleep_timer", "/sleep_pool"] {
        assert_eq!(server.get(path), ok("ok"), "{path}");
        assert!(server.time_burst(path, 1) >= WAIT, "{path}");
    }
}

#[test]
fn all_workers_of_all_servers_share_the_counter() {
    let server = Process::server(&[("SERVERS", "2"), ("WORKERS", "2")]);
    for n in 1..=20 {
        assert_eq!(server.get("/count"), ok(&format!("count={n}")));
    }
}

#[test]
fn a_blocked_worker_queues_its_other_connections() {
    // With the asynchronous actor, the worker is the only place for a queue to form.
    let server = Process::server(&[("WORKERS", "1"), ("ACTOR", "async")]);
    for path in ["/sleep", "/f_sleep", "/send_wait"] {
        assert!(server.time_burst(path, 4) >= 4 * WAIT, "{path}");
    }
}

#[test]
fn an_awaiting_worker_overlaps_its_connections() {
    let server = Process::server(&[("WORKERS", "1"), ("ACTOR", "async")]);
    for path in ["/sleep_timer", "/sleep_pool", "/fsend_wait"] {
        assert!(server.time_burst(path, 30) < 30 * WAIT, "{path}");
    }
}

#[test]
fn the_blocking_pool_follows_the_declared_cpu_count() {
    let server = Process::server(&[("WORKERS", "1"), ("LOADBEARING_CPUS", "256")]);
    // 512 / 256 is two threads, so six sleeps take three rounds.
    assert!(server.time_burst("/sleep_pool", 6) >= 3 * WAIT);
}
