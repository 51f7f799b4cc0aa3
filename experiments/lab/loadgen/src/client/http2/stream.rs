//! One attempt at a request, and what becomes of its stream if the request times out.

use std::time::Duration;

use h2::RecvStream;
use h2::client::ResponseFuture;
use http::header::CONTENT_ENCODING;
use http::{HeaderMap, Method};
use tokio::task::spawn_local;
use tokio::time::timeout;

use super::channel::Slot;
use super::{broken, is_unprocessed};
use crate::client::check::Check;
use crate::client::template::Template;
use crate::client::{Failure, grpc};
use crate::clock::{Nanos, now};

/// Why an attempt failed.
pub enum Setback {
    /// The connection had ended before the request could leave.
    Unsent,
    Unprocessed(h2::Error),
    Final(Failure),
}

pub async fn exchange(slot: Slot, template: &Template) -> Result<(), Setback> {
    let response = match send(&slot, template) {
        Ok(response) => response,
        Err(error) => {
            let Some(ending) = slot.connection.ending() else {
                return Err(Setback::Final(broken(&error)));
            };
            slot.channel.lose(&slot.connection, &ending);
            return Err(Setback::Unsent);
        }
    };
    let mut awaited = Awaited(None);
    let stream = awaited.0.insert(Stream {
        response,
        body: None,
        sent: now(),
        slot,
    });
    let outcome = stream.receive(template).await;
    awaited.0 = None;
    outcome
}

fn send(slot: &Slot, template: &Template) -> Result<ResponseFuture, h2::Error> {
    let bodiless = template.body.is_empty();
    let mut sender = slot.connection.sender();
    let (response, mut stream) = sender.send_request(template.head.clone(), bodiless)?;
    if !bodiless {
        stream.send_data(template.body.clone(), true)?;
    }
    Ok(response)
}

/// Holds a stream while its request waits, to take it over should the request be cancelled.
struct Awaited(Option<Stream>);

impl Drop for Awaited {
    fn drop(&mut self) {
        if let Some(stream) = self.0.take() {
            spawn_local(stream.linger());
        }
    }
}

struct Stream {
    response: ResponseFuture,
    body: Option<RecvStream>,
    sent: Nanos,
    slot: Slot,
}

impl Stream {
    async fn receive(&mut self, template: &Template) -> Result<(), Setback> {
        let (head, body) = match (&mut self.response).await {
            Ok(response) => response.into_parts(),
            Err(error) if is_unprocessed(&error) => return Err(Setback::Unprocessed(error)),
            Err(error) => return Err(Setback::Final(broken(&error))),
        };
        self.slot.note_reply();

        let mut check = Check::new(&template.expectation);
        check.status(head.status.as_u16());
        if template.head.method() != Method::HEAD {
            let is_grpc = template.expectation.grpc_status.is_some();
            let name = if is_grpc {
                &grpc::ENCODING
            } else {
                &CONTENT_ENCODING
            };
            for codings in head.headers.get_all(name) {
                check.encoding(codings.as_bytes());
            }
        }
        let mut bodiless = true;
        let trailers = read(self.body.insert(body), |data| {
            bodiless &= data.is_empty();
            check.data(data);
        });
        let lost = |error| Setback::Final(broken(&error));
        match trailers.await.map_err(lost)? {
            Some(trailers) => check.trailers(&trailers),
            // gRPC's "trailers-only" reply.
            None if bodiless => check.trailers(&head.headers),
            None => {}
        }
        check.finish().map_err(Setback::Final)
    }

    /// Outlives a request that timed out. Dropping the stream would reset it, and servers take a
    /// run of resets for an attack (Netty: 200 in 30 s) and hang up on all the other streams.
    /// So, as in HTTP/1.1, a late reply is read and ignored, and a request that has been with the
    /// server for a whole timeout costs the connection.
    async fn linger(mut self) {
        let age = Duration::from_nanos(now() - self.sent);
        let patience = self.slot.channel.timeout.saturating_sub(age);
        if timeout(patience, self.discard()).await.is_err() {
            self.slot.mark_overdue();
            let _ = self.discard().await;
        }
    }

    async fn discard(&mut self) -> Result<Option<HeaderMap>, h2::Error> {
        let body = match &mut self.body {
            Some(body) => body,
            none => none.insert((&mut self.response).await?.into_body()),
        };
        self.slot.note_reply();
        read(body, |_| {}).await
    }
}

/// Reads a body to its end, and returns its trailers.
async fn read(
    body: &mut RecvStream,
    mut take: impl FnMut(&[u8]),
) -> Result<Option<HeaderMap>, h2::Error> {
    while let Some(data) = body.data().await {
        let data = data?;
        take(&data);
        body.flow_control().release_capacity(data.len())?;
    }
    body.trailers().await
}
