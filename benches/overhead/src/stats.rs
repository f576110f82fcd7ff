//! Turns noisy samples into ratios.
//!
//! Other work on a machine only ever adds time, so a series is summed up by
//! its fast end. Unlike the minimum, that has a spread that can be estimated.

use std::fmt;

const RESAMPLES: usize = 200;

/// The mean of the fastest fifth of the samples.
pub fn typical(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let fastest = &sorted[..sorted.len().div_ceil(5)];
    fastest.iter().sum::<f64>() / fastest.len() as f64
}

/// `None` if there are no values.
pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logs: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logs / values.len() as f64).exp())
}

/// One typical time over another, with a 90% interval.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// Compares two series that were sampled in the same rounds. The interval
    /// comes from resampling whole rounds. `None` if the series do not pair up.
    pub fn of(times: &[f64], reference: &[f64]) -> Option<Self> {
        if times.is_empty() || times.len() != reference.len() {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(1);
        let mut ratios: Vec<f64> = (0..RESAMPLES)
            .map(|_| {
                let (times, reference): (Vec<f64>, Vec<f64>) = (0..times.len())
                    .map(|_| random.usize(..times.len()))
                    .map(|round| (times[round], reference[round]))
                    .unzip();
                typical(&times) / typical(&reference)
            })
            .collect();
        ratios.sort_by(f64::total_cmp);
        Some(Self {
            value: typical(times) / typical(reference),
            low: ratios[RESAMPLES / 20],
            high: ratios[RESAMPLES - 1 - RESAMPLES / 20],
        })
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spread = (self.high - self.value).max(self.value - self.low);
        write!(f, "{:.2} ±{spread:.2}", self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interruptions_in_half_the_rounds_leave_a_ratio_alone() {
        let series = |time: f64, phase: usize| -> Vec<f64> {
            let delay = |round: usize| ((round + phase) % 2 * round * 50) as f64;
            (0..60).map(|round| time + delay(round)).collect()
        };
        let ratio = Ratio::of(&series(150.0, 0), &series(100.0, 1)).unwrap();
        assert_eq!(ratio.to_string(), "1.50 ±0.00");
    }

    #[test]
    fn scattered_samples_widen_the_interval() {
        let scattered: Vec<f64> = (0..20).map(|round| 100.0 + 20.0 * round as f64).collect();
        let ratio = Ratio::of(&scattered, &[100.0; 20]).unwrap();
        assert_eq!(ratio.value, 1.3);
        assert!(ratio.low < 1.2 && ratio.high > 1.5, "{ratio:?}");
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
