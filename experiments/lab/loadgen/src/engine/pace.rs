//! Lays a schedule onto the clock, leaving out the pauses.

use crate::clock::Nanos;
use crate::schedule::Schedule;
use crate::spec::Load;

pub struct Pace {
    schedule: Schedule,
    next: Option<Nanos>,
    /// The schedule's own time when it was last paused.
    elapsed: Nanos,
    /// The instant of the schedule's time zero, while it runs.
    origin: Option<Nanos>,
}

impl Pace {
    pub fn new(load: Load) -> Self {
        let mut schedule = Schedule::new(load);
        Self {
            next: schedule.next(),
            schedule,
            elapsed: 0,
            origin: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.origin.is_some()
    }

    pub fn resume(&mut self, now: Nanos) {
        self.origin.get_or_insert(now - self.elapsed);
    }

    pub fn pause(&mut self, now: Nanos) {
        if let Some(origin) = self.origin.take() {
            self.elapsed = now - origin;
        }
    }

    pub fn next_due(&self) -> Option<Nanos> {
        Some(self.origin?.saturating_add(self.next?))
    }

    pub fn take_due(&mut self, now: Nanos) -> Option<Nanos> {
        let due = self.next_due().filter(|&due| due <= now)?;
        self.next = self.schedule.next();
        Some(due)
    }
}
