//! Reads settings from the environment, with errors that name the variable.

use std::{
    env,
    num::{NonZeroU16, NonZeroU32},
    str::FromStr,
};

use anyhow::{Context, Result};

/// Parses the variable if it is set. `expected` tells the user what a valid value is.
pub fn optional<T: FromStr>(name: &str, expected: &str) -> Result<Option<T>> {
    let Some(value) = env::var_os(name) else {
        return Ok(None);
    };
    let parsed = value.to_str().and_then(|text| text.parse().ok());
    parsed
        .map(Some)
        .with_context(|| format!("{name} is {value:?}. Set it to {expected}."))
}

pub fn count(name: &str) -> Result<Option<usize>> {
    let count = optional::<NonZeroU32>(name, "a whole number above 0")?;
    Ok(count.map(|count| count.get() as usize))
}

pub fn port() -> Result<u16> {
    let expected = "a port from 1 to 65535";
    optional::<NonZeroU16>("PORT", expected)?
        .map(u16::from)
        .with_context(|| format!("PORT is not set. Set it to {expected}."))
}
