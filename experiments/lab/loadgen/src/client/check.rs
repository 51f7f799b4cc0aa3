//! Checks a reply: its status, its gRPC status and framing, and its decoded body.

use http::HeaderMap;
use memchr::memmem::Finder;

use super::body::{Body, Start};
use super::decode::{Encoded, codings_in};
use super::quote::Quoter;
use super::{Failure, grpc, mismatch};

#[derive(Default)]
pub struct Expectation {
    /// `None` accepts any 2xx.
    pub status: Option<u16>,
    pub body: Option<Vec<u8>>,
    pub contains: Option<Finder<'static>>,
    /// Set exactly when the reply is gRPC. `body` and `contains` then apply to the bare message.
    pub grpc_status: Option<u32>,
    /// HTTP's statuses and gRPC's, whose numbers do not overlap.
    pub refusals: Vec<u32>,
    pub quoter: Quoter,
}

pub struct Check<'a> {
    expected: &'a Expectation,
    status: u16,
    /// What the body of a 400 reveals of its cause.
    hint: Option<&'static str>,
    grpc_status: grpc::Status,
    grpc_prefix: Start<{ grpc::PREFIX_BYTES }>,
    /// As received, without gRPC's prefix.
    length: usize,
    encoded: Option<Box<Encoded>>,
    body: Body<'a>,
}

impl<'a> Check<'a> {
    pub fn new(expected: &'a Expectation) -> Self {
        Self {
            expected,
            status: 0,
            hint: None,
            grpc_status: grpc::Status::default(),
            grpc_prefix: Start::EMPTY,
            length: 0,
            encoded: None,
            body: Body::new(expected),
        }
    }

    pub fn status(&mut self, status: u16) {
        self.status = status;
    }

    /// Takes a header's list of codings, after the status and before any data.
    pub fn encoding(&mut self, list: &[u8]) {
        // A range of a compressed body cannot be decoded by itself.
        if self.status != 206 {
            for name in codings_in(list) {
                self.encoded.get_or_insert_default().add_coding(name);
            }
        }
    }

    pub fn data(&mut self, mut data: &[u8]) {
        if self.status == 400 {
            self.hint = self.hint.or_else(|| mismatch::asks_for_tls(data));
        }
        let is_grpc = self.expected.grpc_status.is_some();
        if is_grpc {
            data = self.grpc_prefix.fill(data);
        }
        self.length += data.len();
        match &mut self.encoded {
            // In gRPC the header names the coding, and each message says whether it was applied.
            Some(encoded)
                if encoded.unknown.is_none()
                    && (!is_grpc || grpc::is_compressed(self.grpc_prefix.bytes())) =>
            {
                encoded.hold(data);
            }
            _ => self.body.take(data),
        }
    }

    /// Takes the headers that ended the stream.
    pub fn trailers(&mut self, trailers: &HeaderMap) {
        if self.expected.grpc_status.is_some() {
            self.grpc_status = grpc::Status::of(trailers);
        }
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        let is_refusal = |code| self.expected.refusals.contains(&code);
        if is_refusal(self.status.into()) || self.grpc_status.code.is_some_and(is_refusal) {
            return Err(Failure::Refused);
        }
        self.check_status()
            .and_then(|()| self.check_grpc())
            .and_then(|()| self.check_body())
            .map_err(Failure::Wrong)
    }

    fn check_status(&self) -> Result<(), String> {
        let status = self.status;
        let expected = match self.expected.status {
            Some(expected) if status != expected => expected.to_string(),
            None if !(200..300).contains(&status) => "2xx".into(),
            _ => return Ok(()),
        };
        let hint = self.hint.map_or(String::new(), |hint| format!(": {hint}"));
        Err(format!("status {status}, expected {expected}{hint}"))
    }

    fn check_grpc(&self) -> Result<(), String> {
        let Some(expected) = self.expected.grpc_status else {
            return Ok(());
        };
        self.grpc_status.check(expected, &self.expected.quoter)?;
        let prefix = self.grpc_prefix.bytes();
        if expected != 0 {
            Ok(())
        } else if !grpc::is_one_message(prefix, self.length) {
            Err("the reply is not exactly one gRPC message".into())
        } else if !grpc::is_compressed(prefix) {
            Ok(())
        } else if self.encoded.is_none() {
            Err("the gRPC message is compressed, and no grpc-encoding says how".into())
        } else {
            self.unknown_coding().map_or(Ok(()), Err)
        }
    }

    /// A body in an unknown coding is checked as it came, since some servers name a charset there.
    fn check_body(&mut self) -> Result<(), String> {
        if let Some(encoded) = &self.encoded {
            encoded.decode(&mut self.body)?;
        }
        let explained = |cause| match self.unknown_coding() {
            Some(coding) => format!("{cause}: {coding}"),
            None => cause,
        };
        self.body.check().map_err(explained)
    }

    fn unknown_coding(&self) -> Option<String> {
        let name = self.encoded.as_ref()?.unknown.as_ref()?;
        let name = self.expected.quoter.body(name, name.len());
        Some(format!(
            "the encoding {name} is none of gzip, deflate, br and zstd"
        ))
    }
}

#[cfg(test)]
mod tests;
