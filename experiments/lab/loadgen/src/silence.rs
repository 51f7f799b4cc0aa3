//! What requests that get no reply cost. In a closed loop their number says little, since a user
//! who waits sends nothing more. Times count in the window's sending time, unless they are `_at`.

use serde::Serialize;

use crate::clock::{Nanos, SECOND};

#[derive(Clone, Copy, Default)]
pub struct Silence {
    last_reply: Nanos,
    last_reply_at: Nanos,
    /// A request has been given up since the last reply.
    is_unbroken: bool,
    /// Summed over the requests that were given up.
    stuck: Nanos,
}

#[derive(Serialize)]
pub struct SilenceReport {
    stuck_share: f64,
    went_silent: bool,
}

impl Silence {
    pub fn hear(&mut self, now: Nanos, at: Nanos) {
        self.last_reply_at = at;
        self.last_reply = now;
        self.is_unbroken = false;
    }

    /// Its user goes on, so only the time in which the server answered nobody is lost.
    pub fn time_out(&mut self, due: Nanos, now: Nanos) {
        self.abandon(due.max(self.last_reply), now);
    }

    /// Its user sent nothing more, so all its wait is lost.
    pub fn abandon(&mut self, due: Nanos, now: Nanos) {
        self.stuck += now.saturating_sub(due);
        self.is_unbroken = true;
    }

    /// `users` is 0 for an open loop.
    pub fn report(&self, users: usize, end: Nanos, end_at: Nanos) -> SilenceReport {
        let available = users as f64 * end as f64;
        SilenceReport {
            stuck_share: if available > 0.0 {
                (self.stuck as f64 / available).min(1.0)
            } else {
                0.0
            },
            went_silent: self.is_unbroken && end_at - self.last_reply_at >= SECOND,
        }
    }
}
