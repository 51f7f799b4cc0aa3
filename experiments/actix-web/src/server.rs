//! Runs one or more actix-web servers on one port.

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use actix_web::{App, HttpServer, http::KeepAlive, rt::System, web::ServiceConfig};
use anyhow::{Context, Result};
use socket2::{Domain, Socket, Type};
use tokio::sync::Barrier;

use crate::settings::Settings;

/// The kernel lowers this to `net.core.somaxconn`.
const ACCEPT_BACKLOG: i32 = 65_535;
/// actix-web gives each worker this many blocking threads divided by the CPU count.
const BLOCKING_THREADS: usize = 512;

/// Blocks until one of the servers fails.
pub fn serve(
    settings: &Settings,
    configure: impl Fn(&mut ServiceConfig) + Clone + Send + 'static,
) -> Result<()> {
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, settings.port));
    let workers = settings.workers_per_server;
    // actix-web's own rule, but with the declared CPU count, so that pinning cannot move it.
    let blocking_threads = (BLOCKING_THREADS / settings.cpus).max(1);
    // No server answers until all workers of all servers are up, so one reply means ready.
    let all_started = Arc::new(Barrier::new(settings.total_workers()));
    let (report_end, first_end) = mpsc::channel();

    for _ in 0..settings.servers {
        let listener = listen(address, settings.servers > 1)
            .with_context(|| format!("cannot listen on {address}"))?;
        let (configure, all_started) = (configure.clone(), Arc::clone(&all_started));
        let app = move || {
            let all_started = Arc::clone(&all_started);
            // A data factory is the one start-up step that actix-web lets a worker wait in.
            App::new().configure(&configure).data_factory(move || {
                let all_started = Arc::clone(&all_started);
                async move { Ok::<_, Infallible>(all_started.wait().await) }
            })
        };
        let run = async move || {
            HttpServer::new(app)
                .workers(workers)
                .worker_max_blocking_threads(blocking_threads)
                .tcp_nodelay(true)
                // No timeouts: a queue behind a busy worker must show as latency, not as errors.
                .keep_alive(KeepAlive::Os)
                .client_request_timeout(Duration::ZERO)
                // A signal then ends the process at once, however long the queues are.
                .disable_signals()
                .listen(listener)?
                .run()
                .await
        };
        let report_end = report_end.clone();
        thread::spawn(move || report_end.send(System::new().block_on(run())));
    }
    first_end.recv()?.context("a server failed")
}

fn listen(address: SocketAddr, shared: bool) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    socket.set_reuse_port(shared)?;
    socket.bind(&address.into())?;
    socket.listen(ACCEPT_BACKLOG)?;
    Ok(socket.into())
}
