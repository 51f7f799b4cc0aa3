//! Opens sockets and counts what crosses them.

use std::cell::Cell;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;

use super::Failure;
use super::tls::Handshaker;
use super::traffic::Traffic;

/// A connect that took longer has waited in a queue, or was sent again.
const LONGEST_ROUND_TRIP: Duration = Duration::from_millis(300);

pub struct Endpoint {
    name: String,
    candidates: Vec<SocketAddr>,
    /// The candidate that answered last, so that `localhost` costs one refusal, not one per socket.
    preferred: Cell<usize>,
    tls: Option<Rc<Handshaker>>,
    pub reuse: bool,
    pub traffic: Rc<Traffic>,
}

impl Endpoint {
    pub fn resolve(
        name: &str,
        tls: Option<Rc<Handshaker>>,
        reuse: bool,
        traffic: Rc<Traffic>,
    ) -> Result<Self, String> {
        let candidates = name
            .to_socket_addrs()
            .map_err(|error| format!("cannot resolve address {name:?} as host:port: {error}"))?;
        Ok(Self {
            name: name.into(),
            candidates: candidates.collect(),
            preferred: Cell::new(0),
            tls,
            reuse,
            traffic,
        })
    }

    pub async fn connect(&self) -> Result<Socket, Failure> {
        let began = Instant::now();
        let tcp = self.reach().await?;
        let round_trip = began.elapsed().min(LONGEST_ROUND_TRIP);
        let stream = match &self.tls {
            None => Stream::Plain(tcp),
            Some(tls) => {
                let shaken = Box::pin(tls.shake(tcp)).await.map_err(|cause| {
                    self.traffic.handshake_failure.replace(Some(cause.clone()));
                    Failure::Broken(cause)
                });
                Stream::Tls(Box::new(shaken?))
            }
        };
        Ok(Socket {
            stream,
            round_trip,
            unmet_demand: self.tls.as_ref().and_then(|tls| tls.unmet_demand()),
            traffic: self.traffic.clone(),
        })
    }

    async fn reach(&self) -> Result<TcpStream, Failure> {
        let mut last_error = io::ErrorKind::AddrNotAvailable.into();
        let first = self.preferred.get();
        for index in (first..self.candidates.len()).chain(0..first) {
            match self.connect_to(self.candidates[index]).await {
                Ok(socket) => {
                    self.preferred.set(index);
                    return Ok(socket);
                }
                Err(error) => last_error = error,
            }
        }
        Err(Failure::Broken(format!(
            "cannot connect to {}: {last_error}",
            self.name
        )))
    }

    async fn connect_to(&self, address: SocketAddr) -> io::Result<TcpStream> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        if !self.reuse {
            // Closing with a reset leaves no TIME_WAIT entry to use up the ports.
            stream.set_zero_linger()?;
        }
        self.traffic.sockets.update(|sockets| sockets + 1);
        Ok(stream)
    }
}

enum Stream {
    Plain(TcpStream),
    Tls(Box<TlsStream<TcpStream>>),
}

pub struct Socket {
    stream: Stream,
    /// As long as connecting took.
    round_trip: Duration,
    /// The likely cause, should the server hang up without a word.
    pub unmet_demand: Option<&'static str>,
    traffic: Rc<Traffic>,
}

impl Socket {
    /// Whether an idle connection has been closed or written to. It asks the kernel only if the
    /// event loop has seen something arrive.
    pub fn is_disturbed(&mut self) -> bool {
        match &mut self.stream {
            Stream::Plain(tcp) => {
                !matches!(tcp.try_read(&mut [0]), Err(error) if error.kind() == io::ErrorKind::WouldBlock)
            }
            // Through TLS, whose session tickets are no disturbance.
            Stream::Tls(tls) => Pin::new(tls)
                .poll_read(
                    &mut Context::from_waker(Waker::noop()),
                    &mut ReadBuf::new(&mut [0]),
                )
                .is_ready(),
        }
    }

    /// Whether the server closed first, and its kernel then rejected what was written. Linux
    /// reports a reset that follows a FIN as a broken pipe, and any other as a reset. That reset
    /// can come up to a round trip after the FIN.
    pub async fn was_closed_before_write(&self) -> bool {
        let tcp = match &self.stream {
            Stream::Plain(tcp) => tcp,
            Stream::Tls(tls) => tls.get_ref().0,
        };
        let was_rejected = || matches!(tcp.take_error(), Ok(Some(error)) if error.kind() == io::ErrorKind::BrokenPipe);
        was_rejected() || {
            tokio::time::sleep(2 * self.round_trip).await;
            was_rejected()
        }
    }

    /// Whether a byte has come on this socket or any other.
    pub fn has_ever_heard(&self) -> bool {
        self.traffic.heard.get()
    }

    fn count(&self, bytes: usize) {
        self.traffic.bytes.update(|total| total + bytes as u64);
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        match &mut self.stream {
            Stream::Plain(tcp) => ready!(Pin::new(tcp).poll_read(cx, buffer))?,
            Stream::Tls(tls) => match ready!(Pin::new(tls).poll_read(cx, buffer)) {
                // Many servers close without TLS's own farewell.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
                outcome => outcome?,
            },
        }
        let read = buffer.filled().len() - before;
        self.count(read);
        self.traffic.heard.update(|heard| heard || read > 0);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        data: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = ready!(match &mut self.stream {
            Stream::Plain(tcp) => Pin::new(tcp).poll_write(cx, data),
            Stream::Tls(tls) => Pin::new(tls).poll_write(cx, data),
        })?;
        self.count(written);
        Poll::Ready(Ok(written))
    }

    /// Never fails: reading finds the same failure, after any reply that came before it.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        match &mut self.stream {
            Stream::Plain(_) => Poll::Ready(Ok(())),
            Stream::Tls(tls) => Pin::new(tls).poll_flush(cx).map(|_| Ok(())),
        }
    }

    /// Dropping the socket closes it. A FIN ahead of that would bring TIME_WAIT back.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
