use std::thread;

use actix_web::{Result, error::ErrorServiceUnavailable, get, web};

use crate::WAIT;

/// Blocks a thread of the blocking pool in place of the worker. The pool's size is the ceiling.
#[get("/sleep_pool")]
pub async fn sleep_pool() -> Result<&'static str> {
    web::block(|| thread::sleep(WAIT))
        .await
        .map_err(ErrorServiceUnavailable)?;
    Ok("ok")
}
