//! The conversation on standard input and output.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};

use crate::client::Client;
use crate::engine::Engine;
use crate::spec::{MAX_SECONDS, Spec, within};
use crate::tally::{Report, Totals};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
enum Command {
    Start {},
    Users {
        users: usize,
    },
    Rate {
        rate: f64,
    },
    Lull {
        patience_s: f64,
    },
    Pause {
        drain_s: Option<f64>,
    },
    Totals {},
    Mark {},
    Rewind {},
    Open {
        length_s: Option<f64>,
    },
    Close {
        #[serde(default)]
        drain_s: f64,
    },
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Ready { handshake_failure: Option<String> },
    Started,
    Users,
    Rate,
    Lull { found: bool },
    Paused(Totals),
    Totals(Totals),
    Marked,
    Rewound,
    Opened,
    Closed,
    Result(Box<Report>),
    Error { message: String },
}

enum Stop {
    InputClosed,
    BadInput(String),
    Failed(String),
}

pub async fn run() -> ExitCode {
    let (message, code) = match converse(Input::open()).await {
        Ok(()) | Err(Stop::InputClosed) => return ExitCode::SUCCESS,
        Err(Stop::Failed(message)) => (message, 1),
        Err(Stop::BadInput(message)) => (message, 2),
    };
    say(Event::Error { message });
    ExitCode::from(code)
}

async fn converse(mut input: Input) -> Result<(), Stop> {
    let bad_spec = |cause| Stop::BadInput(format!("bad spec: {cause}"));
    let spec = Spec::parse(&input.line().await?).map_err(bad_spec)?;
    let client = Client::new(&spec).map_err(bad_spec)?;
    let engine = Engine::new(&spec, client).map_err(|error| Stop::Failed(error.to_string()))?;

    let life = Duration::from_secs_f64(spec.max_s);
    tokio::time::timeout(life, obey(&engine, input))
        .await
        .map_err(|_| Stop::Failed(format!("stopped after max_s, {} s", spec.max_s)))?
}

async fn obey(engine: &Engine, mut input: Input) -> Result<(), Stop> {
    let bad_command = |cause: String| Stop::BadInput(format!("bad command: {cause}"));
    let time = |name, seconds| {
        within(name, seconds, 0.0..=MAX_SECONDS).map_err(bad_command)?;
        Ok::<_, Stop>(Duration::from_secs_f64(seconds))
    };
    let handshake_failure = input.unless_closed(engine.preconnect()).await?;
    say(Event::Ready { handshake_failure });
    loop {
        let command = serde_json::from_str(&input.line().await?);
        match command.map_err(|error| bad_command(error.to_string()))? {
            Command::Start {} => {
                input.unless_closed(engine.start()).await?;
                say(Event::Started);
            }
            Command::Users { users } => {
                engine.set_users(users).map_err(bad_command)?;
                say(Event::Users);
            }
            Command::Rate { rate } => {
                engine.set_rate(rate).map_err(bad_command)?;
                say(Event::Rate);
            }
            Command::Lull { patience_s } => {
                let lull = engine.lull(time("patience_s", patience_s)?);
                let found = input.unless_closed(lull).await?;
                say(Event::Lull { found });
            }
            Command::Pause { drain_s } => {
                let pause = engine.pause(time("drain_s", drain_s.unwrap_or(MAX_SECONDS))?);
                say(Event::Paused(input.unless_closed(pause).await?));
            }
            Command::Mark {} => {
                engine.mark().map_err(bad_command)?;
                say(Event::Marked);
            }
            Command::Rewind {} => {
                engine.rewind().map_err(bad_command)?;
                say(Event::Rewound);
            }
            Command::Totals {} => say(Event::Totals(engine.totals())),
            Command::Open { length_s } => {
                time("length_s", length_s.unwrap_or_default())?;
                engine.open(length_s);
                say(Event::Opened);
            }
            Command::Close { drain_s } => {
                let limit = time("drain_s", drain_s)?;
                let window = engine.close();
                say(Event::Closed);
                let report = engine.drain(window, limit).await;
                say(Event::Result(Box::new(report)));
                return Ok(());
            }
        }
    }
}

fn say(event: Event) {
    let line = serde_json::to_string(&event).expect("events are plain data");
    // A reader that has gone has closed our input too, and that ends the process.
    let _ = writeln!(std::io::stdout(), "{line}");
}

struct Input {
    lines: mpsc::UnboundedReceiver<std::io::Result<String>>,
    closed: oneshot::Receiver<()>,
}

impl Input {
    /// Reads on a thread because standard input may be a file or a terminal, not only a pipe.
    fn open() -> Self {
        let (sender, lines) = mpsc::unbounded_channel();
        let (closing, closed) = oneshot::channel();
        std::thread::spawn(move || {
            for line in std::io::stdin().lines() {
                let unreadable = line.is_err();
                if sender.send(line).is_err() || unreadable {
                    break;
                }
            }
            let _ = closing.send(());
        });
        Self { lines, closed }
    }

    async fn line(&mut self) -> Result<String, Stop> {
        let line = self.lines.recv().await.ok_or(Stop::InputClosed)?;
        line.map_err(|error| Stop::BadInput(format!("cannot read the input: {error}")))
    }

    /// Keeps a long wait from outliving the process that asked for it.
    async fn unless_closed<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Stop> {
        tokio::select! {
            biased;
            done = work => Ok(done),
            _ = &mut self.closed => Err(Stop::InputClosed),
        }
    }
}
