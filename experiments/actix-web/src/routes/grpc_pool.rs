use actix_web::{Result, get};

use crate::grpc::{Backend, greet};

/// Awaits the call on the next of eight long-lived connections.
#[get("/grpc_pool")]
pub async fn grpc_pool(backend: Backend) -> Result<String> {
    greet(backend.pooled_channel()).await
}
