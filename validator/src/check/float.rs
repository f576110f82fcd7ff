//! Floating-point formats: rounding to `half` and `float`, and hexadecimal constants.

use crate::hir::Scalar;

/// `2^exponent`, for the exponent of a normal `f64`.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The exponent of a `half` near `value`. Subnormals share the least.
fn half_exponent(value: f64) -> i32 {
    (((value.to_bits() >> 52) & 0x7ff) as i32 - 1023).max(-14)
}

/// The nearest value of a floating-point type, ties to even. The `half` crate rounds a `double` twice.
pub(super) fn round(value: f64, to: Scalar) -> f64 {
    match to {
        Scalar::Float => f64::from(value as f32),
        Scalar::Half if value.abs() >= 65520.0 => f64::INFINITY.copysign(value),
        Scalar::Half if !value.is_nan() => {
            let unit = power_of_two(half_exponent(value) - 10);
            (value / unit).round_ties_even() * unit
        }
        _ => value,
    }
}

/// The encoding of a value that its type holds exactly.
pub(super) fn to_bits(value: f64, of: Scalar) -> u64 {
    match of {
        Scalar::Double => value.to_bits(),
        Scalar::Float => (value as f32).to_bits().into(),
        _ => half::f16::from_f64(value).to_bits().into(),
    }
}

/// The value of what follows `0x` in a hexadecimal floating constant, without its suffix.
pub(super) fn parse_hex(text: &str, to: Scalar) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let magnitude = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let is_decimal = !magnitude.is_empty() && magnitude.bytes().all(|b| b.is_ascii_digit());
    if !is_decimal || whole.len() + fraction.len() == 0 {
        return None;
    }
    let magnitude = i64::from(magnitude.parse().unwrap_or(u32::MAX));
    let sign = if exponent.starts_with('-') { -1 } else { 1 };
    let mut exponent = sign * magnitude - 4 * fraction.len() as i64;

    // Digits that do not fit leave a sticky bit, which is all that rounding needs of them.
    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if significand >> 60 == 0 {
            significand = significand << 4 | digit;
        } else {
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }

    // Round once, in integers, to the bits that the type has at this magnitude.
    let (precision, least) = match to {
        Scalar::Half => (11, -24),
        Scalar::Float => (24, -149),
        _ => (53, -1074),
    };
    let bits = i64::from(64 - significand.leading_zeros());
    let excess = (bits - precision).max(least - exponent).clamp(0, 65);
    let wide = u128::from(significand);
    let (kept, twice_rest) = (wide >> excess, (wide & ((1 << excess) - 1)) * 2);
    let rounds_up = twice_rest + (kept & 1) > 1 << excess;
    let exponent = (exponent + excess).clamp(-2000, 2000) as i32;
    let value = (kept + u128::from(rounds_up)) as f64
        * power_of_two(exponent / 2)
        * power_of_two(exponent - exponent / 2);
    Some(round(value, to))
}
