//! One file per route, served at its name.

mod count;
mod f_sleep;
mod fgrpc_wait;
mod fsend_wait;
mod grpc_per;
mod grpc_pool;
mod grpc_wait;
mod health;
mod metrics;
mod send_nowait;
mod send_wait;
mod sleep;
mod sleep_pool;
mod sleep_timer;

use actix_web::web::ServiceConfig;

pub fn register(config: &mut ServiceConfig) {
    // Routes are tried in order, so those whose CPU cost is compared come first.
    config
        .service(health::health)
        .service(count::count)
        .service(send_nowait::send_nowait)
        .service(sleep::sleep)
        .service(f_sleep::f_sleep)
        .service(sleep_timer::sleep_timer)
        .service(sleep_pool::sleep_pool)
        .service(send_wait::send_wait)
        .service(fsend_wait::fsend_wait)
        .service(grpc_wait::grpc_wait)
        .service(fgrpc_wait::fgrpc_wait)
        .service(grpc_per::grpc_per)
        .service(grpc_pool::grpc_pool)
        .service(metrics::metrics);
}
