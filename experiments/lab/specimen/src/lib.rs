//! A server with known behaviour, for testing and calibrating the load generator.
//! It speaks HTTP/1.1 and cleartext HTTP/2 on one loopback port, on one thread.

mod body;
mod connection;
mod delay;
mod routes;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, LocalOptions, LocalRuntime};

use routes::Routes;

/// The kernel lowers this to `net.core.somaxconn`. A short queue would show as a 1 s tail.
const BACKLOG: u32 = 65_535;

pub struct Server {
    listener: TcpListener,
    runtime: LocalRuntime,
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 picks a free port.
    pub fn bind(port: u16) -> io::Result<Self> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build_local(LocalOptions::default())?;
        let listener = runtime.block_on(async {
            let socket = TcpSocket::new_v4()?;
            socket.set_reuseaddr(true)?;
            socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
            socket.listen(BACKLOG)
        })?;
        Ok(Self { listener, runtime })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until `/die` fires, then drops every socket, as a crash would.
    pub fn run(self) -> io::Result<()> {
        let routes = Rc::new(Routes::default());
        self.runtime
            .spawn_local(accept(self.listener, routes.clone()));
        self.runtime.block_on(routes.died());
        Ok(())
    }
}

async fn accept(listener: TcpListener, routes: Rc<Routes>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                tokio::task::spawn_local(connection::serve(stream, routes.clone()));
            }
            // Out of descriptors: retrying at once would starve the connections that hold them.
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}
