//! Bad input, and the ways the process ends.

use serde_json::json;

use crate::support::*;

#[test]
fn a_bad_spec_names_its_cause() {
    for (changes, cause) in [
        (json!({"conections": 1}), "unknown field `conections`"),
        (json!({"connections": 0}), "connections is 0"),
        (json!({"max_connections": 3}), "max_connections is 3"),
        (
            json!({"protocol": "h2c", "requests": [{"path": "/", "headers": {"TE": "gzip"}}]}),
            "header te",
        ),
        (json!({"protocol": "h3"}), "unknown variant `h3`"),
        (json!({"addresses": []}), "addresses is empty"),
        (json!({"addresses": ["no-port"]}), "no-port"),
        (json!({"timeout_s": -1}), "timeout_s is -1"),
        (json!({"load": rate(0)}), "rate is 0"),
        (
            json!({"load": {"model": "users", "users": 1, "rate": 1}}),
            "unknown field `rate`",
        ),
        (json!({"requests": [{"path": "ok"}]}), "requests[0]: path"),
        (
            json!({"requests": [{"path": ["/", 0]}]}),
            "values has no [0]",
        ),
        (
            json!({"values": [{"kind": "random", "min": 2, "max": 1}]}),
            "values[0] is empty",
        ),
        (json!({"requests": [{"path": "/", "weight": 0}]}), "above 0"),
        (
            json!({"requests": [{"path": "/", "weight": 1}, {"path": "/"}]}),
            "or none",
        ),
        (
            json!({"requests": [{"path": "/", "body_hex": "xy"}]}),
            "body_hex",
        ),
        (
            json!({"requests": [{"path": "/", "headers": {"a": "b\nc"}}]}),
            "header a",
        ),
    ] {
        let mut loadgen = Loadgen::spawn();
        let error = loadgen.ask(spec("http1", "/ok", users(1), changes), "error");
        assert!(
            error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
        assert_eq!(loadgen.exit_code(), Some(2));
    }
}

#[test]
fn a_bad_command_is_refused() {
    for command in [json!({"do": "dance"}), json!({"do": "users", "users": 2})] {
        let mut loadgen = Loadgen::ready(&spec("http1", "/ok", rate(10), json!({})));
        loadgen.ask(command, "error");
        assert_eq!(loadgen.exit_code(), Some(2));
    }
}

#[test]
fn closing_the_input_ends_the_process_even_during_a_wait() {
    for load in [users(1), bursts(1, 0, 1)] {
        let mut loadgen = Loadgen::ready(&spec("http1", "/never", load, json!({})));
        loadgen.send(json!({"do": "start"}));
        loadgen.close_input();
        assert_eq!(loadgen.exit_code(), Some(0));
    }
}

#[test]
fn the_process_ends_by_itself_after_max_s() {
    let changes = json!({"max_s": 0.3, "preconnect": 0});
    let mut loadgen = Loadgen::ready(&spec("http1", "/ok", users(1), changes));
    loadgen.expect("error");
    assert_eq!(loadgen.exit_code(), Some(1));
}
