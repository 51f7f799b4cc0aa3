//! One actor on its own thread, which spends 100 ms on each message.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use actix::{Actor, Addr, Arbiter, Context, Handler, Message, Response};
use actix_web::{Result, error::ErrorServiceUnavailable};
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::WAIT;

#[derive(Clone, Copy)]
pub enum Waiting {
    Blocking,
    Async,
}

struct Sleeper {
    waiting: Waiting,
    completed: Arc<AtomicU64>,
}

impl Actor for Sleeper {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Self::Context) {
        // Unbounded: `do_send` ignores this capacity anyway, so `Mailbox` keeps the bound.
        context.set_mailbox_capacity(0);
    }
}

struct Job {
    /// Its place in the backlog, freed even if actix discards the message unhandled.
    place: OwnedSemaphorePermit,
}

impl Job {
    fn finish(self, completed: &AtomicU64) {
        drop(self.place);
        completed.fetch_add(1, Relaxed);
    }
}

impl Message for Job {
    type Result = ();
}

impl Handler<Job> for Sleeper {
    type Result = Response<()>;

    fn handle(&mut self, job: Job, _: &mut Self::Context) -> Self::Result {
        match self.waiting {
            Waiting::Blocking => {
                // Deliberate mistake: every other message waits, so 10 a second is the ceiling.
                thread::sleep(WAIT);
                job.finish(&self.completed);
                Response::reply(())
            }
            Waiting::Async => {
                let completed = Arc::clone(&self.completed);
                Response::fut(async move {
                    tokio::time::sleep(WAIT).await;
                    job.finish(&completed);
                })
            }
        }
    }
}

/// The way to the actor. It bounds the backlog and counts what becomes of the messages.
pub struct Mailbox {
    actor: Addr<Sleeper>,
    backlog_limit: usize,
    places: Arc<Semaphore>,
    completed: Arc<AtomicU64>,
    dropped: AtomicU64,
}

#[derive(Serialize)]
pub struct Metrics {
    messages_completed: u64,
    messages_dropped: u64,
    /// Messages accepted and not yet completed, those being handled included.
    backlog: usize,
}

impl Mailbox {
    pub fn start(waiting: Waiting, backlog_limit: usize) -> Self {
        let completed = Arc::default();
        let sleeper = Sleeper {
            waiting,
            completed: Arc::clone(&completed),
        };
        Self {
            actor: Sleeper::start_in_arbiter(&Arbiter::new().handle(), |_| sleeper),
            backlog_limit,
            places: Arc::new(Semaphore::new(backlog_limit)),
            completed,
            dropped: AtomicU64::new(0),
        }
    }

    /// Sends a message and resolves when the actor has completed it.
    pub async fn ask(&self) -> Result<()> {
        let job = self
            .admit()
            .ok_or_else(|| ErrorServiceUnavailable("the actor's backlog is full"))?;
        self.actor.send(job).await.map_err(ErrorServiceUnavailable)
    }

    /// Sends a message and returns at once. A full backlog drops it without an error.
    pub fn tell(&self) -> Result<()> {
        if !self.actor.connected() {
            return Err(ErrorServiceUnavailable("the actor has stopped"));
        }
        if let Some(job) = self.admit() {
            self.actor.do_send(job);
        }
        Ok(())
    }

    pub fn metrics(&self) -> Metrics {
        Metrics {
            messages_completed: self.completed.load(Relaxed),
            messages_dropped: self.dropped.load(Relaxed),
            backlog: self.backlog_limit - self.places.available_permits(),
        }
    }

    fn admit(&self) -> Option<Job> {
        let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
            self.dropped.fetch_add(1, Relaxed);
            return None;
        };
        Some(Job { place })
    }
}
