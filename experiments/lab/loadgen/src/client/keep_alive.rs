//! A server whose keep-alive ends just as a request arrives hangs up without a reply, and so does
//! one that drops the request. Only what it has done with idle connections tells them apart.

use std::cell::Cell;

use crate::clock::{MILLISECOND, Nanos};

/// No server's limit on an idle connection is shorter.
const SHORTEST: Nanos = 100 * MILLISECOND;

#[derive(Default)]
pub struct KeepAlive {
    /// The longest that a connection has been idle and then served a request.
    survived: Cell<Nanos>,
    /// The server has been seen to close an idle connection.
    ends: Cell<bool>,
}

impl KeepAlive {
    pub fn note_survived(&self, idle: Nanos) {
        self.survived.update(|longest| longest.max(idle));
    }

    pub fn note_ended(&self) {
        self.ends.set(true);
    }

    /// A socket that is closed with a request unread is reset. A server that lingers sends no reset.
    pub fn may_have_ended(&self, idle: Nanos, was_reset: bool) -> bool {
        let survived = self.survived.get();
        idle >= SHORTEST
            && if self.ends.get() {
                idle >= survived - survived / 4
            } else {
                was_reset && idle > survived + survived / 4
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hang_up_is_excused_only_near_the_longest_idle_time_that_the_server_allows() {
        let keep_alive = KeepAlive::default();
        let excused = |ms, was_reset| keep_alive.may_have_ended(ms * MILLISECOND, was_reset);
        assert_eq!([excused(50, true), excused(1000, true)], [false, true]);
        assert!(!excused(1000, false));

        keep_alive.note_survived(1000 * MILLISECOND);
        assert_eq!([excused(1010, true), excused(2000, true)], [false, true]);

        keep_alive.note_ended();
        assert_eq!([excused(500, true), excused(1000, false)], [false, true]);
    }
}
