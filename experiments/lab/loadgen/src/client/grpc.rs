//! gRPC's framing and statuses (grpc/grpc, doc/PROTOCOL-HTTP2.md and doc/statuscodes.md).

use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::percent_decode;

use super::quote::Quoter;

/// A flag for compression, then the message's length.
pub const PREFIX_BYTES: usize = 5;
pub static ENCODING: HeaderName = HeaderName::from_static("grpc-encoding");
static STATUS: HeaderName = HeaderName::from_static("grpc-status");
static MESSAGE: HeaderName = HeaderName::from_static("grpc-message");

const STATUS_NAMES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];

pub fn frame(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

pub fn is_compressed(prefix: &[u8]) -> bool {
    prefix.first() == Some(&1)
}

/// Whether `length` bytes after this prefix make exactly one message.
pub fn is_one_message(prefix: &[u8], length: usize) -> bool {
    matches!(*prefix, [0 | 1, a, b, c, d] if u32::from_be_bytes([a, b, c, d]) as usize == length)
}

/// How a call ended.
#[derive(Default)]
pub struct Status {
    pub code: Option<u32>,
    message: Option<HeaderValue>,
}

impl Status {
    pub fn of(trailers: &HeaderMap) -> Self {
        let code = trailers.get(&STATUS);
        let code = code.and_then(|value| value.to_str().ok()?.parse().ok());
        let failed = code != Some(0);
        Self {
            code,
            message: failed.then(|| trailers.get(&MESSAGE).cloned()).flatten(),
        }
    }

    pub fn check(&self, expected: u32, quoter: &Quoter) -> Result<(), String> {
        let code = match self.code {
            Some(code) if code == expected => return Ok(()),
            Some(code) => named(code),
            None => return Err(format!("no grpc-status, expected {}", named(expected))),
        };
        let mut cause = format!("grpc-status {code}, expected {}", named(expected));
        if let Some(message) = self.message.as_ref().filter(|text| !text.is_empty()) {
            let text: Vec<u8> = percent_decode(message.as_bytes()).collect();
            cause = format!("{cause}: {}", quoter.message(&text));
        }
        Err(cause)
    }
}

fn named(code: u32) -> String {
    match STATUS_NAMES.get(code as usize) {
        Some(name) => format!("{code} ({name})"),
        None => code.to_string(),
    }
}
