use actix_web::{get, rt::time};

use crate::WAIT;

/// Waits on a timer, which leaves the worker free for its other connections.
#[get("/sleep_timer")]
pub async fn sleep_timer() -> &'static str {
    time::sleep(WAIT).await;
    "ok"
}
