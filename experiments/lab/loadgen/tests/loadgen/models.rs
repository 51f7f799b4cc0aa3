//! The load models, and windows, steps and pauses.

use std::time::Instant;

use loadgen::schedule::Schedule;
use serde_json::{Value, json};

use crate::support::*;

fn schedule(load: &Value) -> Schedule {
    Schedule::new(serde_json::from_value(load.clone()).unwrap())
}

fn due_within(load: &Value, seconds: f64) -> u64 {
    schedule(load)
        .take_while(|&due| due as f64 <= seconds * 1e9)
        .count() as u64
}

fn poisson(seed: u64) -> Value {
    json!({"model": "rate", "rate": 1000, "arrivals": "poisson", "seed": seed})
}

#[test]
fn every_protocol_runs_under_every_model() {
    for (protocol, path) in protocols() {
        for load in [users(8), rate(500), bursts(10, 10, 3)] {
            let closed_loop = load["model"] == "users";
            let result = run(&spec(protocol, path, load, json!({})), 50);
            assert_all(&result, "ok");
            assert_eq!(result["sockets_opened"], 4);
            assert_eq!(result["lag_p50_ms"].is_null(), closed_loop);
            let buckets = result["histogram"].as_array().unwrap();
            let counted: f64 = buckets.iter().map(|bucket| number(&bucket[1])).sum();
            assert_eq!(counted, number(&result["ok"]));
            let slowest = number(&buckets.last().unwrap()[0]);
            assert!((slowest / number(&result["latency"]["max_ms"]) - 1.0).abs() < 0.03);
        }
    }
}

#[test]
fn users_step_up_and_down() {
    let changes = json!({"connections": 16, "timeout_s": 0.2});
    let stepped = |from, to, wait_ms| {
        let mut loadgen = Loadgen::started(&spec("http1", "/never", users(from), changes.clone()));
        loadgen.ask(json!({"do": "users", "users": to}), "users");
        sleep_ms(wait_ms);
        count(&loadgen.close(0.0), "unfinished")
    };
    assert_eq!(stepped(2, 10, 0), 10);
    assert_eq!(stepped(10, 3, 700), 3);
}

#[test]
fn an_open_loop_offers_exactly_its_schedule() {
    for load in [rate(1000), poisson(7)] {
        let loadgen = Loadgen::started(&spec("http1", "/ok", load.clone(), json!({})));
        sleep_ms(300);
        let result = loadgen.close(5.0);
        assert_eq!(
            result["offered"],
            due_within(&load, number(&result["duration_s"]))
        );
    }
}

#[test]
fn poisson_arrivals_follow_the_seed_and_keep_the_rate() {
    let start = |seed| schedule(&poisson(seed)).take(100).collect::<Vec<_>>();
    assert_eq!(start(1), start(1));
    assert_ne!(start(1), start(2));
    assert!(due_within(&poisson(1), 100.0).abs_diff(100_000) < 1_000);
}

#[test]
fn a_pause_is_neither_timed_nor_caught_up() {
    for load in [users(4), rate(1000)] {
        let began = Instant::now();
        let mut loadgen = Loadgen::started(&spec("http1", "/ok", load.clone(), json!({})));
        sleep_ms(100);
        let first = loadgen.pause();
        sleep_ms(500);
        assert_eq!(loadgen.pause(), first);
        loadgen.start();
        sleep_ms(100);
        let second = loadgen.pause();
        let active_s = number(&second["active_s"]);
        assert!(
            (0.2..began.elapsed().as_secs_f64() - 0.5).contains(&active_s),
            "{second}"
        );
        assert!(count(&second, "ok") > count(&first, "ok"));

        let result = loadgen.close(0.0);
        assert_eq!(result["ok"], second["ok"]);
        assert_eq!(result["duration_s"], second["active_s"]);
        assert_eq!(result["sockets_opened"], 4);
        if load["model"] == "rate" {
            assert!(
                count(&result, "offered") <= due_within(&load, active_s),
                "{result}"
            );
        }
    }
}

