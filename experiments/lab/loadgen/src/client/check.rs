//! Checks a reply as it streams past, so that a huge body takes no memory.

use http::HeaderMap;
use memchr::memmem;

use super::Failure;

const GRPC_PREFIX_BYTES: usize = 5;
/// How much of a wrong body the failure quotes.
const EXCERPT_BYTES: usize = 32;

#[derive(Default)]
pub struct Expectation {
    /// `None` accepts any 2xx.
    pub status: Option<u16>,
    pub body: Option<Vec<u8>>,
    pub contains: Option<Vec<u8>>,
    /// Set exactly when the reply is gRPC. `body` and `contains` then apply to the bare message.
    pub grpc_status: Option<u32>,
}

pub struct Check<'a> {
    expected: &'a Expectation,
    status: u16,
    grpc_status: Option<u32>,
    grpc_prefix: Start<GRPC_PREFIX_BYTES>,
    excerpt: Start<EXCERPT_BYTES>,
    length: usize,
    differs: bool,
    /// The text still to be found, and the end of the body so far, where it may have begun.
    sought: Option<&'a [u8]>,
    tail: Vec<u8>,
}

impl<'a> Check<'a> {
    pub fn new(expected: &'a Expectation) -> Self {
        Self {
            expected,
            status: 0,
            grpc_status: None,
            grpc_prefix: Start::EMPTY,
            excerpt: Start::EMPTY,
            length: 0,
            differs: false,
            sought: expected.contains.as_deref().filter(|text| !text.is_empty()),
            tail: Vec::new(),
        }
    }

    pub fn status(&mut self, status: u16) {
        self.status = status;
    }

    pub fn data(&mut self, mut data: &[u8]) {
        if self.expected.grpc_status.is_some() {
            data = self.grpc_prefix.fill(data);
        }
        self.excerpt.fill(data);
        if let Some(body) = &self.expected.body {
            self.differs |= body.get(self.length..self.length + data.len()) != Some(data);
        }
        if let Some(sought) = self.sought {
            self.tail.extend_from_slice(data);
            if memmem::find(&self.tail, sought).is_some() {
                self.sought = None;
            }
            self.tail
                .drain(..self.tail.len().saturating_sub(sought.len()));
        }
        self.length += data.len();
    }

    /// Takes the headers that ended the stream.
    pub fn trailers(&mut self, trailers: &HeaderMap) {
        let status = trailers.get("grpc-status");
        self.grpc_status = status.and_then(|value| value.to_str().ok()?.parse().ok());
    }

    pub fn finish(&self) -> Result<(), Failure> {
        self.check_status()
            .and_then(|()| self.check_grpc())
            .and_then(|()| self.check_body())
            .map_err(Failure::Wrong)
    }

    fn check_status(&self) -> Result<(), String> {
        let status = self.status;
        match self.expected.status {
            Some(expected) if status != expected => {
                Err(format!("status {status}, expected {expected}"))
            }
            None if !(200..300).contains(&status) => Err(format!("status {status}, expected 2xx")),
            _ => Ok(()),
        }
    }

    fn check_grpc(&self) -> Result<(), String> {
        let Some(expected) = self.expected.grpc_status else {
            return Ok(());
        };
        match self.grpc_status {
            None => Err(format!("no grpc-status, expected {expected}")),
            Some(status) if status != expected => {
                Err(format!("grpc-status {status}, expected {expected}"))
            }
            Some(0) => match *self.grpc_prefix.bytes() {
                [0, a, b, c, d] if u32::from_be_bytes([a, b, c, d]) as usize == self.length => {
                    Ok(())
                }
                _ => Err("the reply is not exactly one uncompressed gRPC message".into()),
            },
            Some(_) => Ok(()),
        }
    }

    fn check_body(&self) -> Result<(), String> {
        let body = || quote(self.excerpt.bytes(), self.length);
        if let Some(expected) = &self.expected.body
            && (self.differs || self.length != expected.len())
        {
            return Err(format!(
                "body {}, expected {}",
                body(),
                quote(expected, expected.len())
            ));
        }
        match self.sought {
            Some(text) => Err(format!(
                "body {} does not contain {}",
                body(),
                quote(text, text.len())
            )),
            None => Ok(()),
        }
    }
}

fn quote(start: &[u8], length: usize) -> String {
    let shown = start[..length.min(EXCERPT_BYTES)].escape_ascii();
    if length > EXCERPT_BYTES {
        format!("\"{shown}...\" ({length} bytes)")
    } else {
        format!("\"{shown}\"")
    }
}

/// The first `N` bytes of a stream.
struct Start<const N: usize> {
    buffer: [u8; N],
    filled: usize,
}

impl<const N: usize> Start<N> {
    const EMPTY: Self = Self {
        buffer: [0; N],
        filled: 0,
    };

    /// Returns what did not fit.
    fn fill<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        let (taken, rest) = data.split_at(data.len().min(N - self.filled));
        self.buffer[self.filled..][..taken.len()].copy_from_slice(taken);
        self.filled += taken.len();
        rest
    }

    fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }
}

#[cfg(test)]
mod tests;
