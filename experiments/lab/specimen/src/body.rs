//! The three shapes of reply body.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::HeaderMap;
use hyper::body::{Frame, SizeHint};
use hyper::header::{HeaderName, HeaderValue};

const GRPC_STATUS: HeaderName = HeaderName::from_static("grpc-status");

pub enum Body {
    Whole(Bytes),
    /// Of unknown length, sent a byte at a time.
    Chunked(Bytes),
    /// A framed message, then a status in the trailers.
    Grpc(Bytes, &'static str),
    Ended,
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let frame = match &mut *self {
            Self::Ended => None,
            Self::Whole(data) => {
                let data = std::mem::take(data);
                *self = Self::Ended;
                Some(Frame::data(data))
            }
            Self::Chunked(data) => (!data.is_empty()).then(|| Frame::data(data.split_to(1))),
            Self::Grpc(data, _) if !data.is_empty() => Some(Frame::data(std::mem::take(data))),
            Self::Grpc(_, status) => {
                let status = (GRPC_STATUS, HeaderValue::from_static(status));
                *self = Self::Ended;
                Some(Frame::trailers(HeaderMap::from_iter([status])))
            }
        };
        Poll::Ready(frame.map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        matches!(self, Self::Ended)
    }

    fn size_hint(&self) -> SizeHint {
        match self {
            Self::Whole(data) => SizeHint::with_exact(data.len() as u64),
            _ => SizeHint::default(),
        }
    }
}
