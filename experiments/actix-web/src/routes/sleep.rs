use std::thread;

use actix_web::get;

use crate::WAIT;

#[get("/sleep")]
pub async fn sleep() -> &'static str {
    // Deliberate mistake: this stops the worker, and every other connection on it.
    thread::sleep(WAIT);
    "ok"
}
