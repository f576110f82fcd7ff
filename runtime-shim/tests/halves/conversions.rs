//! Conversions from and to `half`, in every mode of rounding.

use crate::reference::Want::{self, Bits, Nearest, Unspecified};
use crate::reference::{MODES, Mode, round, value};
use crate::trial::{Input, Trial};

/// Each with its least and greatest value.
const INTEGERS: [(&str, i128, i128); 8] = [
    ("char", -0x80, 0x7f),
    ("uchar", 0, 0xff),
    ("short", -0x8000, 0x7fff),
    ("ushort", 0, 0xffff),
    ("int", i32::MIN as i128, i32::MAX as i128),
    ("uint", 0, u32::MAX as i128),
    ("long", i64::MIN as i128, i64::MAX as i128),
    ("ulong", 0, u64::MAX as i128),
];

pub fn every_half_to_each_type() -> Trial {
    let mut trial = Trial::new((0..1 << 16).map(|bits| [bits, 0, 0]));
    let given = |input: Input| value(input[0] as u16);
    for (suffix, mode) in MODES {
        let whole = match mode {
            Mode::Nearest if !suffix.is_empty() => f64::round_ties_even,
            Mode::Nearest | Mode::Zero => f64::trunc,
            Mode::Up => f64::ceil,
            Mode::Down => f64::floor,
        };
        for (name, least, most) in INTEGERS {
            trial.integer(&format!("convert_{name}@_sat{suffix}(x)"), move |it| {
                Bits((whole(given(it)) as i128).clamp(least, most) as i64)
            });
            trial.integer(&format!("convert_{name}@{suffix}(x)"), move |it| {
                let result = whole(given(it)) as i128;
                match !given(it).is_nan() && (least..=most).contains(&result) {
                    true => Bits(result as i64),
                    false => Unspecified,
                }
            });
        }
        trial.half(&format!("convert_half@{suffix}(x)"), move |it| {
            Nearest(given(it))
        });
        // A NaN's payload is free.
        for wide in ["float", "double"] {
            let wide = format!("convert_double@(convert_{wide}@{suffix}(x))");
            trial.integer(&format!("isnan({wide})"), move |it| {
                Want::Truth(given(it).is_nan())
            });
            trial.integer(&format!("as_long@({wide})"), move |it| match given(it) {
                x if x.is_nan() => Unspecified,
                x => Bits(x.to_bits() as i64),
            });
        }
    }
    trial
}

fn add_modes(trial: &mut Trial, operand: &str, given: impl Fn(i64) -> f64 + Copy + 'static) {
    for (suffix, mode) in MODES {
        let text = format!("convert_half@{suffix}({operand})");
        trial.half(&text, move |[bits, ..]| match given(bits) {
            x if x.is_nan() => Nearest(x),
            x => Bits(round(x, mode).into()),
        });
    }
}

pub fn integers_to_half() -> Trial {
    let powers = (16..64).flat_map(|bit| [-1, 0, 1].map(|it: i64| it.wrapping_add(1 << bit)));
    let sizes = (0..66_000).chain(powers);
    let mut trial = Trial::new(sizes.flat_map(|it| [[it, 0, 0], [it.wrapping_neg(), 0, 0]]));
    for (name, least, most) in INTEGERS {
        let wrap =
            move |bits| ((i128::from(bits) - least).rem_euclid(most - least + 1) + least) as f64;
        add_modes(&mut trial, &format!("convert_{name}@(a)"), wrap);
    }
    trial
}

/// Each finite half, and the tie above it, with both signs; then the ends of wider types.
fn boundaries() -> impl Iterator<Item = f64> {
    let near = (0..0x7c00).flat_map(|bits| {
        let (this, next) = (value(bits), value(bits + 1).min(65536.0));
        [this, this.midpoint(next)]
    });
    let (least, most) = (f32::MIN_POSITIVE.into(), f32::MAX.into());
    let far = [
        1e-300,
        1e-45,
        least,
        65536.0,
        1e6,
        most,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    near.chain(far).flat_map(|it| [it, -it])
}

pub fn floats_to_half() -> Trial {
    let floats = boundaries().map(|it| it as f32);
    let floats = floats.flat_map(|it| [it.next_down(), it, it.next_up()]);
    let bits = floats.map(f32::to_bits).chain([0x7f80_0001, u32::MAX]);
    let mut trial = Trial::new(bits.map(|it| [it.into(), 0, 0]));
    add_modes(&mut trial, "as_float@(convert_uint@(a))", |bits| {
        f32::from_bits(bits as u32).into()
    });
    trial
}

/// Through a `float`, the neighbours of a tie would become the tie.
pub fn doubles_to_half() -> Trial {
    let doubles = boundaries().flat_map(|it| [it.next_down(), it, it.next_up()]);
    let mut trial = Trial::new(doubles.map(|it| [it.to_bits() as i64, 0, 0]));
    add_modes(&mut trial, "as_double@(a)", |bits| {
        f64::from_bits(bits as u64)
    });
    trial
}
