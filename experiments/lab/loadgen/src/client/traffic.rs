//! What happened on the connections, beneath the outcomes of the requests.

use std::cell::{Cell, RefCell};

use serde::Serialize;

#[derive(Default)]
pub struct Traffic {
    pub sockets: Cell<u64>,
    pub bytes: Cell<u64>,
    /// Requests that were sent more than once, since the window opened.
    pub resent: Cell<u64>,
    /// Whether any byte has come.
    pub heard: Cell<bool>,
    pub handshake_failure: RefCell<Option<String>>,
    stream_limit: Cell<Option<usize>>,
    refusals: Cell<u64>,
    last_refusal: RefCell<Option<String>>,
}

/// All but `resent` covers the life of the process.
#[derive(Serialize)]
pub struct TrafficReport {
    resent: u64,
    sockets_opened: u64,
    stream_limit: Option<usize>,
    refusals: u64,
    pub last_refusal: Option<String>,
}

impl Traffic {
    /// A request waits for a stream, and no further connection may be opened for it.
    pub fn note_stream_limit(&self, limit: usize) {
        self.stream_limit.set(Some(limit));
    }

    pub fn note_resent(&self) {
        self.resent.update(|resent| resent + 1);
    }

    pub fn note_refusal(&self, cause: String) {
        self.refusals.update(|refusals| refusals + 1);
        self.last_refusal.replace(Some(cause));
    }

    pub fn report(&self) -> TrafficReport {
        TrafficReport {
            resent: self.resent.get(),
            sockets_opened: self.sockets.get(),
            stream_limit: self.stream_limit.get(),
            refusals: self.refusals.get(),
            last_refusal: self.last_refusal.borrow().clone(),
        }
    }
}
