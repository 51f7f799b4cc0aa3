//! One HTTP/1.1 connection. It uses hyper's parser without hyper's client, whose channels and
//! header maps cost about a quarter of the generator's CPU.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::reply::Reply;
use super::socket::Socket;
use super::template::Template;
use super::{Failure, mismatch};

/// On the stack, so that a connection holds no buffer of its own.
const READ_BYTES: usize = 32 << 10;
/// A request this small travels in one TCP segment, so a server gets all of it or none.
const SEGMENT_BYTES: usize = 1200;

/// Why one attempt at a request failed.
pub enum Setback {
    /// The server had closed the connection before the request reached it.
    Stale(Failure),
    /// These two came before any reply. The server may or may not have read the request.
    Closed(Failure),
    Reset(Failure),
    Final(Failure),
}

impl From<Setback> for Failure {
    fn from(setback: Setback) -> Self {
        let (Setback::Stale(failure)
        | Setback::Closed(failure)
        | Setback::Reset(failure)
        | Setback::Final(failure)) = setback;
        failure
    }
}

/// Sends the request on the socket, and takes the socket away unless it can carry another.
pub async fn exchange(slot: &mut Option<Socket>, template: &Template) -> Result<(), Setback> {
    let Some(mut socket) = slot.take() else {
        return Err(Setback::Stale(closed()));
    };
    let mut exchange = Exchange {
        unsent: &template.http1_bytes,
        heard: false,
        was_closed: false,
        reply: Reply::new(&template.expectation, template.head.method()),
    };
    if let Err(failure) = poll_fn(|cx| exchange.poll(Pin::new(&mut socket), cx)).await {
        if exchange.heard {
            return Err(Setback::Final(failure));
        }
        let length = template.http1_bytes.len();
        let is_harmless = length <= SEGMENT_BYTES || template.head.method().is_idempotent();
        let was_missed = exchange.unsent.len() == length
            || (is_harmless
                && exchange.was_closed
                && Box::pin(socket.was_closed_before_write()).await);
        let failure = if socket.has_ever_heard() {
            failure
        } else {
            let cause = socket.unmet_demand.unwrap_or(mismatch::NO_WORD_OF_HTTP1);
            Failure::Broken(cause.into())
        };
        return Err(match (was_missed, exchange.was_closed) {
            (true, _) => Setback::Stale(failure),
            (false, true) => Setback::Closed(failure),
            (false, false) => Setback::Reset(failure),
        });
    }
    if exchange.unsent.is_empty() && exchange.reply.keeps_alive() && !template.asks_to_close {
        *slot = Some(socket);
    }
    exchange.reply.verdict().map_err(Setback::Final)
}

struct Exchange<'a> {
    unsent: &'a [u8],
    heard: bool,
    /// In good order, and not by a reset.
    was_closed: bool,
    reply: Reply<'a>,
}

impl Exchange<'_> {
    /// Reads while it writes, since a server may answer before it has taken a large body.
    fn poll(
        &mut self,
        mut socket: Pin<&mut Socket>,
        cx: &mut Context,
    ) -> Poll<Result<(), Failure>> {
        while !self.unsent.is_empty() {
            // After a failed write, reading finds either the early answer or the same failure.
            let Poll::Ready(Ok(written @ 1..)) = socket.as_mut().poll_write(cx, self.unsent) else {
                break;
            };
            self.unsent = &self.unsent[written..];
        }
        // TLS may still hold some of what it has taken.
        let _ = socket.as_mut().poll_flush(cx);
        let mut storage = [MaybeUninit::uninit(); READ_BYTES];
        while !self.reply.is_complete() {
            let mut buffer = ReadBuf::uninit(&mut storage);
            ready!(socket.as_mut().poll_read(cx, &mut buffer)).map_err(lost)?;
            if buffer.filled().is_empty() {
                self.was_closed = true;
                return Poll::Ready(
                    self.reply
                        .may_end_at_close()
                        .then_some(())
                        .ok_or_else(closed),
                );
            }
            let is_start = !std::mem::replace(&mut self.heard, true);
            self.reply.feed(buffer.filled()).map_err(|cause| {
                let other = mismatch::instead_of_http1(buffer.filled()).filter(|_| is_start);
                Failure::Broken(other.map_or(format!("malformed reply: {cause}"), String::from))
            })?;
        }
        Poll::Ready(Ok(()))
    }
}

fn lost(error: io::Error) -> Failure {
    Failure::Broken(format!(
        "the connection was lost before a whole reply: {error}"
    ))
}

fn closed() -> Failure {
    Failure::Broken("the server closed the connection before a whole reply".into())
}

#[cfg(test)]
mod tests;
