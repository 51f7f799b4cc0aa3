//! Sends one request and checks its reply, in any of the protocols.

mod check;
mod http1;
mod http2;
mod reply;
mod socket;
mod template;

use std::cell::Cell;
use std::rc::Rc;

use crate::spec::{Load, Protocol, Spec};
use socket::{Endpoint, Socket, Traffic};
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
pub struct Link {
    socket: Option<Socket>,
    target: usize,
}

/// An address, with the requests made out to it.
struct Target {
    endpoint: Endpoint,
    templates: Vec<Template>,
    requests: Turns,
}

impl Target {
    fn next_template(&self) -> &Template {
        &self.templates[self.requests.next() % self.templates.len()]
    }
}

/// The counter behind a round robin.
#[derive(Default)]
struct Turns(Cell<usize>);

impl Turns {
    fn next(&self) -> usize {
        self.0.replace(self.0.get() + 1)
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
    connection_turns: Turns,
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
                requests: Turns::default(),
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
            connection_turns: Turns::default(),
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
        let target = self.connection_turns.next();
        let socket = self.target(target).endpoint.connect().await.ok()?;
        Some(Link {
            socket: Some(socket),
            target,
        })
    }

    pub async fn exchange(&self, link: &mut Link, lane: usize) -> Result<(), Failure> {
        match self.protocol {
            Protocol::Http1 => self.exchange_http1(link).await,
            Protocol::H2c | Protocol::Grpc => self.exchange_http2(lane).await,
        }
    }

    async fn exchange_http1(&self, link: &mut Link) -> Result<(), Failure> {
        if link.socket.is_none() {
            link.target = self.connection_turns.next();
        }
        let target = self.target(link.target);
        let template = target.next_template();
        if link.socket.is_some() {
            match http1::exchange(&mut link.socket, template).await {
                Err(Setback::Stale(_)) => {}
                outcome => return Ok(outcome?),
            }
        }
        // Boxed to keep the rare path out of every lane's memory.
        link.socket = Some(Box::pin(target.endpoint.connect()).await?);
        let outcome = http1::exchange(&mut link.socket, template).await;
        if !self.reuse {
            link.socket = None;
        }
        Ok(outcome?)
    }

    async fn exchange_http2(&self, lane: usize) -> Result<(), Failure> {
        // A user stays on one shared connection, which keeps their loads equal. An open loop
        // mostly uses its first few lanes, so its requests take turns instead.
        let stays = self.closed_loop && self.reuse;
        let turn = if stays {
            lane
        } else {
            self.connection_turns.next()
        };
        let private;
        let (channel, target) = if self.reuse {
            let index = turn % self.channels.len();
            (&self.channels[index], self.target(index))
        } else {
            private = http2::Channel::default();
            (&private, self.target(turn))
        };
        channel
            .exchange(&target.endpoint, target.next_template())
            .await
    }

    fn target(&self, index: usize) -> &Target {
        &self.targets[index % self.targets.len()]
    }
}
