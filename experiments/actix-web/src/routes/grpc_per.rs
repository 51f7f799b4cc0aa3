use actix_web::{Result, get};

use crate::grpc::{Backend, greet};

/// Opens a connection for this one call. Each costs a handshake and leaves a port in TIME_WAIT.
#[get("/grpc_per")]
pub async fn grpc_per(backend: Backend) -> Result<String> {
    greet(backend.new_channel().await?).await
}
