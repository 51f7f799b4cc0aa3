//! The server under test: one route for each way to wait.

mod actors;
mod blocking;
mod grpc;
mod limits;
mod routes;
mod server;
mod settings;

use std::{panic, process, time::Duration};

use actix_web::{rt::System, web::Data};
use anyhow::Result;

use crate::{actors::Mailbox, grpc::Backend, settings::Settings};

/// How long the sleeping routes and the actor wait.
const WAIT: Duration = Duration::from_millis(100);

fn main() -> Result<()> {
    exit_on_panic();
    let settings = Settings::from_env()?;
    limits::reserve_files(settings.servers, settings.total_workers())?;

    // An actor's thread must belong to a system.
    let _system = System::new();
    let mailbox = Data::new(Mailbox::start(settings.actor, settings.backlog_limit));
    let backend = settings.backend.clone().map(Backend::start).transpose()?;

    server::serve(&settings, move |config| {
        config
            .app_data(mailbox.clone())
            .app_data(backend.clone())
            .configure(routes::register);
    })
}

/// A server that has lost a thread would still answer, and be measured as if it were whole.
fn exit_on_panic() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        print(panic);
        process::exit(1);
    }));
}
