//! The server's settings, all from the environment.

use std::{str::FromStr, thread};

use actix_web_study::env;
use anyhow::{Result, ensure};
use tonic::{codegen::http::uri::Authority, transport::Endpoint};

use crate::actors::Waiting;

/// actix-server panics above this.
const MAX_WORKERS: usize = 512;

pub struct Settings {
    pub port: u16,
    pub cpus: usize,
    pub servers: usize,
    pub workers_per_server: usize,
    pub actor: Waiting,
    pub backlog_limit: usize,
    pub backend: Option<Endpoint>,
}

impl Settings {
    pub fn from_env() -> Result<Self> {
        let cpus = env::count("LOADBEARING_CPUS")?
            .unwrap_or_else(|| thread::available_parallelism().map_or(2, usize::from));
        let workers_per_server = env::count("WORKERS")?.unwrap_or(cpus.min(MAX_WORKERS));
        ensure!(
            workers_per_server <= MAX_WORKERS,
            "WORKERS is {workers_per_server}, but actix-web allows {MAX_WORKERS} per server. \
             Raise SERVERS instead."
        );
        let backend = env::optional("BACKEND_ADDR", "host:port, such as 127.0.0.1:50051")?;

        Ok(Self {
            port: env::port()?,
            cpus,
            servers: env::count("SERVERS")?.unwrap_or(1),
            workers_per_server,
            actor: env::optional("ACTOR", "\"blocking\" or \"async\"")?
                .unwrap_or(Waiting::Blocking),
            backlog_limit: env::count("BACKLOG_LIMIT")?.unwrap_or(1_000_000),
            backend: backend.map(|HostAndPort(endpoint)| endpoint),
        })
    }

    pub fn total_workers(&self) -> usize {
        self.servers * self.workers_per_server
    }
}

struct HostAndPort(Endpoint);

impl FromStr for HostAndPort {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let address: Authority = text.parse()?;
        ensure!(!address.host().is_empty() && address.port().is_some());
        let endpoint = Endpoint::from_shared(format!("http://{address}"))?;
        Ok(Self(endpoint.tcp_nodelay(true)))
    }
}

impl FromStr for Waiting {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "blocking" => Ok(Self::Blocking),
            "async" => Ok(Self::Async),
            _ => Err(()),
        }
    }
}
