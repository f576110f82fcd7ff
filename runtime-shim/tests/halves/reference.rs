//! Halves as the `half` crate decodes them, and what counts as a right result.

use half::f16;

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;

/// Zeros, the ends of the subnormals and of the normals, infinities, NaNs, and some small numbers.
pub fn edges() -> Vec<u16> {
    let sizes = [
        0, 1, 2, 3, 0x3ff, 0x400, 0x401, 0x1000, 0x3800, 0x3bff, 0x3c00, 0x3c01, 0x3e00, 0x4000,
        0x4200, 0x67ff, 0x6800, 0x7bfe, 0x7bff, INFINITY, 0x7e00, 0x7fff,
    ];
    sizes.iter().flat_map(|&it| [it, it | SIGN]).collect()
}

pub fn value(bits: u16) -> f64 {
    f16::from_bits(bits).to_f64()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Nearest,
    Zero,
    Up,
    Down,
}

pub const MODES: [(&str, Mode); 5] = [
    ("", Mode::Nearest),
    ("_rte", Mode::Nearest),
    ("_rtz", Mode::Zero),
    ("_rtp", Mode::Up),
    ("_rtn", Mode::Down),
];

/// As if the exponent went on, so that infinity has a distance too.
fn size(bits: u16) -> f64 {
    value(bits).min(65536.0)
}

/// The largest half that is at most `exact`, which is not negative. The crate's own conversion
/// rounds twice, so it is only a first guess.
fn floor(exact: f64) -> u16 {
    let guess = f16::from_f64(exact).to_bits();
    guess - u16::from(value(guess) > exact)
}

/// Rounds once, by comparing with the halves on either side.
pub fn round(exact: f64, mode: Mode) -> u16 {
    let (wanted, is_negative) = (exact.abs(), exact.is_sign_negative());
    let below = floor(wanted);
    let goes_outwards = value(below) < wanted
        && match mode {
            Mode::Nearest => {
                let tie = size(below).midpoint(size(below + 1));
                wanted > tie || (wanted == tie && below % 2 == 1)
            }
            Mode::Zero => false,
            Mode::Up => !is_negative,
            Mode::Down => is_negative,
        };
    (below + u16::from(goes_outwards)) | if is_negative { SIGN } else { 0 }
}

#[derive(Clone, Copy, Debug)]
pub enum Want {
    /// The nearest half to this, with its sign even if it is zero.
    Nearest(f64),
    /// A half within so many units in the last place of this.
    Within(f64, f64),
    /// An integer, or the bits of something.
    Bits(i64),
    /// 1 for a scalar, and -1 in a vector, if it holds.
    Truth(bool),
    Unspecified,
}

impl Want {
    pub fn accepts(self, got: i64, lanes: usize) -> bool {
        let half = value(got as u16);
        match self {
            Self::Nearest(exact) | Self::Within(exact, _) if exact.is_nan() || half.is_nan() => {
                exact.is_nan() && half.is_nan()
            }
            Self::Nearest(exact) => got == i64::from(round(exact, Mode::Nearest)),
            Self::Within(exact, _) if exact.is_infinite() => half == exact,
            Self::Within(exact, units) => {
                let below = floor(exact.abs()).min(INFINITY - 1);
                let limit = |it: f64| it.clamp(-65536.0, 65536.0);
                (limit(half) - limit(exact)).abs() <= units * (size(below + 1) - size(below))
            }
            Self::Bits(bits) => got == bits,
            Self::Truth(holds) => got == i64::from(holds) * if lanes == 1 { 1 } else { -1 },
            Self::Unspecified => true,
        }
    }
}

#[test]
fn the_reference_knows_ties_and_ends() {
    let tie = 1.0 + 0.5f64.powi(11);
    for (exact, [nearest, zero, up, down]) in [
        (tie, [0x3c00, 0x3c00, 0x3c01, 0x3c00]),
        (-tie.next_up(), [0xbc01, 0xbc00, 0xbc00, 0xbc01]),
        (65520.0, [0x7c00, 0x7bff, 0x7c00, 0x7bff]),
        (-1e-300, [0x8000, 0x8000, 0x8000, 0x8001]),
        (f64::INFINITY, [0x7c00; 4]),
    ] {
        let got = MODES.map(|(_, mode)| round(exact, mode));
        assert_eq!(got, [nearest, nearest, zero, up, down], "{exact}");
    }
    assert!(
        Want::Within(1.0, 2.0).accepts(0x3c02, 1) && !Want::Within(1.0, 2.0).accepts(0x3c03, 1)
    );
}
