//! The gRPC service that the server calls: it waits for a seeded delay, then greets.

use std::{io, net::Ipv4Addr, sync::Mutex, time::Duration};

use actix_web_study::{
    delays::Delays,
    env,
    proto::{
        GreetReply, GreetRequest,
        greeter_server::{Greeter, GreeterServer},
    },
};
use anyhow::{Context, Result};
use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
    timerfd_settime,
};
use tokio::{
    io::{Interest, unix::AsyncFd},
    net::TcpSocket,
};
use tonic::{
    Request, Response, Status,
    transport::{Server, server::TcpIncoming},
};

const ACCEPT_BACKLOG: u32 = 65_535;
/// h2 takes too many small unread frames for a flood and closes the connection, and its allowance
/// follows this window. At the default of 1 MiB, about 2,000 waiting calls would all fail.
const CONNECTION_WINDOW_BYTES: u32 = 1 << 30;

struct SlowGreeter {
    delays: Mutex<Delays>,
}

#[tonic::async_trait]
impl Greeter for SlowGreeter {
    async fn greet(&self, request: Request<GreetRequest>) -> Result<Response<GreetReply>, Status> {
        let delay = self.delays.lock().expect("drawing never panics").draw();
        sleep_precisely(delay).await?;
        let text = format!("hello {}", request.into_inner().name);
        Ok(Response::new(GreetReply { text }))
    }
}

/// tokio's own timer rounds up to milliseconds, which would add about 1 ms to a 7 ms delay.
async fn sleep_precisely(delay: Duration) -> io::Result<()> {
    let once = Itimerspec {
        it_interval: Timespec::default(),
        // Zero would disarm the timer.
        it_value: delay
            .max(Duration::from_nanos(1))
            .try_into()
            .map_err(io::Error::other)?,
    };
    let timer = timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::NONBLOCK)?;
    timerfd_settime(&timer, TimerfdTimerFlags::empty(), &once)?;
    // SAFETY: `timer` is an `OwnedFd`, so it stays open and the same while `AsyncFd` holds it.
    let timer = unsafe { AsyncFd::register_with_interest(timer, Interest::READABLE) }?;
    timer.readable().await.map(drop)
}

// One thread, because the backend shares a CPU with the load generator.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let port = env::port()?;
    let seed = env::optional("LOADBEARING_SEED", "a whole number, 0 or more")?.unwrap_or(0);
    let calls_per_connection = env::count("CALLS_PER_CONNECTION")?;
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the open-file limit")?;

    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket
        .bind((Ipv4Addr::LOCALHOST, port).into())
        .with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    let incoming = TcpIncoming::from(socket.listen(ACCEPT_BACKLOG)?).with_nodelay(Some(true));

    // hyper's default of 200 streams would be a second, undeclared limit per connection.
    let mut server = Server::builder()
        .max_concurrent_streams(None)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES);
    if let Some(limit) = calls_per_connection {
        server = server.concurrency_limit_per_connection(limit);
    }
    let delays = Mutex::new(Delays::new(seed));
    server
        .serve_with_incoming(GreeterServer::new(SlowGreeter { delays }), incoming)
        .await?;
    Ok(())
}
