use std::{future, thread};

use actix_web::get;

use crate::WAIT;

#[get("/f_sleep")]
pub async fn f_sleep() -> &'static str {
    // Deliberate mistake: answering from a future does not make the sleep asynchronous.
    thread::sleep(WAIT);
    future::ready("ok").await
}
