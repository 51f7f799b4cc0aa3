use actix_web::{Result, get, web::Data};

use crate::actors::Mailbox;

/// Awaits the actor's reply. That frees the worker, but does not shorten the actor's queue.
#[get("/fsend_wait")]
pub async fn fsend_wait(actor: Data<Mailbox>) -> Result<&'static str> {
    actor.ask().await?;
    Ok("ok")
}
