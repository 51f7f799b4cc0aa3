//! The customer service and the pricing service. Each answers after a seeded, log-normal delay
//! whose mean is `$MEAN_MS`, until a POST changes it.

use std::{
    cell::{Cell, RefCell},
    env,
    time::Duration,
};

use actix_web::{
    App, HttpResponse, HttpServer, Responder, get,
    http::KeepAlive,
    post,
    rt::time::sleep,
    web::{Data, Json, Path},
};
use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::StdRng};
use rand_distr::{Distribution, LogNormal};
use serde_json::json;

const TIERS: [(&str, u8); 3] = [("gold", 10), ("silver", 5), ("basic", 0)];
/// The standard deviation of a delay, as a share of its mean.
const SPREAD: f64 = 0.25;

struct Delays {
    mean_ms: Cell<u32>,
    factor: LogNormal<f64>,
    rng: RefCell<StdRng>,
}

impl Delays {
    async fn wait(&self) {
        let factor = self.factor.sample(&mut *self.rng.borrow_mut());
        sleep(Duration::from_millis(self.mean_ms.get().into()).mul_f64(factor)).await;
    }
}

#[get("/customers/{id}")]
async fn customer(id: Path<usize>, delays: Data<Delays>) -> impl Responder {
    delays.wait().await;
    let (tier, _) = TIERS[*id % TIERS.len()];
    Json(json!({ "id": *id, "name": format!("Customer {id}"), "tier": tier }))
}

#[get("/discounts/{tier}")]
async fn discount(tier: Path<String>, delays: Data<Delays>) -> Option<impl Responder> {
    delays.wait().await;
    let (_, percent) = TIERS.iter().find(|(name, _)| *name == *tier)?;
    Some(Json(json!({ "percent": percent })))
}

#[post("/mean-ms/{ms}")]
async fn set_mean(ms: Path<u32>, delays: Data<Delays>) -> HttpResponse {
    delays.mean_ms.set(*ms);
    HttpResponse::NoContent().finish()
}

fn number(name: &str) -> Result<u32> {
    let number = env::var(name).ok().and_then(|text| text.parse().ok());
    number.with_context(|| format!("{name} must be a whole number"))
}

#[actix_web::main]
async fn main() -> Result<()> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mean_ms = number("MEAN_MS")?;
    // With the mean in it, so that a request's two calls do not draw the same delay.
    let seed = u64::from(number("LOADBEARING_SEED")?) << 32 | u64::from(mean_ms);
    let factor = LogNormal::from_mean_cv(1.0, SPREAD)?;
    HttpServer::new(move || {
        let delays = Delays {
            mean_ms: Cell::new(mean_ms),
            factor,
            rng: RefCell::new(StdRng::seed_from_u64(seed)),
        };
        App::new()
            .app_data(Data::new(delays))
            .service((customer, discount, set_mean))
    })
    // One, so that there is one sequence of delays and one mean.
    .workers(1)
    .backlog(4096)
    .keep_alive(KeepAlive::Os)
    .client_request_timeout(Duration::ZERO)
    .tcp_nodelay(true)
    .bind((
        env::var("LOADBEARING_HOST").context("LOADBEARING_HOST is not set")?,
        u16::try_from(number("PORT")?)?,
    ))?
    .run()
    .await?;
    Ok(())
}
