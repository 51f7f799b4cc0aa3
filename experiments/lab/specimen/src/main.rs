use std::process::ExitCode;

use rustix::process::{Resource, getrlimit, setrlimit};

fn main() -> ExitCode {
    let Some(port) = std::env::var("PORT")
        .ok()
        .and_then(|port| port.parse().ok())
    else {
        eprintln!("specimen: set PORT to the port to listen on");
        return ExitCode::from(2);
    };

    // Best effort: the default limit still serves several hundred connections.
    let mut files = getrlimit(Resource::Nofile);
    files.current = files.maximum;
    let _ = setrlimit(Resource::Nofile, files);

    match specimen::Server::bind(port).and_then(specimen::Server::run) {
        Ok(()) => eprintln!("specimen: exiting, as /die asked"),
        Err(error) => eprintln!("specimen: cannot serve on 127.0.0.1:{port}: {error}"),
    }
    ExitCode::FAILURE
}
