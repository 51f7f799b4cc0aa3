//! Finds the body and the end of an HTTP/1.1 reply (RFC 9112, section 6), however it is split.

use std::mem::MaybeUninit;

use http::Method;
use httparse::Status;

use super::Failure;
use super::check::{Check, Expectation};

const MAX_HEADERS: usize = 256;
const MAX_HEAD_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Head,
    Sized(u64),
    UntilClose,
    ChunkSize,
    Chunk(u64),
    ChunkEnd,
    Trailers,
    Done,
}

pub struct Reply<'a> {
    check: Check<'a>,
    answers_head: bool,
    next: Part,
    keeps_alive: bool,
    /// The start of a head or a line whose rest has not come yet.
    partial: Vec<u8>,
}

impl<'a> Reply<'a> {
    pub fn new(expectation: &'a Expectation, method: &Method) -> Self {
        Self {
            check: Check::new(expectation),
            answers_head: method == Method::HEAD,
            next: Part::Head,
            keeps_alive: false,
            partial: Vec::new(),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.next == Part::Done
    }

    pub fn may_end_at_close(&self) -> bool {
        self.next == Part::UntilClose
    }

    /// Bytes beyond the reply would be mistaken for the start of the next one.
    pub fn keeps_alive(&self) -> bool {
        self.keeps_alive && self.is_complete() && self.partial.is_empty()
    }

    pub fn verdict(&mut self) -> Result<(), Failure> {
        self.check.finish()
    }

    pub fn feed(&mut self, data: &[u8]) -> Result<(), String> {
        let mut joined = std::mem::take(&mut self.partial);
        let mut data = if joined.is_empty() {
            data
        } else {
            joined.extend_from_slice(data);
            &joined
        };
        while !data.is_empty()
            && let Some(used) = self.step(data)?
        {
            data = &data[used..];
        }
        if data.len() > MAX_HEAD_BYTES {
            return Err(format!("headers longer than {MAX_HEAD_BYTES} bytes"));
        }
        self.partial = data.to_vec();
        Ok(())
    }

    /// Takes the next part, and returns how many bytes it used, or `None` if it can use none.
    fn step(&mut self, data: &[u8]) -> Result<Option<usize>, String> {
        let (used, next) = match self.next {
            Part::Head => return self.head(data),
            Part::Done => return Ok(None),
            Part::Sized(left) => self.body(data, left, Part::Sized, Part::Done),
            Part::Chunk(left) => self.body(data, left, Part::Chunk, Part::ChunkEnd),
            Part::UntilClose => {
                self.check.data(data);
                (data.len(), Part::UntilClose)
            }
            Part::ChunkSize => match httparse::parse_chunk_size(data).map_err(|e| e.to_string())? {
                Status::Partial => return Ok(None),
                Status::Complete((used, 0)) => (used, Part::Trailers),
                Status::Complete((used, size)) => (used, Part::Chunk(size)),
            },
            Part::ChunkEnd => match data {
                [b'\r'] => return Ok(None),
                [b'\r', b'\n', ..] => (2, Part::ChunkSize),
                _ => return Err("a chunk is longer than its stated size".into()),
            },
            Part::Trailers => match memchr::memchr(b'\n', data) {
                None => return Ok(None),
                Some(end) if data[..end].trim_ascii().is_empty() => (end + 1, Part::Done),
                Some(end) => (end + 1, Part::Trailers),
            },
        };
        self.next = next;
        Ok(Some(used))
    }

    fn body(
        &mut self,
        data: &[u8],
        left: u64,
        more: fn(u64) -> Part,
        after: Part,
    ) -> (usize, Part) {
        let used = left.min(data.len() as u64);
        self.check.data(&data[..used as usize]);
        (
            used as usize,
            if used < left {
                more(left - used)
            } else {
                after
            },
        )
    }

    fn head(&mut self, data: &[u8]) -> Result<Option<usize>, String> {
        let mut headers = [const { MaybeUninit::uninit() }; MAX_HEADERS];
        let mut head = httparse::Response::new(&mut []);
        // What curl and browsers read too. RFC 9112, section 5.2, demands the first.
        let parsed = httparse::ParserConfig::default()
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .allow_multiple_spaces_in_response_status_delimiters(true)
            .parse_response_with_uninit_headers(&mut head, data, &mut headers);
        let Status::Complete(used) = parsed.map_err(|error| error.to_string())? else {
            return Ok(None);
        };
        let status = head.code.unwrap_or_default();
        // An interim reply, such as 100 Continue: the real one follows.
        if status < 200 && status != 101 {
            return Ok(Some(used));
        }
        self.check.status(status);

        let (mut length, mut chunked, mut coded) = (None, None, false);
        let (mut close, mut keep_alive) = (status == 101, head.version == Some(1));
        for &httparse::Header { name, value } in head.headers.iter() {
            if name.eq_ignore_ascii_case("content-length") {
                let stated = str::from_utf8(value.trim_ascii())
                    .ok()
                    .and_then(|text| text.parse::<u64>().ok());
                let agreed = stated.filter(|&stated| length.is_none_or(|first| first == stated));
                length = Some(agreed.ok_or("invalid content-length")?);
            } else if name.eq_ignore_ascii_case("transfer-encoding") {
                chunked = Some(has_token(value, "chunked"));
                coded |= !value.eq_ignore_ascii_case(b"chunked");
            } else if name.eq_ignore_ascii_case("content-encoding") {
                coded = true;
            } else if name.eq_ignore_ascii_case("connection") {
                close |= has_token(value, "close");
                keep_alive |= has_token(value, "keep-alive");
            }
        }
        self.keeps_alive = keep_alive && !close;
        self.next = match (chunked, length) {
            _ if self.answers_head || matches!(status, 101 | 204 | 304) => Part::Done,
            (Some(true), _) => Part::ChunkSize,
            (Some(false), _) | (None, None) => Part::UntilClose,
            (None, Some(0)) => Part::Done,
            (None, Some(length)) => Part::Sized(length),
        };
        if coded && self.next != Part::Done {
            // In the order in which they are applied, whatever the order of the headers.
            for name in ["content-encoding", "transfer-encoding"] {
                let headers = head.headers.iter();
                for header in headers.filter(|header| header.name.eq_ignore_ascii_case(name)) {
                    self.check.encoding(header.value);
                }
            }
        }
        Ok(Some(used))
    }
}

pub fn has_token(list: &[u8], token: &str) -> bool {
    let mut items = list.split(|&byte| byte == b',');
    items.any(|item| item.trim_ascii().eq_ignore_ascii_case(token.as_bytes()))
}

#[cfg(test)]
mod tests;
