use actix_web::{HttpResponse, ResponseError, http::StatusCode};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no valid token")]
    Unauthorized,
    #[error("an order needs an item, and each a quantity above 0")]
    Malformed,
    #[error(transparent)]
    Pool(#[from] deadpool_postgres::PoolError),
    #[error(transparent)]
    Query(#[from] tokio_postgres::Error),
    #[error(transparent)]
    Call(#[from] reqwest::Error),
}

/// The SQLSTATE class of a broken constraint.
const INTEGRITY: &str = "23";

impl ResponseError for Error {
    fn error_response(&self) -> HttpResponse {
        HttpResponse::new(match self {
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Query(error)
                if error
                    .code()
                    .is_some_and(|state| state.code().starts_with(INTEGRITY)) =>
            {
                StatusCode::CONFLICT
            }
            _ => StatusCode::SERVICE_UNAVAILABLE,
        })
    }
}
