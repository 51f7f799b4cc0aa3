//! Child processes on free loopback ports, and just enough HTTP to ask them.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    sync::{Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

pub const SERVER: &str = env!("CARGO_BIN_EXE_actix-server");
pub const BACKEND: &str = env!("CARGO_BIN_EXE_actix-backend");
/// What the sleeping routes and the actor wait.
pub const WAIT: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Process {
    pub child: Child,
    pub port: u16,
}

impl Process {
    pub fn start(binary: &str, settings: &[(&str, &str)]) -> Self {
        // One at a time, or two tests could be handed the same free port.
        static STARTING: Mutex<()> = Mutex::new(());
        let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);

        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let child = Command::new(binary)
            .env_clear()
            .env("PORT", port.to_string())
            .env("LOADBEARING_CPUS", "2")
            .envs(settings.iter().copied())
            .spawn()
            .unwrap();
        let mut process = Self { child, port };
        eventually("the port to open", || {
            assert_eq!(process.child.try_wait().unwrap(), None, "{binary} exited");
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        process
    }

    pub fn server(settings: &[(&str, &str)]) -> Self {
        let server = Self::start(SERVER, settings);
        assert_eq!(server.get("/health"), ok("ok"));
        server
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn connect(&self) -> TcpStream {
        let connection = TcpStream::connect(self.address()).unwrap();
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        connection
    }

    /// Sends a request on a new connection and leaves the reply unread.
    pub fn send(&self, path: &str) -> TcpStream {
        let mut connection = self.connect();
        connection.write_all(last_request(path).as_bytes()).unwrap();
        connection
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        read_reply(self.send(path))
    }

    /// How long `count` requests take when each has its own connection and all are sent at once.
    pub fn time_burst(&self, path: &str, count: u32) -> Duration {
        let start = Instant::now();
        let connections: Vec<_> = (0..count).map(|_| self.send(path)).collect();
        for connection in connections {
            assert_eq!(read_reply(connection).0, 200, "{path}");
        }
        start.elapsed()
    }

    pub fn stop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A request after which the server closes the connection.
pub fn last_request(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\r\n")
}

pub fn read_reply(mut connection: TcpStream) -> (u16, String) {
    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    (status, body.to_owned())
}

pub fn ok(body: &str) -> (u16, String) {
    (200, body.to_owned())
}

pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
