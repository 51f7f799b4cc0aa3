use std::future::{Ready, ready};

use actix_web::{FromRequest, HttpRequest, dev::Payload, http::header::AUTHORIZATION, web::Data};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, decode};
use serde::Deserialize;

use crate::error::Error;

pub struct Verifier {
    key: DecodingKey,
    validation: Validation,
}

impl Verifier {
    pub fn new(pem: &[u8]) -> jsonwebtoken::errors::Result<Self> {
        Ok(Self {
            key: DecodingKey::from_rsa_pem(pem)?,
            validation: Validation::new(Algorithm::RS256),
        })
    }
}

#[derive(Clone, Deserialize)]
struct Claims {
    sub: String,
}

/// A handler that takes one is called only with a valid token.
pub struct Caller {
    pub customer_id: i64,
}

fn caller_of(request: &HttpRequest) -> Option<Caller> {
    let Verifier { key, validation } = request.app_data::<Data<Verifier>>()?.get_ref();
    let header = request.headers().get(AUTHORIZATION)?.to_str().ok()?;
    let token = decode::<Claims>(header.strip_prefix("Bearer ")?, key, validation).ok()?;
    let customer_id = token.claims.sub.parse().ok()?;
    Some(Caller { customer_id })
}

impl FromRequest for Caller {
    type Error = Error;
    type Future = Ready<Result<Self, Error>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(caller_of(request).ok_or(Error::Unauthorized))
    }
}
