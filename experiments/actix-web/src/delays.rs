//! How long the backend takes over each call.

use std::time::Duration;

use rand::{SeedableRng, rngs::StdRng};
use rand_distr::{Distribution, LogNormal};

const MEDIAN_MS: f64 = 7.0;
const SIGMA: f64 = 0.5;
const CAP_MS: f64 = 300.0;

/// A seeded sequence of log-normal delays.
pub struct Delays {
    rng: StdRng,
    distribution_ms: LogNormal<f64>,
}

impl Delays {
    pub fn new(seed: u64) -> Self {
        Self::with_median(seed, MEDIAN_MS)
    }

    fn with_median(seed: u64, median_ms: f64) -> Self {
        Self {
            rng: StdRng::seed_from_u64(seed),
            distribution_ms: LogNormal::new(median_ms.ln(), SIGMA).expect("sigma is finite"),
        }
    }

    pub fn draw(&mut self) -> Duration {
        let delay_ms = self.distribution_ms.sample(&mut self.rng).min(CAP_MS);
        Duration::from_secs_f64(delay_ms / 1000.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample_ms(mut delays: Delays) -> Vec<f64> {
        (0..50_000)
            .map(|_| delays.draw().as_secs_f64() * 1000.0)
            .collect()
    }

    #[test]
    fn the_seed_fixes_the_sequence() {
        assert_eq!(sample_ms(Delays::new(1)), sample_ms(Delays::new(1)));
        assert_ne!(sample_ms(Delays::new(1)), sample_ms(Delays::new(2)));
    }

    #[test]
    fn the_median_is_7_ms_and_sigma_is_a_half() {
        let mut sample = sample_ms(Delays::new(1));
        sample.sort_by(f64::total_cmp);
        let quantile = |q: f64| sample[(q * sample.len() as f64) as usize];

        let median = quantile(0.5);
        let sigma = (quantile(0.8413) / median).ln();
        assert!((median - 7.0).abs() < 0.1, "median {median}");
        assert!((sigma - 0.5).abs() < 0.02, "sigma {sigma}");
    }

    #[test]
    fn no_delay_exceeds_300_ms() {
        // At the real median the cap is 7.5 sigma away, and no sample would reach it.
        let sample = sample_ms(Delays::with_median(1, 250.0));
        assert_eq!(sample.into_iter().fold(0.0, f64::max), 300.0);
    }
}
