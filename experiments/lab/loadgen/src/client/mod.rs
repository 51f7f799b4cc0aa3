//! Sends one request and checks its reply, in any of the protocols.

mod check;
mod http1;
mod http2;
mod socket;
mod template;

use std::error::Error;
use std::rc::Rc;

use crate::spec::{Load, Protocol, Spec};
use socket::{Endpoint, Traffic};
use template::Template;

/// Past this many open streams, an open loop's requests wait in the compact backlog instead.
const MAX_STREAMS: usize = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A reply came, but not the expected one.
    Wrong(String),
    /// The connection could not be made, or was lost.
    Broken(String),
}

impl Failure {
    fn broken(mut error: &dyn Error) -> Self {
        while let Some(cause) = error.source() {
            error = cause;
        }
        Self::Broken(error.to_string())
    }
}

/// Why one attempt at a request failed.
enum Setback {
    /// The server closed a kept connection, and sending the request again is safe.
    Stale(Failure),
    Final(Failure),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Final(failure)
    }
}

impl From<Setback> for Failure {
    fn from((Setback::Stale(failure) | Setback::Final(failure)): Setback) -> Self {
        failure
    }
}

/// The HTTP/1.1 connection that a lane keeps between requests, if it has one.
#[derive(Default)]
pub struct Link(Option<Box<http1::Connection>>);

/// An address, with the requests made out to it.
struct Target {
    endpoint: Endpoint,
    templates: Vec<Template>,
}

impl Target {
    fn template(&self, sequence: usize) -> &Template {
        &self.templates[sequence % self.templates.len()]
    }
}

pub struct Client {
    protocol: Protocol,
    reuse: bool,
    closed_loop: bool,
    connections: usize,
    targets: Vec<Target>,
    /// The HTTP/2 connections that all lanes share.
    channels: Vec<http2::Channel>,
    traffic: Rc<Traffic>,
}

impl Client {
    pub fn new(spec: &Spec) -> Result<Self, String> {
        let traffic = Rc::new(Traffic::default());
        let target = |address: &String| {
            let endpoint = Endpoint::resolve(address, spec.reuse, traffic.clone())?;
            let templates = spec.requests.iter().enumerate().map(|(index, request)| {
                Template::new(request, spec.protocol, address)
                    .map_err(|cause| format!("requests[{index}]: {cause}"))
            });
            Ok(Target {
                endpoint,
                templates: templates.collect::<Result<_, String>>()?,
            })
        };
        let shares = spec.reuse && spec.protocol != Protocol::Http1;
        let channels = if shares { spec.connections } else { 0 };
        Ok(Self {
            protocol: spec.protocol,
            reuse: spec.reuse,
            closed_loop: matches!(spec.load, Load::Users { .. }),
            connections: spec.connections,
            targets: spec
                .addresses
                .iter()
                .map(target)
                .collect::<Result<_, String>>()?,
            channels: (0..channels).map(|_| http2::Channel::default()).collect(),
            traffic,
        })
    }

    pub fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    /// How many requests may be in flight at once.
    pub fn concurrency(&self) -> usize {
        match (self.channels.is_empty(), self.closed_loop) {
            (true, _) => self.connections,
            (false, true) => usize::MAX,
            (false, false) => MAX_STREAMS,
        }
    }

    /// Opens a connection ahead of use, and returns it if it is for one lane alone.
    pub async fn preconnect(&self, index: usize) -> Option<Link> {
        if let Some(channel) = self.channels.get(index) {
            let _ = channel.connect(&self.target(index).endpoint).await;
            return None;
        }
        let connection = http1::Connection::open(&self.target(index).endpoint, index).await;
        Some(Link(Some(connection.ok()?)))
    }

    pub async fn exchange(
        &self,
        link: &mut Link,
        lane: usize,
        sequence: usize,
    ) -> Result<(), Failure> {
        match self.protocol {
            Protocol::Http1 => self.exchange_http1(link, sequence).await,
            Protocol::H2c | Protocol::Grpc => self.exchange_http2(lane, sequence).await,
        }
    }

    async fn exchange_http1(&self, link: &mut Link, sequence: usize) -> Result<(), Failure> {
        if let Some(kept) = &mut link.0 {
            match kept
                .exchange(self.target(kept.target).template(sequence))
                .await
            {
                Err(Setback::Stale(_)) => link.0 = None,
                outcome => {
                    link.0.take_if(|kept| !kept.is_reusable());
                    return Ok(outcome?);
                }
            }
        }
        let index = self.traffic.dials.get();
        let target = self.target(index);
        // Boxed, like every dial, to keep the rare path out of each lane's memory.
        let mut fresh = Box::pin(http1::Connection::open(&target.endpoint, index)).await?;
        let outcome = fresh.exchange(target.template(sequence)).await;
        link.0 = (self.reuse && fresh.is_reusable()).then_some(fresh);
        Ok(outcome?)
    }

    async fn exchange_http2(&self, lane: usize, sequence: usize) -> Result<(), Failure> {
        if !self.reuse {
            let target = self.target(sequence);
            return http2::Channel::default()
                .exchange(&target.endpoint, target.template(sequence))
                .await;
        }
        // A user stays on one connection, which keeps their loads equal. An open loop mostly
        // uses its first few lanes, so its requests take turns instead.
        let index = if self.closed_loop { lane } else { sequence } % self.channels.len();
        let target = self.target(index);
        self.channels[index]
            .exchange(&target.endpoint, target.template(sequence))
            .await
    }

    fn target(&self, index: usize) -> &Target {
        &self.targets[index % self.targets.len()]
    }
}
