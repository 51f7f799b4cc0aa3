//! What goes on the wire, and how connections are kept and replaced.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::{Value, json};
use tokio::net::TcpSocket;

use crate::support::*;

#[test]
fn closed_connections_and_chunks_cause_no_failures() {
    for (protocol, path) in [
        ("http1", "/close"),
        ("http1", "/chunked"),
        ("h2c", "/chunked"),
    ] {
        let result = run(&spec(protocol, path, bursts(50, 10, 4), json!({})), 0);
        assert_all(&result, "ok");
        assert_eq!(
            result["sockets_opened"],
            if path == "/chunked" { 4 } else { 200 }
        );
    }
}

#[test]
fn goaway_causes_no_failures_even_for_posts() {
    let changes = json!({"requests": [{"method": "POST", "path": "/drop"}], "connections": 1});
    let result = run(&spec("h2c", "", users(8), changes), 300);
    assert_all(&result, "ok");
}

#[test]
fn an_idle_connection_that_was_closed_is_replaced() {
    let result = run(&spec("http1", "/drop", bursts(4, 100, 3), json!({})), 0);
    assert_all(&result, "ok");
    assert_eq!(result["sockets_opened"], 12);
}

#[derive(Clone, Copy)]
enum HangUp {
    Close,
    Reset,
    CutOff,
}

/// Sends two requests, `gap_ms` apart, to a server that answers once on each connection, and
/// hangs up on the next request. Gives the counts of broken and of resent requests.
fn hang_up_on_second(method: &str, gap_ms: u64, how: HangUp) -> (u64, u64) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            let _ = stream.read(&mut [0; 1024]);
            let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n");
            let _ = stream.read(&mut [0; 1024]);
            let _ = match how {
                HangUp::Close => Ok(()),
                HangUp::Reset => TcpSocket::from_std_stream(stream).set_zero_linger(),
                HangUp::CutOff => stream.write_all(b"HTTP/1.1 2"),
            };
        }
    });
    let requests = json!([{"method": method, "path": "/"}]);
    let changes = json!({"addresses": [address], "requests": requests, "connections": 1});
    let result: Value = run(&spec("http1", "", bursts(1, gap_ms, 2), changes), 0);
    (count(&result, "broken"), count(&result, "resent"))
}

#[test]
fn a_request_that_the_server_read_and_dropped_has_failed() {
    for gap_ms in [0, 500] {
        assert_eq!(hang_up_on_second("GET", gap_ms, HangUp::Close), (1, 0));
        assert_eq!(hang_up_on_second("GET", gap_ms, HangUp::CutOff), (1, 0));
    }
    assert_eq!(hang_up_on_second("GET", 0, HangUp::Reset), (1, 0));
}

#[test]
fn a_reset_that_may_have_ended_a_keep_alive_is_resent_where_that_is_safe() {
    assert_eq!(hang_up_on_second("GET", 500, HangUp::Reset), (0, 1));
    assert_eq!(hang_up_on_second("POST", 500, HangUp::Reset), (1, 0));
}

#[test]
fn without_reuse_each_request_has_its_own_socket() {
    for (protocol, path) in protocols() {
        let result = run(
            &spec(protocol, path, bursts(10, 5, 3), json!({"reuse": false})),
            0,
        );
        assert_all(&result, "ok");
        assert_eq!(result["sockets_opened"], 30);
    }
}

#[test]
fn the_pool_grows_on_demand_up_to_its_cap() {
    let changes = json!({"connections": 5, "preconnect": 0});
    let result = run(&spec("http1", "/ok", bursts(20, 0, 1), changes), 0);
    assert_all(&result, "ok");
    assert_eq!(result["sockets_opened"], 5);
}

#[test]
fn method_headers_and_a_large_body_arrive() {
    let body = "b".repeat(300_000);
    for protocol in HTTP {
        let requests = json!([{
            "method": "PUT",
            "path": "/echo",
            "headers": {"X-Echo": "hello", "Host": "specimen.test"},
            "body_hex": hex::encode(&body),
            "expect": {"body_hex": hex::encode(format!("PUT|hello|{body}"))},
        }]);
        let result = run(
            &spec(protocol, "", bursts(4, 0, 2), json!({"requests": requests})),
            0,
        );
        assert_all(&result, "ok");
        assert!(count(&result, "bytes") > 8 * 600_000, "{result}");
    }
}

#[test]
fn every_address_gets_every_request() {
    for protocol in HTTP {
        let by_name = specimen().replace("127.0.0.1", "localhost");
        let requests = json!([{"path": "/ok"}, {"path": "/error"}]);
        let changes = json!({"addresses": [specimen(), by_name], "requests": requests});
        let result = run(&spec(protocol, "", bursts(4, 0, 1), changes), 0);
        assert_eq!(
            (count(&result, "ok"), count(&result, "wrong")),
            (2, 2),
            "{result}"
        );
    }
}
