//! A load generator for HTTP/1.1, cleartext HTTP/2 and unary gRPC that checks every reply.
//! The README describes the JSON lines that drive it.

mod client;
mod clock;
pub mod control;
mod engine;
mod latency;
pub mod schedule;
pub mod spec;
mod tally;
