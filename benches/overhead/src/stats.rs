//! Turns noisy samples into ratios.
//!
//! A machine's speed drifts, and other work interrupts. Launches of one round
//! are milliseconds apart, so dividing within a round cancels the drift, and
//! the median over rounds drops the interruptions. A ratio of best times does
//! worse: one lucky launch decides it.

use std::fmt;

/// Half the width of a 90% interval, in standard deviations.
const Z_90: f64 = 1.645;

/// With fewer, even the whole range of the samples is no 90% interval.
const FEWEST_ROUNDS: usize = 5;

/// NaN if there are no samples.
pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted.len() {
        0 => f64::NAN,
        len => sorted[(len - 1) / 2].midpoint(sorted[len / 2]),
    }
}

/// `None` if there are no values.
pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logs: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logs / values.len() as f64).exp())
}

/// The median of one time over another, with a 90% confidence interval.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    rounds: usize,
}

impl Ratio {
    /// Compares two series round by round. `None` if they do not pair up.
    pub fn of(times: &[f64], reference: &[f64]) -> Option<Self> {
        if times.is_empty() || times.len() != reference.len() {
            return None;
        }
        let mut ratios: Vec<f64> = times.iter().zip(reference).map(|(a, b)| a / b).collect();
        ratios.sort_by(f64::total_cmp);
        // Whatever the noise is like, the number of ratios below the true
        // median is binomial, with a deviation of half the root of their count.
        let count = ratios.len() as f64;
        let outside = ((count - 1.0 - Z_90 * count.sqrt()) / 2.0).max(0.0) as usize;
        Some(Self {
            value: median(&ratios),
            low: ratios[outside],
            high: ratios[ratios.len() - 1 - outside],
            rounds: ratios.len(),
        })
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rounds < FEWEST_ROUNDS {
            return write!(f, "{:.2}", self.value);
        }
        let spread = (self.high - self.value).max(self.value - self.low);
        write!(f, "{:.2} ±{spread:.2}", self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drift_and_interruptions_leave_a_ratio_alone() {
        let series = |time: f64, interrupted: usize| -> Vec<f64> {
            let delay = |round: usize| if round % 5 == interrupted { 900.0 } else { 0.0 };
            let slowdown = |round: usize| 1.0 + round as f64 / 10.0;
            (0..40).map(|r| time * slowdown(r) + delay(r)).collect()
        };
        let ratio = Ratio::of(&series(150.0, 0), &series(100.0, 1)).unwrap();
        assert_eq!(ratio.to_string(), "1.50 ±0.00");
    }

    #[test]
    fn the_interval_of_twenty_rounds_is_the_sixth_to_the_fifteenth() {
        let times: Vec<f64> = (1..=20).rev().map(f64::from).collect();
        let ratio = Ratio::of(&times, &[1.0; 20]).unwrap();
        assert_eq!((ratio.low, ratio.value, ratio.high), (6.0, 10.5, 15.0));
    }

    #[test]
    fn series_that_do_not_pair_up_have_no_ratio() {
        assert!(Ratio::of(&[], &[]).is_none());
        assert!(Ratio::of(&[1.0], &[1.0, 2.0]).is_none());
    }

    #[test]
    fn a_doubling_and_a_halving_cancel() {
        assert_eq!(geometric_mean(&[2.0, 0.5]), Some(1.0));
        assert_eq!(geometric_mean(&[]), None);
    }
}