#[test]
fn burst_trains_add_up() {
    let mut loadgen = Loadgen::started(&spec("h2c", "/delay?ms=20", bursts(5, 30, 3), json!({})));
    assert_eq!(loadgen.pause()["ok"], 15);
    loadgen.start();
    let result = loadgen.close(0.0);
    assert_eq!(result["ok"], 30);
    assert!(number(&result["duration_s"]) >= 2.0 * 0.08, "{result}");
    assert!(number(&result["latency"]["min_ms"]) >= 20.0, "{result}");
}

#[test]
fn requests_are_carried_in_and_drained_only_for_their_latency() {
    let mut loadgen = Loadgen::started(&spec("http1", "/delay?ms=800", users(3), json!({})));
    loadgen.open();
    let result = loadgen.close(20.0);
    assert_eq!(result["offered"], 3);
    assert_all(&result, "unfinished");
    assert_eq!(result["abandoned"], 0);
    assert!(number(&result["latency"]["min_ms"]) >= 800.0, "{result}");
    assert_eq!(result["lower_bounds"], json!([]));
}

#[test]
fn totals_rise_while_traffic_runs_on() {
    let mut loadgen = Loadgen::started(&spec("http1", "/delay?ms=10", users(2), json!({})));
    let mut totals = || {
        sleep_ms(300);
        loadgen.ask(json!({"do": "totals"}), "totals")
    };
    let (first, second) = (totals(), totals());

    assert!(count(&second, "ok") > count(&first, "ok"));
    assert!(number(&second["active_s"]) >= number(&first["active_s"]) + 0.3);
    assert!(number(&second["latency_sum_ms"]) >= 10.0 * number(&second["ok"]));
}

#[test]
fn right_replies_are_also_counted_across_windows() {
    let mut loadgen = Loadgen::started(&spec("http1", "/ok", bursts(5, 1, 2), json!({})));
    loadgen.open();
    loadgen.start();
    let result = loadgen.close(0.0);
    assert_eq!((count(&result, "ok"), count(&result, "ok_ever")), (10, 20));
}

#[test]
fn a_window_of_known_length_sends_the_same_again_after_a_rewind() {
    let load = json!({"model": "rate", "rate": 100, "together": 5});
    let mut loadgen = Loadgen::started(&spec("http1", "/ok", load, json!({})));
    loadgen.pause();
    loadgen.ask(json!({"do": "open", "length_s": 0.2}), "opened");
    let mut turn = |command: &str, answer: &str| {
        loadgen.ask(json!({"do": command}), answer);
        loadgen.start();
        sleep_ms(300);
        count(&loadgen.pause(), "ok")
    };
    assert_eq!(turn("mark", "marked"), 20);
    assert_eq!(turn("rewind", "rewound"), 20);
}

#[test]
fn a_running_schedule_outlasts_the_length_of_its_window() {
    let mut loadgen = Loadgen::started(&spec("http1", "/ok", rate(100), json!({})));
    loadgen.ask(json!({"do": "open", "length_s": 0.1}), "opened");
    sleep_ms(300);
    assert!(count(&loadgen.close(1.0), "offered") >= 29);
}

#[test]
fn a_lull_never_comes_while_an_old_reply_is_owed() {
    for (path, found) in [("/ok", true), ("/never", false)] {
        let mut loadgen = Loadgen::started(&spec("http1", path, rate(10), json!({})));
        let patience_s = if found { 30.0 } else { 0.3 };
        let lull = loadgen.ask(json!({"do": "lull", "patience_s": patience_s}), "lull");
        assert_eq!(lull["found"], found);
        let paused = loadgen.ask(json!({"do": "pause", "drain_s": 0}), "paused");
        assert_eq!(paused["abandoned"] == 0, found);
    }
}
