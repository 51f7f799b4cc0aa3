//! The mistake that `/send_wait` and `/grpc_wait` make on purpose.

/// Parks the calling worker, and every connection on it, until the future is done.
pub fn block_on<F: Future>(future: F) -> F::Output {
    // A task that has spent its tokio budget is woken by its own runtime, which is parked here.
    // Without `unconstrained` the mistake would be a deadlock now and then, not just a wait.
    futures_executor::block_on(tokio::task::unconstrained(future))
}
