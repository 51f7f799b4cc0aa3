use actix_web::{Result, get, web::Data};

use crate::{actors::Mailbox, blocking::block_on};

#[get("/send_wait")]
pub async fn send_wait(actor: Data<Mailbox>) -> Result<&'static str> {
    // Deliberate mistake: the worker is parked until the actor replies.
    block_on(actor.ask())?;
    Ok("ok")
}
