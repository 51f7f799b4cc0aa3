//! The pool. A lane is a task that carries one request at a time, over its own HTTP/1.1
//! connection or as a stream of a shared HTTP/2 one.

use std::collections::VecDeque;
use std::task::{Context, Poll, Waker};

use tokio::task::AbortHandle;

use crate::client::Link;
use crate::clock::Nanos;

#[derive(Clone, Copy)]
pub struct Job {
    /// Its position in the mix, if there is one.
    pub request: Option<usize>,
    pub due: Nanos,
    /// Later than `due` if the request waited for a lane.
    pub assigned: Nanos,
    /// It was scheduled and did not queue, so any lateness is the generator's own.
    pub shows_lag: bool,
    /// It was scheduled while the server owed few replies, and so met no queue of ours.
    pub unloaded: bool,
}

const FEW: usize = 16;

struct Lane {
    task: AbortHandle,
    job: Option<Job>,
    /// The job has been counted as given up, and its reply will be ignored.
    written_off: bool,
    parked: Option<Waker>,
}

pub struct Lanes {
    lanes: Vec<Lane>,
    /// A stack, so that light load stays on a few warm connections, unless `rotate` is set.
    idle: VecDeque<usize>,
    /// Users who think each keep a connection of their own in use.
    rotate: bool,
    /// Lanes whose task was cancelled.
    vacant: Vec<usize>,
    outstanding: usize,
    cap: usize,
    spawn: Box<dyn Fn(usize, Link) -> AbortHandle>,
}

impl Lanes {
    pub fn new(
        cap: usize,
        rotate: bool,
        spawn: impl Fn(usize, Link) -> AbortHandle + 'static,
    ) -> Self {
        Self {
            lanes: Vec::new(),
            idle: VecDeque::new(),
            rotate,
            vacant: Vec::new(),
            outstanding: 0,
            cap,
            spawn: Box::new(spawn),
        }
    }

    pub fn outstanding(&self) -> usize {
        self.outstanding
    }

    pub fn has_room(&self) -> bool {
        self.lanes.len() - self.idle.len() - self.vacant.len() < self.cap
    }

    pub fn few_are_busy(&self) -> bool {
        self.outstanding < (self.cap / 4).clamp(1, FEW)
    }

    /// When each outstanding request was due.
    pub fn dues(&self) -> impl Iterator<Item = Nanos> {
        let counted = self.lanes.iter().filter(|lane| !lane.written_off);
        counted.filter_map(|lane| lane.job.map(|job| job.due))
    }

    /// Adds an idle lane around a connection that is already open.
    pub fn adopt(&mut self, link: Link) {
        let id = self.add(link);
        self.idle.push_back(id);
    }

    pub fn assign(&mut self, job: Job) {
        let idle = if self.rotate {
            self.idle.pop_front()
        } else {
            self.idle.pop_back()
        };
        let id = idle.unwrap_or_else(|| self.add(Link::default()));
        let lane = &mut self.lanes[id];
        lane.job = Some(job);
        lane.written_off = false;
        self.outstanding += 1;
        if let Some(waker) = lane.parked.take() {
            waker.wake();
        }
    }

    pub fn poll_job(&mut self, id: usize, cx: &Context) -> Poll<Job> {
        let lane = &mut self.lanes[id];
        lane.parked = lane.job.is_none().then(|| cx.waker().clone());
        lane.job.map_or(Poll::Pending, Poll::Ready)
    }

    /// Frees the lane, and returns its request unless that was written off.
    pub fn release(&mut self, id: usize) -> Option<Job> {
        self.idle.push_back(id);
        let lane = &mut self.lanes[id];
        let job = lane.job.take().filter(|_| !lane.written_off)?;
        self.outstanding -= 1;
        Some(job)
    }

    /// The earliest cutoff at which `give_up` has anything to do.
    pub fn next_cutoff(&self) -> Option<Nanos> {
        let cutoff = |lane: &Lane| {
            lane.job.map(|job| {
                if lane.written_off {
                    job.assigned
                } else {
                    job.due
                }
            })
        };
        self.lanes.iter().filter_map(cutoff).min()
    }

    /// Writes off the requests that were due by `cutoff`, and cancels those assigned by then.
    /// Behind a long backlog, requests time out just after they are sent. Dropping a connection
    /// for each would add a storm of connects to the overload being measured.
    pub fn give_up(&mut self, cutoff: Nanos, mut count: impl FnMut(Job)) {
        for (id, lane) in self.lanes.iter_mut().enumerate() {
            let Some(job) = lane.job else { continue };
            if job.due <= cutoff && !lane.written_off {
                lane.written_off = true;
                self.outstanding -= 1;
                count(job);
            }
            if job.assigned <= cutoff {
                lane.job = None;
                lane.task.abort();
                self.vacant.push(id);
            }
        }
    }

    fn add(&mut self, link: Link) -> usize {
        let id = self.vacant.pop().unwrap_or(self.lanes.len());
        let lane = Lane {
            task: (self.spawn)(id, link),
            job: None,
            written_off: false,
            parked: None,
        };
        match self.lanes.get_mut(id) {
            Some(vacant) => *vacant = lane,
            None => self.lanes.push(lane),
        }
        id
    }
}
