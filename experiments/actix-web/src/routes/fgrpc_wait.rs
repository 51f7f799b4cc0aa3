use actix_web::{Result, get};

use crate::grpc::{Backend, greet};

/// Awaits the call. All requests share one HTTP/2 connection.
#[get("/fgrpc_wait")]
pub async fn fgrpc_wait(backend: Backend) -> Result<String> {
    greet(backend.shared_channel()).await
}
