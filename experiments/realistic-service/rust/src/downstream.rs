use reqwest::{Client, Result};
use serde::de::DeserializeOwned;

use crate::{
    TIMEOUT,
    model::{Customer, Discount},
};

pub struct Downstream {
    client: Client,
    customers: String,
    pricing: String,
}

impl Downstream {
    pub fn new(customers: &str, pricing: &str) -> Self {
        let client = Client::builder()
            .connect_timeout(TIMEOUT)
            .read_timeout(TIMEOUT);
        Self {
            client: client.build().expect("it needs no TLS and no proxy"),
            customers: format!("http://{customers}/customers"),
            pricing: format!("http://{pricing}/discounts"),
        }
    }

    pub async fn customer(&self, id: i64) -> Result<Customer> {
        self.get(format!("{}/{id}", self.customers)).await
    }

    pub async fn discount(&self, customer: &Customer) -> Result<Discount> {
        self.get(format!("{}/{}", self.pricing, customer.tier))
            .await
    }

    async fn get<T: DeserializeOwned>(&self, url: String) -> Result<T> {
        let reply = self.client.get(url).send().await?;
        reply.error_for_status()?.json().await
    }
}
