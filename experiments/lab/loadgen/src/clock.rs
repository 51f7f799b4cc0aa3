//! Monotonic nanoseconds, and a timer on the same clock.

use std::io;
use std::os::fd::OwnedFd;

use rustix::time::{
    ClockId, Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, clock_gettime,
    timerfd_create, timerfd_settime,
};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

pub type Nanos = u64;

pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

pub fn now() -> Nanos {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as Nanos * SECOND + time.tv_nsec as Nanos
}

pub fn from_seconds(seconds: f64) -> Nanos {
    (seconds * SECOND as f64) as Nanos
}

pub fn to_seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

pub fn to_ms(time: Nanos) -> f64 {
    time as f64 / MILLISECOND as f64
}

/// Tokio's timer ticks in milliseconds, which would add up to 1 ms to every open-loop latency.
pub struct Timer(AsyncFd<OwnedFd>);

impl Timer {
    pub fn new() -> io::Result<Self> {
        let fd = timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?;
        // SAFETY: an `OwnedFd` stays open, and the same, for as long as it is owned.
        let fd = unsafe { AsyncFd::register_with_interest(fd, Interest::READABLE) }?;
        Ok(Self(fd))
    }

    /// Always passes through the event loop, so a caller that is behind cannot starve the sockets.
    /// May return early once after a cancelled sleep.
    pub async fn sleep_until(&self, deadline: Nanos) {
        let once = Itimerspec {
            it_interval: Timespec::default(),
            it_value: Timespec {
                tv_sec: (deadline / SECOND) as _,
                tv_nsec: (deadline % SECOND) as _,
            },
        };
        // Arming resets the expiry count, which saves reading it.
        timerfd_settime(&self.0, TimerfdTimerFlags::ABSTIME, &once).expect("the time is valid");
        self.0
            .readable()
            .await
            .expect("the runtime is alive")
            .clear_ready();
    }
}
