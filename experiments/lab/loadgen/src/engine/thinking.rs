//! The users who are pausing between two requests. A pause is exponential, and so has no memory:
//! users who all begin one at the same instant are in their steady state at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::clock::{MILLISECOND, Nanos};
use crate::random::uniform;

pub struct Thinking {
    mean_ns: f64,
    seed: u64,
    pauses: u64,
    dues: BinaryHeap<Reverse<Nanos>>,
}

impl Thinking {
    pub fn new(mean_ms: f64, seed: u64) -> Self {
        Self {
            mean_ns: mean_ms * MILLISECOND as f64,
            seed,
            pauses: 0,
            dues: BinaryHeap::new(),
        }
    }

    pub fn is_on(&self) -> bool {
        self.mean_ns > 0.0
    }

    pub fn users(&self) -> usize {
        self.dues.len()
    }

    /// Returns whether this pause ends before all others.
    pub fn begin(&mut self, now: Nanos) -> bool {
        let due = now + (-uniform(self.seed, self.pauses).ln() * self.mean_ns) as Nanos;
        self.pauses += 1;
        self.dues.push(Reverse(due));
        self.next_due() == Some(due)
    }

    pub fn next_due(&self) -> Option<Nanos> {
        self.dues.peek().map(|due| due.0)
    }

    pub fn take_due(&mut self, now: Nanos) -> Option<Nanos> {
        self.next_due().filter(|&due| due <= now)?;
        self.dues.pop().map(|due| due.0)
    }

    pub fn clear(&mut self) {
        self.dues.clear();
    }
}
