//! Decides when requests are sent and keeps the books, whatever the protocol.

mod lanes;
mod mix;
mod pace;
mod sending;
mod state;
mod tasks;
mod thinking;

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::rc::{Rc, Weak};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::{JoinSet, spawn_local};
use tokio::time::timeout;

use crate::client::Client;
use crate::clock::{Timer, from_seconds, now, to_seconds};
use crate::spec::{Load, Spec, check_rate, check_users};
use crate::tally::{Report, Totals, Window};
use lanes::Lanes;
use state::{Mark, State};

const PRECONNECT_LIMIT: Duration = Duration::from_secs(5);
/// Below the shortest common accept queue (Tomcat's, 100).
const PRECONNECT_CONCURRENCY: usize = 32;

/// What the engine's tasks share. They run on one thread and never hold `state` across an await.
struct Shared {
    state: RefCell<State>,
    client: Client,
    /// Something may fall due sooner than the pacing task knows.
    replan: Rc<Notify>,
}

pub struct Engine {
    shared: Rc<Shared>,
    load: Load,
    preconnect: usize,
    /// With the bytes counted by then.
    mark: RefCell<Option<(Mark, u64)>>,
}

impl Engine {
    pub fn new(spec: &Spec, client: Client) -> io::Result<Self> {
        let shared = Rc::new_cyclic(|shared: &Weak<Shared>| {
            let shared = shared.clone();
            let rotate = spec.load.think_ms() > 0.0;
            let lanes = Lanes::new(client.concurrency(), rotate, move |id, link| {
                let shared = shared.upgrade().expect("the lanes belong to it");
                spawn_local(tasks::carry(shared, id, link)).abort_handle()
            });
            let replan = Rc::new(Notify::new());
            Shared {
                state: RefCell::new(State::new(spec, lanes, replan.clone())),
                client,
                replan,
            }
        });
        spawn_local(tasks::keep_pace(shared.clone(), Timer::new()?));
        spawn_local(tasks::enforce_timeout(shared.clone()));
        let preconnect = if spec.reuse {
            spec.preconnect.min(spec.connections)
        } else {
            0
        };
        Ok(Self {
            shared,
            load: spec.load,
            preconnect,
            mark: RefCell::default(),
        })
    }

    /// Says why a TLS handshake failed, if one did.
    pub async fn preconnect(&self) -> Option<String> {
        let mut dials = JoinSet::new();
        let all = async {
            for index in 0..self.preconnect {
                if dials.len() >= PRECONNECT_CONCURRENCY {
                    dials.join_next().await;
                }
                let shared = self.shared.clone();
                dials.spawn_local(async move {
                    if let Some(link) = shared.client.preconnect(index).await {
                        shared.state.borrow_mut().lanes.adopt(link);
                    }
                });
            }
            while dials.join_next().await.is_some() {}
        };
        // Whatever is missing is opened on demand, where a failure is counted.
        let _ = timeout(PRECONNECT_LIMIT, all).await;
        self.shared.client.traffic().handshake_failure.take()
    }

    /// Begins or resumes traffic. For a burst, returns when the whole train has ended.
    pub async fn start(&self) {
        self.shared.state.borrow_mut().start(now());
        if let Load::Burst { .. } = self.load {
            self.end_slice().await;
        }
    }

    pub fn set_users(&self, users: usize) -> Result<(), String> {
        if !matches!(self.load, Load::Users { .. }) {
            return Err("users can be stepped only under the users model".into());
        }
        check_users(users)?;
        self.shared.state.borrow_mut().set_users(users, now());
        Ok(())
    }

    pub fn set_rate(&self, rate: f64) -> Result<(), String> {
        if !matches!(self.load, Load::Rate { .. }) {
            return Err("the rate can be changed only under the rate model".into());
        }
        check_rate(rate)?;
        self.shared.state.borrow_mut().set_rate(rate, now());
        Ok(())
    }

    /// Stops an open loop once the server owes nothing old. False if the traffic runs on.
    pub async fn lull(&self, patience: Duration) -> bool {
        let state = &self.shared.state;
        let lull = poll_fn(|cx| state.borrow_mut().poll_lull(cx, now()));
        let found = timeout(patience, lull).await.is_ok();
        state.borrow_mut().give_up_on_lull();
        found
    }

    /// Abandons what is still outstanding after `limit`. Returns the totals since the window opened.
    pub async fn pause(&self, limit: Duration) -> Totals {
        self.shared.state.borrow_mut().stop(now());
        let _ = timeout(limit, self.settled()).await;
        {
            let mut state = self.shared.state.borrow_mut();
            state.abandon_backlog(now());
            state.abandon_in_flight(now());
            state.end_slice();
        }
        self.totals()
    }

    pub fn mark(&self) -> Result<(), String> {
        let state = self.shared.state.borrow();
        if !state.is_between_turns() {
            return Err("mark needs a pause first".into());
        }
        let bytes = self.shared.client.traffic().bytes.get();
        self.mark.replace(Some((state.mark(), bytes)));
        Ok(())
    }

    /// Forgets all since the mark, so that the same requests fall due again.
    pub fn rewind(&self) -> Result<(), String> {
        let mut state = self.shared.state.borrow_mut();
        let mark = self.mark.take().filter(|_| state.is_between_turns());
        let (mark, bytes) = mark.ok_or("rewind needs a mark and a pause first")?;
        state.rewind(mark);
        self.shared.client.traffic().bytes.set(bytes);
        Ok(())
    }

    pub fn totals(&self) -> Totals {
        self.shared.state.borrow().totals(now())
    }

    pub fn open(&self, length_s: Option<f64>) {
        let length = length_s.map(from_seconds);
        self.shared.state.borrow_mut().open(length, now());
        self.shared.client.traffic().bytes.set(0);
        self.shared.client.traffic().resent.set(0);
    }

    pub fn close(&self) -> Window {
        let mut state = self.shared.state.borrow_mut();
        let now = now();
        state.stop(now);
        let window = Window {
            duration_s: to_seconds(state.active(now)),
            counts: state.tally.counts.clone(),
            unfinished: state.outstanding() as u64 + state.tally.abandoned,
            bytes: self.shared.client.traffic().bytes.get(),
        };
        state.abandon_backlog(now);
        window
    }

    /// Waits for the requests still in flight, to learn how they end.
    pub async fn drain(&self, window: Window, limit: Duration) -> Report {
        if !limit.is_zero() {
            let _ = timeout(limit, self.settled()).await;
        }
        let mut state = self.shared.state.borrow_mut();
        state.abandon_in_flight(now());
        let traffic = self.shared.client.traffic().report();
        state.tally.report(window, state.silence(now()), traffic)
    }

    async fn end_slice(&self) {
        self.settled().await;
        self.shared.state.borrow_mut().end_slice();
    }

    async fn settled(&self) {
        poll_fn(|cx| self.shared.state.borrow_mut().poll_settled(cx)).await
    }
}
