//! Serves one connection in whichever protocol the client speaks.

use std::cell::Cell;
use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::Poll;

use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::routes::Routes;

const MAX_STREAMS: u32 = 10_000;

#[derive(Clone)]
struct SameThread;

impl<F: Future + 'static> hyper::rt::Executor<F> for SameThread {
    fn execute(&self, future: F) {
        tokio::task::spawn_local(future);
    }
}

pub async fn serve(stream: TcpStream, routes: Rc<Routes>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut start = [0; 3];
    stream.peek(&mut start).await?;

    let hang_up = Rc::new(Cell::new(false));
    let service = service_fn(|request| {
        if request.uri().path() == "/drop" {
            hang_up.set(true);
        }
        let routes = routes.clone();
        async move { Ok::<_, Infallible>(routes.answer(request).await) }
    });

    let io = TokioIo::new(stream);
    if &start == b"PRI" {
        let connection = http2::Builder::new(SameThread)
            .auto_date_header(false)
            .max_concurrent_streams(MAX_STREAMS)
            .serve_connection(io, service);
        let mut connection = pin!(connection);
        until_hang_up(connection.as_mut(), &hang_up).await;
        if hang_up.get() {
            // Other streams share the socket, so HTTP/2 hangs up with GOAWAY.
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    } else {
        let connection = http1::Builder::new()
            .auto_date_header(false)
            // Copying a tiny body is cheaper than a vectored write.
            .writev(false)
            .serve_connection(io, service);
        // `/drop` never waits, so the poll that sets the flag also writes the reply.
        until_hang_up(pin!(connection), &hang_up).await;
    }
    Ok(())
}

async fn until_hang_up(mut connection: Pin<&mut impl Future>, hang_up: &Cell<bool>) {
    poll_fn(|cx| match connection.as_mut().poll(cx) {
        Poll::Ready(_) => {
            hang_up.set(false);
            Poll::Ready(())
        }
        Poll::Pending if hang_up.get() => Poll::Ready(()),
        Poll::Pending => Poll::Pending,
    })
    .await
}
