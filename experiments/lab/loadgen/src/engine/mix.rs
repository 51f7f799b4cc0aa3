//! Which request of a mix goes next: a smooth weighted round robin, so that even a short window
//! holds each in its share, and equal weights take plain turns.

pub struct Mix {
    weights: Vec<f64>,
    credits: Vec<f64>,
    total: f64,
}

impl Mix {
    pub fn new(weights: Vec<f64>) -> Self {
        Self {
            credits: vec![0.0; weights.len()],
            total: weights.iter().sum(),
            weights,
        }
    }

    /// `None` where the requests are no mix.
    pub fn pick(&mut self) -> Option<usize> {
        for (credit, weight) in self.credits.iter_mut().zip(&self.weights) {
            *credit += weight;
        }
        let credits = self.credits.iter_mut().enumerate();
        let (index, credit) = credits.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        *credit -= self.total;
        Some(index)
    }
}
