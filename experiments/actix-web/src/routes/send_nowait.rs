use actix_web::{Result, get, web::Data};

use crate::actors::Mailbox;

#[get("/send_nowait")]
pub async fn send_nowait(actor: Data<Mailbox>) -> Result<&'static str> {
    // Deliberate mistake: "ok" promises work that is only queued, or was dropped.
    actor.tell()?;
    Ok("ok")
}
