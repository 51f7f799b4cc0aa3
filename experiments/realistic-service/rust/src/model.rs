use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Customer {
    id: i64,
    name: String,
    pub tier: String,
}

#[derive(Deserialize)]
pub struct Discount {
    percent: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Product {
    pub id: i32,
    pub name: String,
    pub price_cents: i32,
    pub description: String,
}

#[derive(Deserialize)]
pub struct NewOrder {
    pub reference: String,
    pub items: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub product_id: i32,
    pub quantity: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub product_id: i32,
    pub name: String,
    pub summary: String,
    pub quantity: i32,
    pub price_cents: i32,
}

pub struct StoredOrder {
    pub id: i64,
    pub reference: String,
    pub customer_id: i64,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    id: i64,
    reference: String,
    customer: Customer,
    lines: Vec<Line>,
    discount_percent: i64,
    total_cents: i64,
}

impl Order {
    pub fn new(stored: StoredOrder, customer: Customer, discount: Discount) -> Self {
        let cost = |line: &Line| i64::from(line.quantity) * i64::from(line.price_cents);
        let cents: i64 = stored.lines.iter().map(cost).sum();
        Self {
            id: stored.id,
            reference: stored.reference,
            customer,
            lines: stored.lines,
            discount_percent: discount.percent,
            total_cents: cents * (100 - discount.percent) / 100,
        }
    }
}
