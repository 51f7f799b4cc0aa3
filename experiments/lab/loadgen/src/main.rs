use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    loadgen::process::run(loadgen::control::run())
}
