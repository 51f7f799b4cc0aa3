//! Starts the real binaries and checks how they behave.
//!
//! Times are floors that waiting imposes, or the total that only serial work could reach.
//! None is a speed target.

mod actors;
mod grpc;
mod startup;
mod support;
mod workers;
