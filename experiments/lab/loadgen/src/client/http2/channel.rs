//! The line of requests that wait for a stream, and the connections that serve it.
//!
//! `h2` has a queue of its own, but it dies with its connection, cannot tell a sent request from
//! an unsent one, and would put a refused request behind newer ones, to be refused again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::timeout;

use super::connection::Connection;
use super::{back_off, broken, describe, is_unprocessed};
use crate::client::socket::Endpoint;
use crate::client::{Failure, Turns};
use crate::clock::{Nanos, SECOND, now};

/// Below the shortest common accept queue (Tomcat's, 100).
const MAX_DIALS: usize = 32;
/// How long to make do with the connections at hand, when the server would take no further one.
const GROWTH_PAUSE: Nanos = SECOND;

type Waiter = oneshot::Sender<Result<Slot, Failure>>;

pub struct Channel {
    endpoint: Rc<Endpoint>,
    pub timeout: Duration,
    max_connections: usize,
    /// Those that take new streams. One that has been retired lives on in its slots.
    connections: RefCell<Vec<Rc<Connection>>>,
    dials: Cell<usize>,
    no_growth_until: Cell<Nanos>,
    /// The stream limit that the server stated last, which a new connection will likely have too.
    limit: Cell<usize>,
    /// Connections that have ended without a reply since the last reply.
    fruitless: Cell<u32>,
    tickets: Turns,
    line: RefCell<BTreeMap<usize, Waiter>>,
}

impl Channel {
    pub fn new(endpoint: Rc<Endpoint>, max_connections: usize, timeout: Duration) -> Rc<Self> {
        Rc::new(Self {
            endpoint,
            timeout,
            max_connections,
            connections: RefCell::default(),
            dials: Cell::new(0),
            no_growth_until: Cell::new(0),
            limit: Cell::new(0),
            fruitless: Cell::new(0),
            tickets: Turns::default(),
            line: RefCell::default(),
        })
    }

    /// A request's place in the line, which it keeps through all its attempts.
    pub fn ticket(&self) -> usize {
        self.tickets.next()
    }

    pub async fn slot(self: &Rc<Self>, ticket: usize) -> Result<Slot, Failure> {
        if self.line.borrow().is_empty()
            && let Some(slot) = self.free_slot()
        {
            return Ok(slot);
        }
        let (waiter, turn) = oneshot::channel();
        self.line.borrow_mut().insert(ticket, waiter);
        self.serve();
        turn.await.expect("every waiter is answered")
    }

    /// Connects in a task of its own, which outlives any request that times out meanwhile.
    pub fn dial(self: &Rc<Self>) -> JoinHandle<()> {
        self.dials.update(|dials| dials + 1);
        let channel = self.clone();
        spawn_local(async move {
            back_off(channel.fruitless.get()).await;
            let opening = Connection::open(&channel.endpoint, Rc::downgrade(&channel));
            let opened = timeout(channel.timeout, opening).await;
            channel.dials.update(|dials| dials - 1);
            match opened {
                Ok(Ok(connection)) => channel.connections.borrow_mut().push(connection),
                Ok(Err(failure)) => channel.cannot_connect(&failure),
                // The requests that waited this long count as timeouts, and later ones dial again.
                Err(_) => {}
            }
            channel.serve();
        })
    }

    pub fn learn_limit(self: &Rc<Self>, limit: usize) {
        self.limit.set(limit);
        self.serve();
    }

    /// Takes note that a connection accepts no more streams. Those open on it run to their end.
    pub fn lose(self: &Rc<Self>, connection: &Rc<Connection>, error: &h2::Error) {
        if !self.retire(connection) {
            return;
        }
        let greeted = connection.limit.get() > 0;
        if !is_unprocessed(error) && (error.is_remote() || !greeted) {
            self.cannot_connect(&broken(error));
        } else if connection.streams.get() == 0 && !self.line.borrow().is_empty() {
            self.note_refusal(error);
        }
        self.serve();
    }

    pub fn note_refusal(&self, error: &h2::Error) {
        self.endpoint.traffic.note_refusal(describe(error));
    }

    pub fn note_resent(&self) {
        self.endpoint.traffic.note_resent();
    }

    pub fn note_fruitless(&self) {
        self.fruitless.update(|count| count.saturating_add(1));
    }

    /// Returns whether the connection was still in use.
    fn retire(&self, connection: &Rc<Connection>) -> bool {
        let mut connections = self.connections.borrow_mut();
        let before = connections.len();
        connections.retain(|each| !Rc::ptr_eq(each, connection));
        connections.len() < before
    }

    fn cannot_connect(&self, failure: &Failure) {
        if self.connections.borrow().is_empty() && self.dials.get() == 0 {
            for waiter in self.line.take().into_values() {
                let _ = waiter.send(Err(failure.clone()));
            }
        } else {
            self.no_growth_until.set(now() + GROWTH_PAUSE);
        }
    }

    fn free_slot(self: &Rc<Self>) -> Option<Slot> {
        let connections = self.connections.borrow();
        let has_room = |each: &&Rc<Connection>| each.streams.get() < each.limit.get();
        let connection = connections.iter().find(has_room)?.clone();
        connection.streams.update(|streams| streams + 1);
        Some(Slot {
            channel: self.clone(),
            connection,
            overdue: false,
        })
    }

    /// Hands the free streams to the oldest requests, and dials for the rest.
    fn serve(self: &Rc<Self>) {
        let mut line = self.line.borrow_mut();
        while let Some(first) = line.first_entry() {
            if first.get().is_closed() {
                first.remove();
            } else if let Some(slot) = self.free_slot() {
                // This cannot fail, which would drop the slot while the line is borrowed.
                let _ = first.remove().send(Ok(slot));
            } else {
                return self.dial_for(line.len());
            }
        }
    }

    fn dial_for(self: &Rc<Self>, waiting: usize) {
        let connections = self.connections.borrow();
        let total = connections.len() + self.dials.get();
        let full = connections.iter().filter(|each| each.limit.get() > 0);
        let coming = total - full.count();
        let may_grow = self.max_connections > 1 && now() >= self.no_growth_until.get();
        let room = if may_grow { self.max_connections } else { 1 }.saturating_sub(total);
        let limit = self.limit.get();
        if room == 0 && coming == 0 {
            self.endpoint.traffic.note_stream_limit(limit);
        }
        let wanted = if limit == 0 || self.fruitless.get() > 0 {
            1
        } else {
            waiting.div_ceil(limit).min(MAX_DIALS)
        };
        for _ in 0..wanted.saturating_sub(coming).min(room) {
            self.dial();
        }
    }
}

/// The right to one stream of a connection.
pub struct Slot {
    pub channel: Rc<Channel>,
    pub connection: Rc<Connection>,
    overdue: bool,
}

impl Slot {
    pub fn note_reply(&self) {
        self.connection.answered.set(true);
        self.channel.fruitless.set(0);
    }

    /// Gives up on the stream, and so on its connection.
    pub fn mark_overdue(&mut self) {
        self.overdue = true;
        self.connection.overdue.update(|overdue| overdue + 1);
        self.channel.retire(&self.connection);
        self.connection.close_if_only_overdue();
        self.channel.serve();
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let Connection {
            streams, overdue, ..
        } = &*self.connection;
        streams.update(|streams| streams - 1);
        overdue.update(|overdue| overdue - usize::from(self.overdue));
        self.connection.close_if_only_overdue();
        self.channel.serve();
    }
}
