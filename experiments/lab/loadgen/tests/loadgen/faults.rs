//! Servers that misbehave.

use serde_json::json;

use crate::support::*;

#[test]
fn a_freeze_shows_in_the_open_loop_p99() {
    for protocol in HTTP {
        // Only four requests can be on the wire: timing from the send would hide the rest.
        let spec = spec(protocol, "/freeze?after=50&ms=400", rate(1000), json!({}));
        let result = run(&spec, 500);
        assert_all(&result, "ok");
        assert!(number(&result["latency"]["p99_ms"]) > 360.0, "{result}");
        assert_eq!(result["lower_bounds"], json!([]));
    }
}

#[test]
fn a_freeze_is_a_stall_and_idle_time_is_not() {
    let stall_ms = |path, load, ms| {
        number(&run(&spec("http1", path, load, json!({})), ms)["longest_stall_ms"])
    };
    assert!(stall_ms("/freeze?after=1&ms=200", users(4), 0) >= 190.0);
    assert!(stall_ms("/ok", bursts(1, 800, 2), 0) < 750.0);
}

#[test]
fn wrong_replies_are_never_ok() {
    for (protocol, path, cause) in [
        ("http1", "/error", "status 500, expected 200"),
        ("h2c", "/error", "status 500, expected 200"),
        ("http1", "/wrong", r#"body "not ok", expected "ok""#),
        ("h2c", "/wrong", r#"body "not ok", expected "ok""#),
        (
            "grpc",
            "/specimen.Specimen/Fail",
            "grpc-status 14 (UNAVAILABLE), expected 0 (OK)",
        ),
        ("grpc", "/ok", "no grpc-status, expected 0 (OK)"),
    ] {
        let result = run(&spec(protocol, path, users(4), json!({})), 50);
        assert_all(&result, "wrong");
        assert_eq!(result["first_failure"], cause);
        assert!(result["latency"].is_null());
    }
}

#[test]
fn a_server_that_never_answers_gives_bounds() {
    for protocol in HTTP {
        for load in [users(8), rate(500)] {
            let loadgen = Loadgen::started(&spec(protocol, "/never", load, json!({})));
            sleep_ms(200);
            let result = loadgen.close(0.1);
            assert_all(&result, "unfinished");
            assert_all(&result, "abandoned");
            assert!(number(&result["latency"]["max_ms"]) >= 300.0, "{result}");
            assert!(number(&result["longest_stall_ms"]) >= 290.0, "{result}");
            assert_eq!(result["lower_bounds"].as_array().unwrap().len(), 8);
        }
    }
}

#[test]
fn users_who_wait_for_good_are_stuck_for_the_rest_of_the_window() {
    for protocol in HTTP {
        for timeout_s in [20.0, 0.2] {
            let spec = spec(
                protocol,
                "/never",
                users(2),
                json!({"timeout_s": timeout_s}),
            );
            let loadgen = Loadgen::started(&spec);
            sleep_ms(500);
            let result = loadgen.close(1.0);
            assert!(number(&result["stuck_share"]) > 0.95, "{result}");
            assert!(result["went_silent"] == true || timeout_s < 1.0, "{result}");
        }
    }
}

#[test]
fn each_request_of_a_mix_counts_its_own_unanswered() {
    let requests = json!([{"path": "/ok", "weight": 1}, {"path": "/never", "weight": 1}]);
    let changes = json!({"requests": requests, "connections": 100});
    let loadgen = Loadgen::started(&spec("http1", "", rate(100), changes));
    sleep_ms(200);
    let result = loadgen.close(1.0);
    let [answered, ignored] = [0, 1].map(|index| &result["drained"]["requests"][index]);
    assert_eq!(answered["abandoned"], 0, "{result}");
    assert!(count(ignored, "overdue") >= 9, "{result}");
    assert_eq!(ignored["overdue"], result["overdue"]);
    assert_eq!(result["stuck_share"], 0.0);
}

#[test]
fn a_request_that_fails_in_the_drain_is_counted() {
    let spec = spec("http1", "/never", users(2), json!({"timeout_s": 0.5}));
    let result = Loadgen::started(&spec).close(5.0);
    assert_all(&result, "unfinished");
    assert_eq!(result["drained"]["timeouts"], 2);
}

#[test]
fn requests_time_out_even_while_waiting_for_a_connection() {
    for protocol in HTTP {
        let spec = spec(
            protocol,
            "/never",
            bursts(50, 20, 3),
            json!({"timeout_s": 0.2}),
        );
        let result = run(&spec, 0);
        assert_eq!(result["timeouts"], 150);
        assert_eq!(result["first_failure"], "no reply within 0.2 s");
        assert!(number(&result["latency"]["min_ms"]) >= 200.0, "{result}");
    }
}

#[test]
fn a_backlog_that_times_out_causes_no_storm_of_connects() {
    let spec = spec("http1", "/never", rate(1000), json!({"timeout_s": 0.2}));
    let result = run(&spec, 500);
    assert_all(&result, "timeouts");
    let timeouts_per_connection = number(&result["duration_s"]) / 0.2 + 2.0;
    assert!(
        number(&result["sockets_opened"]) <= 4.0 * timeouts_per_connection,
        "{result}"
    );
}

#[test]
fn a_timeout_does_not_spoil_later_requests() {
    for protocol in HTTP {
        let requests = json!([{"path": "/never"}, {"path": "/ok"}]);
        let changes = json!({"requests": requests, "timeout_s": 0.5, "connections": 1});
        let result = run(&spec(protocol, "", bursts(1, 600, 2), changes), 0);
        assert_eq!(
            (count(&result, "timeouts"), count(&result, "ok")),
            (1, 1),
            "{result}"
        );
    }
}

#[test]
fn a_server_that_dies_half_way_breaks_the_rest() {
    for protocol in HTTP {
        let result = run(
            &spec(protocol, "/die?after=50", bursts(2, 5, 50), json!({})),
            0,
        );
        assert!(count(&result, "ok") < 50, "{result}");
        assert_eq!(
            count(&result, "ok") + count(&result, "broken"),
            100,
            "{result}"
        );
    }
}

#[test]
fn a_closed_loop_backs_off_from_a_dead_server() {
    for protocol in HTTP {
        let result = run(&spec(protocol, "/die?after=1", users(2), json!({})), 300);
        assert_all(&result, "broken");
        let per_user_per_s = number(&result["broken"]) / 2.0 / number(&result["duration_s"]);
        assert!(per_user_per_s < 250.0, "{result}");
    }
}
