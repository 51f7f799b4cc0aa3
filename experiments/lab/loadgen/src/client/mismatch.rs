//! Recognises a server that speaks another protocol than the one asked for.

use memchr::memmem;

pub const NO_WORD_OF_HTTP1: &str =
    "the server closed the connection without ever answering: it may speak TLS or HTTP/2";
pub const WANTS_CERTIFICATE: &str = "the server wants a client certificate";
const SPEAKS_TLS: &str = "the server speaks TLS, and the request was sent in cleartext";
/// What nginx, Go, Tomcat and Apache say, with status 400, to cleartext on a TLS port.
const TLS_COMPLAINTS: [&str; 4] = [
    "was sent to HTTPS port",
    "request to an HTTPS server",
    "requires TLS",
    "to an SSL-enabled server port",
];
/// nginx completes the handshake without a client certificate, and then says this with status 400.
const CERTIFICATE_COMPLAINT: &str = "No required SSL certificate";

/// Judges the first bytes on an HTTP/2 connection, or the lack of any before it ended.
pub fn instead_of_http2(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        // The high byte of the length of the server's SETTINGS.
        [0, ..] => return None,
        [] => "the server hung up without a word of HTTP/2: it may speak HTTP/1.1 or TLS",
        _ if is_tls_record(start) || asks_for_tls(start).is_some() => SPEAKS_TLS,
        _ if start.starts_with(b"HTTP/") => "the server answered in HTTP/1.1, not in HTTP/2",
        _ => "the server's answer is not HTTP/2: it may speak HTTP/1.1",
    })
}

/// Judges the first bytes of a reply that is not HTTP/1.1.
pub fn instead_of_http1(start: &[u8]) -> Option<&'static str> {
    match start {
        // SETTINGS or GOAWAY, on stream 0.
        [0, _, _, 4 | 7, _, 0, 0, 0, 0, ..] => {
            Some("the server answered in HTTP/2 (h2c or gRPC), not in HTTP/1.1")
        }
        _ => is_tls_record(start).then_some(SPEAKS_TLS),
    }
}

/// Judges the body of a reply with status 400.
pub fn asks_for_tls(body: &[u8]) -> Option<&'static str> {
    let says = |complaint: &&str| memmem::find(body, complaint.as_bytes()).is_some();
    if says(&CERTIFICATE_COMPLAINT) {
        return Some(WANTS_CERTIFICATE);
    }
    TLS_COMPLAINTS.iter().any(says).then_some(SPEAKS_TLS)
}

/// An alert or a handshake, in any version.
fn is_tls_record(start: &[u8]) -> bool {
    matches!(start, [0x15 | 0x16, 3, ..])
}
