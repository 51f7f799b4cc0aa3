//! One HTTP/1.1 connection.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;

use super::check::Check;
use super::socket::{Endpoint, Socket};
use super::template::Template;
use super::{Failure, Setback};

pub struct Connection {
    pub target: usize,
    sender: http1::SendRequest<Full<Bytes>>,
    driver: Option<http1::Connection<TokioIo<Socket>, Full<Bytes>>>,
}

impl Connection {
    pub async fn open(endpoint: &Endpoint, target: usize) -> Result<Box<Self>, Failure> {
        let io = TokioIo::new(endpoint.connect().await?);
        let (sender, driver) = http1::handshake(io)
            .await
            .map_err(|e| Failure::broken(&e))?;
        Ok(Box::new(Self {
            target,
            sender,
            driver: Some(driver),
        }))
    }

    pub fn is_reusable(&self) -> bool {
        self.driver.is_some()
    }

    pub async fn exchange(&mut self, template: &Template) -> Result<(), Setback> {
        let Self { sender, driver, .. } = self;
        let mut exchange = pin!(async {
            sender
                .ready()
                .await
                .map_err(|e| Setback::Stale(Failure::broken(&e)))?;
            let mut request = template
                .head
                .clone()
                .map(|()| Full::new(template.body.clone()));
            let uri = template.head.uri();
            let host = uri.authority().map_or("", |host| host.as_str());
            request
                .headers_mut()
                .insert(http::header::HOST, host.parse().expect("it was validated"));
            *request.uri_mut() = uri
                .path_and_query()
                .cloned()
                .map(Into::into)
                .unwrap_or_default();
            let response = sender
                .try_send_request(request)
                .await
                .map_err(|mut error| {
                    let safe =
                        error.take_message().is_some() || template.head.method().is_idempotent();
                    let failure = Failure::broken(&error.into_error());
                    if safe {
                        Setback::Stale(failure)
                    } else {
                        Setback::Final(failure)
                    }
                })?;
            let mut check = Check::new(&template.expectation, response.status().as_u16());
            let mut body = response.into_body();
            while let Some(frame) = body.frame().await {
                if let Some(data) = frame.map_err(|e| Failure::broken(&e))?.data_ref() {
                    check.data(data);
                }
            }
            Ok(check.finish()?)
        });
        poll_fn(|cx| {
            for _ in 0..2 {
                if driver
                    .as_mut()
                    .is_some_and(|driver| Pin::new(driver).poll(cx).is_ready())
                {
                    *driver = None;
                }
                if let Poll::Ready(outcome) = exchange.as_mut().poll(cx) {
                    return Poll::Ready(outcome);
                }
            }
            Poll::Pending
        })
        .await
    }
}
