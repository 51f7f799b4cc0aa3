//! The open-file limit, which thousands of workers can exhaust before any client connects.

use anyhow::{Context, Result, ensure};

/// Each worker's runtime holds an epoll descriptor, its duplicate, a waker and a signal socket.
const FILES_PER_WORKER: u64 = 4;
/// A listener, an acceptor's epoll and waker, and a runtime.
const FILES_PER_SERVER: u64 = 8;
/// Standard streams, the main, actor and gRPC runtimes, and the backend's channels.
const OTHER_FILES: u64 = 64;
const CONNECTIONS: u64 = 4096;

/// Raises the soft limit to the hard one. Too low a limit is an error and never means fewer
/// workers, because the study's declared ceilings count on every one of them.
pub fn reserve_files(servers: usize, workers: usize) -> Result<()> {
    let needed = workers as u64 * FILES_PER_WORKER
        + servers as u64 * FILES_PER_SERVER
        + OTHER_FILES
        + CONNECTIONS;
    let limit =
        rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the open-file limit")?;
    ensure!(
        limit >= needed,
        "{workers} workers and {CONNECTIONS} connections need an open-file limit of {needed}, \
         but the hard limit is {limit}. Raise it (ulimit -Hn, or LimitNOFILE under systemd)."
    );
    Ok(())
}
