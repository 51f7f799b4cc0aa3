//! Sends one request and checks its reply, in any of the protocols.

mod body;
mod check;
mod decode;
mod grpc;
mod http1;
mod http2;
mod keep_alive;
mod mismatch;
mod quote;
mod reply;
mod socket;
mod template;
mod tls;
mod traffic;
mod values;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use crate::clock::{Nanos, now};
use crate::spec::{Load, Protocol, Request, Spec};
use http1::Setback;
use http2::Channel;
use keep_alive::KeepAlive;
use socket::{Endpoint, Socket};
use template::{Origin, Template};
use tls::Handshaker;
use traffic::Traffic;
pub use traffic::TrafficReport;
use values::Values;

/// Past this many open streams, an open loop's requests wait in the compact backlog instead.
const MAX_STREAMS: usize = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// A reply came, but not the expected one.
    Wrong(String),
    /// The connection could not be made, or was lost.
    Broken(String),
    /// The server turned the request away, in a manner that the spec allows.
    Refused,
}

/// The HTTP/1.1 connection that a lane keeps between requests, if it has one.
#[derive(Default)]
pub struct Link {
    socket: Option<Socket>,
    target: usize,
    idle_since: Nanos,
}

/// An address, with the requests made out to it.
struct Target {
    origin: Origin,
    endpoint: Rc<Endpoint>,
    forms: Vec<Form>,
    requests: Turns,
}

enum Form {
    Fixed(Rc<Template>),
    Varying(Box<Request>),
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
    values: Values,
    /// One for each of the HTTP/2 connections that all lanes share.
    channels: Vec<Rc<Channel>>,
    timeout: Duration,
    connection_turns: Turns,
    keep_alive: KeepAlive,
    traffic: Rc<Traffic>,
}

impl Client {
    pub fn new(spec: &Spec) -> Result<Self, String> {
        let traffic = Rc::new(Traffic::default());
        let values = Values::new(spec);
        let handshaker = |tls| Handshaker::new(tls, spec.protocol).map(Rc::new);
        let tls = spec.tls.as_ref().map(handshaker).transpose()?;
        let target = |address: &String| {
            let endpoint = Endpoint::resolve(address, tls.clone(), spec.reuse, traffic.clone())?;
            let origin = Origin::new(address, tls.is_some());
            let forms = spec.requests.iter().enumerate().map(|(index, request)| {
                let template = Template::new(request, &values.draw(), spec.protocol, &origin)
                    .map_err(|cause| format!("requests[{index}]: {cause}"))?;
                Ok(match request.values().next() {
                    None => Form::Fixed(Rc::new(template)),
                    Some(_) => Form::Varying(Box::new(request.clone())),
                })
            });
            Ok(Target {
                forms: forms.collect::<Result<_, String>>()?,
                origin,
                requests: Turns::default(),
                endpoint: Rc::new(endpoint),
            })
        };
        let shares = spec.reuse && spec.protocol != Protocol::Http1;
        let channels = if shares { spec.connections } else { 0 };
        let targets = spec.addresses.iter().map(target);
        let targets: Vec<Target> = targets.collect::<Result<_, String>>()?;
        let timeout = Duration::from_secs_f64(spec.timeout_s);
        let width = spec.max_connections.map_or(1, |max| max / spec.connections);
        let channel = |target: &Target| Channel::new(target.endpoint.clone(), width, timeout);
        Ok(Self {
            protocol: spec.protocol,
            reuse: spec.reuse,
            closed_loop: matches!(spec.load, Load::Users { .. }),
            connections: spec.connections,
            channels: targets.iter().cycle().take(channels).map(channel).collect(),
            targets,
            values,
            timeout,
            connection_turns: Turns::default(),
            keep_alive: KeepAlive::default(),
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
            let _ = channel.dial().await;
            return None;
        }
        let target = self.connection_turns.next();
        let socket = self.target(target).endpoint.connect().await.ok()?;
        Some(Link {
            socket: Some(socket),
            target,
            idle_since: now(),
        })
    }

    /// `request` is the one that a mix has picked. Otherwise each address gets them in turn.
    pub async fn exchange(
        &self,
        link: &mut Link,
        lane: usize,
        request: Option<usize>,
    ) -> Result<(), Failure> {
        match self.protocol {
            Protocol::Http1 => {
                let outcome = self.exchange_http1(link, request).await;
                link.idle_since = now();
                outcome
            }
            Protocol::H2c | Protocol::Grpc => self.exchange_http2(lane, request).await,
        }
    }

    fn template(&self, target: &Target, request: Option<usize>) -> Result<Rc<Template>, Failure> {
        let index = request.unwrap_or_else(|| target.requests.next() % target.forms.len());
        match &target.forms[index] {
            Form::Fixed(template) => Ok(template.clone()),
            Form::Varying(request) => {
                Template::new(request, &self.values.draw(), self.protocol, &target.origin)
                    .map(Rc::new)
                    .map_err(|cause| Failure::Broken(format!("a value cannot be sent: {cause}")))
            }
        }
    }

    async fn exchange_http1(&self, link: &mut Link, request: Option<usize>) -> Result<(), Failure> {
        if link.socket.is_none() {
            link.target = self.connection_turns.next();
        }
        let target = self.target(link.target);
        let template = &self.template(target, request)?;
        // Only a kept socket is asked. What a server says first on a new one shows its protocol.
        if link
            .socket
            .as_mut()
            .is_some_and(|kept| !kept.is_disturbed())
        {
            let idle = now() - link.idle_since;
            let is_excused = |was_reset| {
                template.head.method().is_idempotent()
                    && self.keep_alive.may_have_ended(idle, was_reset)
            };
            match http1::exchange(&mut link.socket, template).await {
                Ok(()) => {
                    self.keep_alive.note_survived(idle);
                    return Ok(());
                }
                Err(Setback::Stale(_)) => self.keep_alive.note_ended(),
                Err(Setback::Closed(_)) if is_excused(false) => {}
                Err(Setback::Reset(_)) if is_excused(true) => {}
                Err(setback) => return Err(setback.into()),
            }
            self.traffic.note_resent();
        } else if link.socket.is_some() {
            self.keep_alive.note_ended();
        }
        // Boxed to keep the rare path out of every lane's memory.
        link.socket = Some(Box::pin(target.endpoint.connect()).await?);
        let outcome = http1::exchange(&mut link.socket, template).await;
        if !self.reuse {
            link.socket = None;
        }
        Ok(outcome?)
    }

    async fn exchange_http2(&self, lane: usize, request: Option<usize>) -> Result<(), Failure> {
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
            let target = self.target(turn);
            private = Channel::new(target.endpoint.clone(), 1, self.timeout);
            (&private, target)
        };
        let template = self.template(target, request)?;
        http2::exchange(channel, &template).await
    }

    fn target(&self, index: usize) -> &Target {
        &self.targets[index % self.targets.len()]
    }
}
