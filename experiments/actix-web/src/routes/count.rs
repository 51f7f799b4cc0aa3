use std::sync::atomic::{AtomicU64, Ordering};

use actix_web::get;

static COUNT: AtomicU64 = AtomicU64::new(0);

/// Increments one counter that all workers share.
#[get("/count")]
pub async fn count() -> String {
    let total = COUNT.fetch_add(1, Ordering::Relaxed) + 1;
    format!("count={total}")
}
