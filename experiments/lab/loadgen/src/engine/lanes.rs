//! The pool. A lane is a task that carries one request at a time, over its own HTTP/1.1
//! connection or as a stream of a shared HTTP/2 one.

use std::task::{Context, Poll, Waker};

use tokio::task::AbortHandle;

use crate::client::Link;
use crate::clock::Nanos;

#[derive(Clone, Copy)]
pub struct Job {
    pub due: Nanos,
    /// It was scheduled and did not queue, so any lateness is the generator's own.
    pub shows_lag: bool,
}

struct Lane {
    task: AbortHandle,
    job: Option<Job>,
    parked: Option<Waker>,
}

pub struct Lanes {
    lanes: Vec<Lane>,
    /// A stack, so that light load stays on a few warm connections.
    idle: Vec<usize>,
    /// Lanes whose task was ended by a timeout.
    vacant: Vec<usize>,
    cap: usize,
    spawn: Box<dyn Fn(usize, Link) -> AbortHandle>,
}

impl Lanes {
    pub fn new(cap: usize, spawn: impl Fn(usize, Link) -> AbortHandle + 'static) -> Self {
        Self {
            lanes: Vec::new(),
            idle: Vec::new(),
            vacant: Vec::new(),
            cap,
            spawn: Box::new(spawn),
        }
    }

    pub fn busy(&self) -> usize {
        self.lanes.len() - self.idle.len() - self.vacant.len()
    }

    pub fn has_room(&self) -> bool {
        self.busy() < self.cap
    }

    /// Adds an idle lane around a connection that is already open.
    pub fn adopt(&mut self, link: Link) {
        let id = self.add(link);
        self.idle.push(id);
    }

    pub fn assign(&mut self, job: Job) {
        let id = self.idle.pop().unwrap_or_else(|| self.add(Link::default()));
        let lane = &mut self.lanes[id];
        lane.job = Some(job);
        if let Some(waker) = lane.parked.take() {
            waker.wake();
        }
    }

    pub fn poll_job(&mut self, id: usize, cx: &Context) -> Poll<Job> {
        let lane = &mut self.lanes[id];
        lane.parked = lane.job.is_none().then(|| cx.waker().clone());
        lane.job.map_or(Poll::Pending, Poll::Ready)
    }

    pub fn release(&mut self, id: usize) {
        self.lanes[id].job = None;
        self.idle.push(id);
    }

    pub fn oldest_due(&self) -> Option<Nanos> {
        self.lanes
            .iter()
            .filter_map(|lane| Some(lane.job?.due))
            .min()
    }

    /// Ends the requests that were due by `cutoff`, with their connections or streams.
    pub fn cancel_due_by(&mut self, cutoff: Nanos, mut cancelled: impl FnMut(Nanos)) {
        for (id, lane) in self.lanes.iter_mut().enumerate() {
            if let Some(job) = lane.job.take_if(|job| job.due <= cutoff) {
                lane.task.abort();
                self.vacant.push(id);
                cancelled(job.due);
            }
        }
    }

    fn add(&mut self, link: Link) -> usize {
        let id = self.vacant.pop().unwrap_or(self.lanes.len());
        let lane = Lane {
            task: (self.spawn)(id, link),
            job: None,
            parked: None,
        };
        match self.lanes.get_mut(id) {
            Some(vacant) => *vacant = lane,
            None => self.lanes.push(lane),
        }
        id
    }
}
