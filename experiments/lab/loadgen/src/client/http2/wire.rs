//! The socket as `h2` sees it.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::client::mismatch;
use crate::client::socket::Socket;

/// Marks an error whose message is whole as it is.
pub const WRONG_PROTOCOL: io::ErrorKind = io::ErrorKind::InvalidData;

pub struct Wire {
    socket: Socket,
    heard: bool,
}

impl Wire {
    pub fn new(socket: Socket) -> Self {
        Self {
            socket,
            heard: false,
        }
    }
}

impl AsyncRead for Wire {
    /// Looks at the first bytes, since `h2` would call any other protocol a frame of the wrong size.
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let outcome = ready!(Pin::new(&mut self.socket).poll_read(cx, buffer));
        if !std::mem::replace(&mut self.heard, true)
            && let Some(cause) = mismatch::instead_of_http2(&buffer.filled()[before..])
        {
            let is_silent = buffer.filled().len() == before;
            let demand = self.socket.unmet_demand.filter(|_| is_silent);
            let cause = demand.unwrap_or(cause);
            return Poll::Ready(Err(io::Error::new(WRONG_PROTOCOL, cause)));
        }
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for Wire {
    /// Hides a failed write, on which `h2` would give up with the server's last replies and its
    /// GOAWAY unread. Reading finds those, and then the same failure.
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = ready!(Pin::new(&mut self.socket).poll_write(cx, data));
        Poll::Ready(written.or(Ok(data.len())))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
