use actix_web::{Result, get};

use crate::{
    blocking::block_on,
    grpc::{Backend, greet},
};

#[get("/grpc_wait")]
pub async fn grpc_wait(backend: Backend) -> Result<String> {
    // Deliberate mistake: the worker is parked for the whole call.
    block_on(greet(backend.shared_channel()))
}
