//! What the server, the backend and their tests share.

pub mod delays;
pub mod env;

pub mod proto {
    tonic::include_proto!("greeter");
}
