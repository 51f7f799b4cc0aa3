//! One HTTP/2 connection that many requests share, reopened when the server ends it.
//! It uses hyper's `h2` directly: hyper's client would add a channel and a task to each request.

use std::cell::RefCell;
use std::rc::Rc;

use bytes::Bytes;
use h2::Reason;
use h2::client::{ResponseFuture, SendRequest};
use tokio::sync::OnceCell;

use super::check::Check;
use super::socket::Endpoint;
use super::template::Template;
use super::{Failure, Setback};

/// Wide enough that flow control never limits a server.
const STREAM_WINDOW_BYTES: u32 = 16 << 20;
const CONNECTION_WINDOW_BYTES: u32 = 1 << 30;
/// Assumed until the server states its limit. RFC 9113 asks servers to allow at least this many.
const INITIAL_STREAMS: usize = 100;

/// One attempt to connect, whose outcome all the requests that waited for it share.
type Dial = OnceCell<Result<SendRequest<Bytes>, Failure>>;

#[derive(Default)]
pub struct Channel {
    current: RefCell<Rc<Dial>>,
}

impl Channel {
    pub async fn connect(
        &self,
        endpoint: &Endpoint,
    ) -> Result<(Rc<Dial>, SendRequest<Bytes>), Failure> {
        let dial = self.current.borrow().clone();
        let sender = dial
            .get_or_init(|| Box::pin(handshake(endpoint)))
            .await
            .clone();
        let sender = sender.inspect_err(|_| self.retire(&dial))?;
        Ok((dial, sender))
    }

    pub async fn exchange(&self, endpoint: &Endpoint, template: &Template) -> Result<(), Failure> {
        let mut retried = false;
        loop {
            let kept = self.current.borrow().initialized();
            let (dial, mut sender) = self.connect(endpoint).await?;
            let response = match send(&mut sender, template) {
                Ok(response) => response.await,
                Err(error) => {
                    self.retire(&dial);
                    // Nothing was written, so this is not a retry.
                    if kept {
                        continue;
                    }
                    return Err(broken(&error));
                }
            };
            let error = match response {
                Ok(response) => return receive(response, template).await,
                Err(error) => error,
            };
            if !error.is_reset() {
                self.retire(&dial);
            }
            match classify(&error, kept && template.head.method().is_idempotent()) {
                Setback::Stale(_) if !retried => retried = true,
                setback => return Err(setback.into()),
            }
        }
    }

    /// Streams that are still open on the old connection run to their end.
    fn retire(&self, dial: &Rc<Dial>) {
        if Rc::ptr_eq(&self.current.borrow(), dial) {
            self.current.take();
        }
    }
}

async fn handshake(endpoint: &Endpoint) -> Result<SendRequest<Bytes>, Failure> {
    let (sender, connection) = h2::client::Builder::new()
        .initial_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
        .initial_max_send_streams(INITIAL_STREAMS)
        .enable_push(false)
        // Late replies to requests that timed out must not cost the whole connection.
        .max_local_error_reset_streams(None)
        .handshake(endpoint.connect().await?)
        .await
        .map_err(|error| broken(&error))?;
    // Its errors reach the streams.
    tokio::task::spawn_local(connection);
    Ok(sender)
}

/// A new handle may queue one stream beyond the server's limit, so there is no need to wait for room.
fn send(sender: &mut SendRequest<Bytes>, template: &Template) -> Result<ResponseFuture, h2::Error> {
    let bodiless = template.body.is_empty();
    let (response, mut stream) = sender.send_request(template.head.clone(), bodiless)?;
    if !bodiless {
        stream.send_data(template.body.clone(), true)?;
    }
    Ok(response)
}

async fn receive(
    response: http::Response<h2::RecvStream>,
    template: &Template,
) -> Result<(), Failure> {
    let lost = |error| broken(&error);
    let (head, mut body) = response.into_parts();
    let mut check = Check::new(&template.expectation);
    check.status(head.status.as_u16());
    let mut bodiless = true;
    while let Some(data) = body.data().await {
        let data = data.map_err(lost)?;
        bodiless &= data.is_empty();
        check.data(&data);
        body.flow_control()
            .release_capacity(data.len())
            .map_err(lost)?;
    }
    match body.trailers().await.map_err(lost)? {
        Some(trailers) => check.trailers(&trailers),
        // gRPC's "trailers-only" reply.
        None if bodiless => check.trailers(&head.headers),
        None => {}
    }
    check.finish()
}

fn classify(error: &h2::Error, may_resend: bool) -> Setback {
    // In both cases the server promises that it has not acted on the request.
    let unprocessed = error.is_remote()
        && match error.reason() {
            Some(Reason::REFUSED_STREAM) => true,
            Some(Reason::NO_ERROR) => error.is_go_away(),
            _ => false,
        };
    if unprocessed || (may_resend && error.is_io()) {
        Setback::Stale(broken(error))
    } else {
        Setback::Final(broken(error))
    }
}

fn broken(error: &h2::Error) -> Failure {
    Failure::Broken(error.to_string())
}
