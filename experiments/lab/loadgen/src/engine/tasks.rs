//! The tasks that move the state forward.

use std::future::poll_fn;
use std::rc::Rc;
use std::time::Duration;

use tokio::task::spawn_local;
use tokio::time::sleep;

use super::Shared;
use crate::client::Link;
use crate::clock::{MILLISECOND, Nanos, Timer, now};

const BACK_OFF: Duration = Duration::from_millis(5);
/// A sweep visits every lane, so timeouts that fall close together share one.
const MIN_SWEEP_GAP: Nanos = 5 * MILLISECOND;

/// The body of one lane.
pub async fn carry(shared: Rc<Shared>, lane: usize, mut link: Link) {
    loop {
        let job = poll_fn(|cx| shared.state.borrow_mut().lanes.poll_job(lane, cx)).await;
        if job.shows_lag {
            shared.state.borrow_mut().tally.lag.record(now() - job.due);
        }
        let outcome = shared.client.exchange(&mut link, lane, job.request).await;
        if shared.state.borrow_mut().finish(lane, outcome, now()) {
            spawn_local(rest(shared.clone()));
        }
        // A connect that fails at once never yields, and a long backlog of them would starve the rest.
        tokio::task::coop::consume_budget().await;
    }
}

async fn rest(shared: Rc<Shared>) {
    sleep(BACK_OFF).await;
    shared.state.borrow_mut().end_rest(now());
}

/// Offers each scheduled request when it falls due.
pub async fn keep_pace(shared: Rc<Shared>, timer: Timer) {
    loop {
        let next_due = shared.state.borrow().next_due();
        match next_due {
            // Waking for a stale due time is harmless, but an earlier one may come up.
            Some(due) => tokio::select! {
                biased;
                () = timer.sleep_until(due) => {}
                () = shared.replan.notified() => {}
            },
            None => shared.replan.notified().await,
        }
        shared.state.borrow_mut().offer_scheduled(now());
    }
}

/// One timer serves all requests: it sleeps until the oldest could time out.
pub async fn enforce_timeout(shared: Rc<Shared>) {
    loop {
        let wait = shared.state.borrow_mut().expire(now());
        sleep(Duration::from_nanos(wait.max(MIN_SWEEP_GAP))).await;
    }
}
