//! Mixes, values, think time, refusals and deadlines.

use serde_json::{Value, json};

use crate::support::*;

fn each(result: &Value, field: &str) -> Vec<u64> {
    let requests = result["requests"].as_array().unwrap();
    requests.iter().map(|each| count(each, field)).collect()
}

#[test]
fn a_mix_keeps_its_shares_and_books_each_request_apart() {
    for protocol in HTTP {
        let changes = json!({
            "connections": 100,
            "deadline_ms": 999,
            "requests": [
                {"weight": 6, "path": "/delay?ms=1000"},
                {"weight": 3, "path": "/error", "expect": {"refusals": [500]}},
                {"weight": 1, "path": "/error"},
            ],
        });
        let result = run(&spec(protocol, "", bursts(100, 0, 1), changes), 0);
        assert_eq!(each(&result, "ok"), [60, 0, 0]);
        assert_eq!(each(&result, "failed"), [0, 30, 10]);
        assert_eq!(result["requests_ok_ever"], json!([60, 0, 0]));
        let outcomes = ["refused", "wrong", "on_time"].map(|field| count(&result, field));
        assert_eq!(outcomes, [30, 10, 0]);
        let latencies = &result["request_latencies"];
        assert!(number(&latencies[0]["latency"]["min_ms"]) >= 1000.0);
        assert!(latencies[1]["latency"].is_null());
    }
}

#[test]
fn requests_that_never_leave_the_backlog_count_in_their_shares() {
    let changes = json!({
        "connections": 1,
        "timeout_s": 0.05,
        "requests": [{"weight": 3, "path": "/never"}, {"weight": 1, "path": "/never"}],
    });
    let result = run(&spec("http1", "", bursts(40, 0, 1), changes), 0);
    assert_eq!(each(&result, "failed"), [30, 10]);
}

#[test]
fn a_grpc_status_can_be_a_refusal() {
    let requests = json!([{"path": "/specimen.Specimen/Fail", "expect": {"refusals": [14]}}]);
    let spec = spec("grpc", "", bursts(5, 0, 1), json!({"requests": requests}));
    assert_all(&run(&spec, 0), "refused");
}

#[test]
fn a_value_is_the_same_throughout_a_request_and_columns_share_their_row() {
    let names = json!({"kind": "column", "table": 0, "cells": ["a", "bb", "ccc"]});
    let echoed = json!([hex::encode("POST|"), 0, 1, 3, hex::encode("|"), 1, 0]);
    for protocol in HTTP {
        let changes = json!({
            "values": [{"kind": "random", "min": -5, "max": 5}, {"kind": "uuid"}, names, names],
            "requests": [{
                "method": "POST",
                "path": ["/echo?", 0],
                "headers": {"x-echo": [0, 1, 2]},
                "body_hex": [1, 0],
                "expect": {"body_hex": echoed},
            }],
        });
        let result = run(&spec(protocol, "", bursts(50, 0, 1), changes), 0);
        assert_all(&result, "ok");
    }
}

#[test]
fn a_seed_fixes_which_values_are_drawn() {
    let right_replies = |seed: u64| {
        let changes = json!({
            "seed": seed,
            "values": [{"kind": "column", "table": 0, "cells": ["ok", "wrong"]}],
            "requests": [{"path": ["/", 0], "expect": {"body_hex": hex::encode("ok")}}],
        });
        count(
            &run(&spec("http1", "", bursts(1000, 0, 1), changes), 0),
            "ok",
        )
    };
    let counts = [1, 1, 2].map(right_replies);
    assert!(
        counts[0] == counts[1] && counts[0] != counts[2],
        "{counts:?}"
    );
    assert!((440..560).contains(&counts[0]), "{counts:?}");
}

#[test]
fn users_who_think_ask_no_more_often_than_that_allows() {
    let load = json!({"model": "users", "users": 200, "think_ms": 400});
    let changes = json!({"connections": 200, "preconnect": 200});
    let result = run(&spec("http1", "/ok", load, changes), 2000);
    assert_all(&result, "ok");
    let per_user = number(&result["ok"]) / 200.0;
    assert!(per_user > 1.0, "{result}");
    assert!(
        per_user < 1.15 * number(&result["duration_s"]) / 0.4,
        "{result}"
    );
    assert_eq!(result["sockets_opened"], 200);
}

#[test]
fn the_rate_can_change_while_it_runs() {
    let mut loadgen = Loadgen::started(&spec("http1", "/ok", rate(1), json!({})));
    loadgen.ask(json!({"do": "rate", "rate": 1000}), "rate");
    sleep_ms(200);
    assert!(count(&loadgen.pause(), "offered") >= 200);
}
