//! Drives the real binary against the specimen server. Nothing here asserts speed:
//! waits are for events, and time limits are wide enough for a busy machine.

mod connections;
mod faults;
mod input;
mod models;
mod support;
mod workloads;
