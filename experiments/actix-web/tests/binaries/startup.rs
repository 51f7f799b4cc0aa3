use std::{fs, process::Command};

use crate::support::{BACKEND, Process, SERVER};

/// Runs a command that must refuse to start, and returns its complaint.
fn refusal(command: &mut Command, settings: &[(&str, &str)]) -> String {
    // A port that is taken ends a process that wrongly accepts its settings.
    let holder = Process::start(BACKEND, &[]);
    let output = command
        .env_clear()
        .env("PORT", holder.port.to_string())
        .envs(settings.iter().copied())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_bad_setting_is_named() {
    for (binary, name, value) in [
        (SERVER, "PORT", "http"),
        (SERVER, "SERVERS", "0"),
        (SERVER, "WORKERS", "513"),
        (SERVER, "LOADBEARING_CPUS", "two"),
        (SERVER, "ACTOR", "lazy"),
        (SERVER, "BACKEND_ADDR", "127.0.0.1"),
        (BACKEND, "LOADBEARING_SEED", "-1"),
        (BACKEND, "CALLS_PER_CONNECTION", "0"),
    ] {
        let message = refusal(&mut Command::new(binary), &[(name, value)]);
        assert!(
            message.contains(name) && message.contains(value),
            "{message}"
        );
    }
}

#[test]
fn a_taken_port_is_refused() {
    for binary in [SERVER, BACKEND] {
        let message = refusal(&mut Command::new(binary), &[]);
        assert!(message.contains("cannot listen on 127.0.0.1:"), "{message}");
    }
}

#[test]
fn too_low_a_file_limit_is_refused_with_the_limit_needed() {
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", r#"ulimit -n 1024 && exec "$0""#, SERVER]);
    let message = refusal(&mut limited, &[("SERVERS", "4"), ("WORKERS", "512")]);
    assert!(
        message.contains("limit of 12384, but the hard limit is 1024"),
        "{message}"
    );
}

#[test]
fn every_worker_is_up_by_the_first_reply_and_holds_four_files() {
    let open = |servers, what| {
        let server = Process::server(&[("SERVERS", servers), ("WORKERS", "64")]);
        fs::read_dir(format!("/proc/{}/{what}", server.child.id()))
            .unwrap()
            .count()
    };
    assert!(open("4", "task") > 4 * 64);
    // The limit that the server demands rests on this figure, which is tokio's to change.
    assert_eq!((open("4", "fd") - open("1", "fd")) / (3 * 64), 4);
}
