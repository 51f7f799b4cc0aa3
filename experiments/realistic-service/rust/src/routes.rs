use std::fs;

use actix_web::{
    HttpResponse, Responder, get, post,
    web::{Data, Json, Path, ServiceConfig},
};

use crate::{
    auth::Caller,
    downstream::Downstream,
    error::Error,
    model::{NewOrder, Order, Product},
    store::Store,
};

pub fn configure(app: &mut ServiceConfig) {
    app.service((find_order, place_order, find_product, memory));
}

#[get("/orders/{id}")]
async fn find_order(
    _: Caller,
    id: Path<i64>,
    store: Data<Store>,
    downstream: Data<Downstream>,
) -> Result<Option<Json<Order>>, Error> {
    let Some(stored) = store.find_order(*id).await? else {
        return Ok(None);
    };
    let customer = downstream.customer(stored.customer_id).await?;
    let discount = downstream.discount(&customer).await?;
    Ok(Some(Json(Order::new(stored, customer, discount))))
}

#[post("/orders")]
async fn place_order(
    caller: Caller,
    order: Json<NewOrder>,
    store: Data<Store>,
    downstream: Data<Downstream>,
) -> Result<HttpResponse, Error> {
    if order.items.iter().any(|item| item.quantity <= 0) || order.items.is_empty() {
        return Err(Error::Malformed);
    }
    let customer = downstream.customer(caller.customer_id).await?;
    let discount = downstream.discount(&customer).await?;
    let stored = store.place_order(&order, caller.customer_id).await?;
    Ok(HttpResponse::Created().json(Order::new(stored, customer, discount)))
}

#[get("/products/{id}")]
async fn find_product(
    _: Caller,
    id: Path<i32>,
    store: Data<Store>,
) -> Result<Option<Json<Product>>, Error> {
    Ok(store.find_product(*id).await?.map(Json))
}

/// Without a collected heap, what is resident is what is in use.
#[get("/memory")]
async fn memory() -> Option<impl Responder> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmRSS:")?;
    let kb: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(Json(serde_json::json!({ "liveMb": kb / 1024.0 })))
}
