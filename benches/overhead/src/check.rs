//! Checks results: against a reference computed on the host, and against the
//! unprotected kernel's.

use std::rc::Rc;

/// Fills outputs before a checked launch. No kernel here computes it as a
/// float (-4e8), and only by chance as an integer.
pub const POISON: u8 = 0xcd;

/// The most elements of one buffer that are compared with the host's reference.
const SAMPLES: usize = 4096;

/// A type that buffers hold.
pub trait Element: Copy + 'static {
    fn encode(self, bytes: &mut [u8]);
    fn decode(bytes: &[u8]) -> Self;
    fn value(self) -> f64;
    /// How far a right result may lie from `reference`.
    fn tolerance(reference: f64) -> f64;
}

macro_rules! element {
    ($type:ty, $tolerance:expr) => {
        impl Element for $type {
            fn encode(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }
            fn decode(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("one element's bytes"))
            }
            fn value(self) -> f64 {
                self.into()
            }
            fn tolerance(reference: f64) -> f64 {
                $tolerance(reference)
            }
        }
    };
}

element!(u8, |_| 0.0);
element!(i32, |_| 0.0);
element!(u32, |_| 0.0);
// Drivers may fuse and reorder arithmetic, and their `sin` and `rsqrt` differ.
element!(f32, |reference: f64| 5e-5 * (1.0 + reference.abs()));

/// One channel of a pixel, which a driver may round either way.
#[derive(Clone, Copy)]
pub struct Channel(pub u8);

impl Element for Channel {
    fn encode(self, bytes: &mut [u8]) {
        bytes[0] = self.0;
    }
    fn decode(bytes: &[u8]) -> Self {
        Self(bytes[0])
    }
    fn value(self) -> f64 {
        self.0.into()
    }
    fn tolerance(_: f64) -> f64 {
        1.0
    }
}

/// What a buffer should hold after a launch.
#[derive(Clone)]
pub struct Expected {
    width: usize,
    decode: fn(&[u8]) -> f64,
    tolerance: fn(f64) -> f64,
    at: Rc<dyn Fn(usize) -> f64>,
}

impl Expected {
    pub fn new<T: Element>(at: impl Fn(usize) -> T + 'static) -> Self {
        Self {
            width: size_of::<T>(),
            decode: |bytes| T::decode(bytes).value(),
            tolerance: T::tolerance,
            at: Rc::new(move |index| at(index).value()),
        }
    }

    /// Compares with the host's reference: everywhere in a small buffer, and
    /// otherwise at both ends and at random places between them.
    pub fn check_reference(&self, actual: &[u8]) -> Result<(), String> {
        let len = actual.len() / self.width;
        let check = |index| self.compare(index, actual, (self.at)(index), "the host computes");
        if len <= SAMPLES {
            return (0..len).try_for_each(check);
        }
        let end = SAMPLES / 8;
        let mut random = fastrand::Rng::with_seed(1);
        (0..end)
            .chain(len - end..len)
            .chain((2 * end..SAMPLES).map(|_| random.usize(..len)))
            .try_for_each(check)
    }

    /// Compares every element with the unprotected kernel's.
    pub fn check_same(&self, actual: &[u8], unprotected: &[u8]) -> Result<(), String> {
        if actual == unprotected {
            return Ok(());
        }
        (0..actual.len() / self.width).try_for_each(|index| {
            let wanted = self.element(unprotected, index);
            self.compare(index, actual, wanted, "the unprotected kernel gives")
        })
    }

    fn element(&self, bytes: &[u8], index: usize) -> f64 {
        (self.decode)(&bytes[index * self.width..][..self.width])
    }

    fn compare(&self, index: usize, actual: &[u8], wanted: f64, by: &str) -> Result<(), String> {
        let found = self.element(actual, index);
        if (found - wanted).abs() <= (self.tolerance)(wanted) {
            Ok(())
        } else {
            Err(format!("element {index} is {found}, but {by} {wanted}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
        values.into_iter().flat_map(f32::to_le_bytes).collect()
    }

    #[test]
    fn rounding_passes_but_poison_nan_and_a_dropped_term_do_not() {
        let expected = Expected::new(|_| 100.0f32);
        assert!(expected.check_reference(&floats([100.001])).is_ok());
        assert!(expected.check_reference(&floats([99.9])).is_err());
        assert!(expected.check_reference(&floats([f32::NAN])).is_err());
        assert!(expected.check_reference(&[POISON; 4]).is_err());
    }

    #[test]
    fn the_last_element_of_a_large_buffer_is_checked() {
        let expected = Expected::new(|_| 7u8);
        let mut actual = vec![7; 1 << 20];
        assert!(expected.check_reference(&actual).is_ok());
        actual[(1 << 20) - 1] = 8;
        assert!(expected.check_reference(&actual).is_err());
    }

    #[test]
    fn one_difference_from_the_unprotected_result_is_named() {
        let expected = Expected::new(|_| 0u8);
        assert_eq!(
            expected.check_same(&[1, 2, 4], &[1, 2, 3]).unwrap_err(),
            "element 2 is 4, but the unprotected kernel gives 3"
        );
    }
}
