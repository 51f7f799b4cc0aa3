//! When each request of an open loop is due.

use crate::clock::{MILLISECOND, Nanos, SECOND};
use crate::random::uniform;
use crate::spec::{Arrivals, Load};

/// Yields due times in nanoseconds of running time. A closed loop has none.
#[derive(Clone)]
pub struct Schedule {
    load: Load,
    issued: u64,
    poisson_ns: f64,
}

impl Schedule {
    pub fn new(load: Load) -> Self {
        Self {
            load,
            issued: 0,
            poisson_ns: 0.0,
        }
    }
}

impl Iterator for Schedule {
    type Item = Nanos;

    fn next(&mut self) -> Option<Nanos> {
        let index = self.issued;
        self.issued += 1;
        let due = match self.load {
            Load::Users { .. } => return None,
            // From the index rather than the previous time, so that rounding does not add up.
            Load::Rate {
                rate,
                arrivals: Arrivals::Even,
                together,
                ..
            } => (index - index % together) as f64 * SECOND as f64 / rate,
            Load::Rate {
                rate,
                arrivals: Arrivals::Poisson,
                seed,
                together,
            } => {
                if index.is_multiple_of(together) {
                    self.poisson_ns -=
                        uniform(seed, index).ln() * (together * SECOND) as f64 / rate;
                }
                self.poisson_ns
            }
            Load::Burst { size, count, .. } if index >= size * count => return None,
            Load::Burst { size, every_ms, .. } => {
                (index / size) as f64 * every_ms * MILLISECOND as f64
            }
        };
        Some(due as Nanos)
    }
}
