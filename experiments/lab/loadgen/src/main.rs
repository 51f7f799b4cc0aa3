use std::num::NonZero;
use std::process::ExitCode;

use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::runtime::{Builder, LocalOptions};

fn main() -> std::io::Result<ExitCode> {
    // Both are best effort: without them, the result shows broken connections or more lag.
    let mut files = getrlimit(Resource::Nofile);
    files.current = files.maximum;
    let _ = setrlimit(Resource::Nofile, files);
    let _ = rustix::thread::set_current_timer_slack(NonZero::new(1));

    let runtime = Builder::new_current_thread()
        .enable_all()
        .build_local(LocalOptions::default())?;
    Ok(runtime.block_on(loadgen::control::run()))
}
