use actix_web::{
    get,
    web::{Data, Json},
};

use crate::actors::{Mailbox, Metrics};

/// What became of the actor's messages. It reads counters, so it never waits behind them.
#[get("/metrics")]
pub async fn metrics(actor: Data<Mailbox>) -> Json<Metrics> {
    Json(actor.metrics())
}
