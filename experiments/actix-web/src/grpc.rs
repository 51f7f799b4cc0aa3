//! The server's ways to reach the backend: one channel, a pool of them, or a new one.

use std::{
    array, future, io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use actix_web::{
    FromRequest, HttpRequest, Result,
    dev::Payload,
    error::{ErrorBadGateway, ErrorServiceUnavailable},
};
use actix_web_study::proto::{GreetRequest, greeter_client::GreeterClient};
use tonic::transport::{Channel, Endpoint};

const POOL_SIZE: usize = 8;

/// Makes one call and returns the backend's text. A failure becomes a 502.
pub async fn greet(channel: Channel) -> Result<String> {
    let request = GreetRequest {
        name: "loadbearing".into(),
    };
    let reply = GreeterClient::new(channel)
        .greet(request)
        .await
        .map_err(ErrorBadGateway)?;
    Ok(reply.into_inner().text)
}

#[derive(Clone)]
pub struct Backend(Arc<Channels>);

struct Channels {
    endpoint: Endpoint,
    shared: Channel,
    pool: [Channel; POOL_SIZE],
    turn: AtomicUsize,
}

impl Backend {
    /// The channels connect on first use, so the server can start before the backend.
    ///
    /// A thread of their own drives them. On a worker, a handler that blocked on a call would
    /// stop the very connection that it was waiting for.
    pub fn start(endpoint: Endpoint) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let channels = {
            let _on_that_runtime = runtime.enter();
            Channels {
                shared: endpoint.connect_lazy(),
                pool: array::from_fn(|_| endpoint.connect_lazy()),
                turn: AtomicUsize::new(0),
                endpoint,
            }
        };
        thread::Builder::new()
            .name("grpc-channels".into())
            .spawn(move || runtime.block_on(future::pending::<()>()))?;
        Ok(Self(Arc::new(channels)))
    }

    /// A clone of a channel is a handle to the same connection.
    pub fn shared_channel(&self) -> Channel {
        self.0.shared.clone()
    }

    pub fn pooled_channel(&self) -> Channel {
        self.0.pool[self.0.turn.fetch_add(1, Relaxed) % POOL_SIZE].clone()
    }

    pub async fn new_channel(&self) -> Result<Channel> {
        self.0.endpoint.connect().await.map_err(ErrorBadGateway)
    }
}

/// Lets a handler take a `Backend`, and answers 503 for it where the server has none.
impl FromRequest for Backend {
    type Error = actix_web::Error;
    type Future = future::Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let backend = request.app_data::<Option<Self>>().cloned().flatten();
        future::ready(backend.ok_or_else(|| ErrorServiceUnavailable("BACKEND_ADDR is not set")))
    }
}
