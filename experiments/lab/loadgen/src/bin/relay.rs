use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    let Some(Ok(upstream)) = std::env::args().nth(1).map(|text| text.parse()) else {
        eprintln!("Usage: relay IP:PORT");
        return Ok(ExitCode::from(2));
    };
    loadgen::process::run(loadgen::relay::run(upstream))?
}
