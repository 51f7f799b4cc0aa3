use actix_web::get;

/// No work at all: what remains is the cost of the framework.
#[get("/health")]
pub async fn health() -> &'static str {
    "ok"
}
