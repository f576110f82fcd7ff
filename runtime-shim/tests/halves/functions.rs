//! Operators and built-in functions, with the bounds of the specification's table.

use std::f64::consts::PI;

use crate::reference::Want::{self, Bits, Nearest, Truth, Unspecified, Within};
use crate::reference::{Mode, edges, round, value};
use crate::trial::{Input, Trial};

type Unary<T> = fn(f64) -> T;
type Binary<T> = fn(f64, f64) -> T;
type Ternary = fn([f64; 3]) -> f64;

const SAMPLES: usize = 40_000;
/// In place of a bound: the result is correctly rounded.
const EXACT: f64 = 0.0;

fn within(exact: f64, units: f64) -> Want {
    if units == EXACT {
        Nearest(exact)
    } else {
        Within(exact, units)
    }
}

fn values(input: Input) -> [f64; 3] {
    input.map(|bits| value(bits as u16))
}

/// Exactly zero at the integers.
fn sinpi(x: f64) -> f64 {
    let near = x.round();
    ((x - near) * PI).sin() * (1.0 - 2.0 * near.rem_euclid(2.0))
}

fn is_regular(x: f64) -> bool {
    x.is_finite() && x != 0.0
}

pub fn every_half_in_each_unary_operation() -> Trial {
    let mut trial = Trial::new((0..1 << 16).map(|bits| [bits, 0, 0]));
    let floor = |x: f64| x.floor();
    let functions: &[(&str, f64, Unary<f64>)] = &[
        ("-x", EXACT, |x| -x),
        ("+x", EXACT, |x| x),
        ("x + (half)1", EXACT, |x| x + 1.0),
        ("1.0h / x", EXACT, f64::recip),
        ("acos(x)", 2.0, f64::acos),
        ("acosh(x)", 2.0, f64::acosh),
        ("acospi(x)", 2.0, |x| x.acos() / PI),
        ("asin(x)", 2.0, f64::asin),
        ("asinh(x)", 2.0, libm::asinh),
        ("asinpi(x)", 2.0, |x| x.asin() / PI),
        ("atan(x)", 2.0, f64::atan),
        ("atanh(x)", 2.0, libm::atanh),
        ("atanpi(x)", 2.0, |x| x.atan() / PI),
        ("cbrt(x)", 2.0, f64::cbrt),
        ("ceil(x)", EXACT, f64::ceil),
        ("cos(x)", 2.0, f64::cos),
        ("cosh(x)", 2.0, f64::cosh),
        ("cospi(x)", 2.0, |x| sinpi(x + 0.5)),
        ("degrees(x)", 2.0, f64::to_degrees),
        ("erf(x)", 4.0, libm::erf),
        ("erfc(x)", 4.0, libm::erfc),
        ("exp(x)", 2.0, f64::exp),
        ("exp2(x)", 2.0, f64::exp2),
        ("exp10(x)", 2.0, libm::exp10),
        ("expm1(x)", 2.0, f64::exp_m1),
        ("fabs(x)", EXACT, f64::abs),
        ("floor(x)", EXACT, floor),
        ("log(x)", 2.0, f64::ln),
        ("log2(x)", 2.0, f64::log2),
        ("log10(x)", 2.0, f64::log10),
        ("log1p(x)", 2.0, f64::ln_1p),
        ("logb(x)", EXACT, |x| x.abs().log2().floor()),
        ("nan(as_ushort@(x))", EXACT, |_| f64::NAN),
        ("radians(x)", 2.0, f64::to_radians),
        ("rint(x)", EXACT, f64::round_ties_even),
        ("round(x)", EXACT, f64::round),
        ("rsqrt(x)", 1.0, |x| x.sqrt().recip()),
        ("sin(x)", 2.0, f64::sin),
        ("sinh(x)", 2.0, f64::sinh),
        ("sinpi(x)", 2.0, sinpi),
        ("sqrt(x)", EXACT, f64::sqrt),
        ("tan(x)", 2.0, f64::tan),
        ("tanh(x)", 2.0, f64::tanh),
        ("tgamma(x)", 4.0, libm::tgamma),
        ("trunc(x)", EXACT, f64::trunc),
        ("sincos(x, &other)", 2.0, f64::sin),
        ("(sincos(x, &other), other)", 2.0, f64::cos),
        ("(fract(x, &other), other)", EXACT, floor),
        ("modf(x, &other)", EXACT, |x| libm::modf(x).0),
        ("(modf(x, &other), other)", EXACT, f64::trunc),
        ("frexp(x, &whole)", EXACT, |x| libm::frexp(x).0),
    ];
    for &(text, units, exact) in functions {
        trial.half(text, move |it| within(exact(values(it)[0]), units));
    }
    let special: &[(&str, Unary<Want>)] = &[
        ("sign(x)", |x| match x {
            _ if x.is_nan() => Nearest(0.0),
            0.0 => Nearest(x),
            _ => Nearest(x.signum()),
        }),
        ("tanpi(x)", |x| match sinpi(x + 0.5) {
            0.0 => Nearest(sinpi(x) * f64::INFINITY),
            cosine => Within(sinpi(x) / cosine, 2.0),
        }),
        ("fract(x, &other)", |x| match x {
            _ if x.is_infinite() || x == 0.0 => Nearest(0.0f64.copysign(x)),
            _ if x - x.floor() > value(0x3bff) => Bits(0x3bff),
            _ => Nearest(x - x.floor()),
        }),
        // The specification gives no bound, and the function has zeros.
        ("lgamma(x)", |x| match x {
            2.5.. => Within(libm::lgamma(x), 4.0),
            _ => Unspecified,
        }),
    ];
    for &(text, want) in special {
        trial.half(text, move |it| want(values(it)[0]));
    }
    let integers: &[(&str, Unary<Want>)] = &[
        ("isfinite(x)", |x| Truth(x.is_finite())),
        ("isinf(x)", |x| Truth(x.is_infinite())),
        ("isnan(x)", |x| Truth(x.is_nan())),
        ("isnormal(x)", |x| {
            Truth(x.is_finite() && x.abs() >= value(0x400))
        }),
        ("signbit(x)", |x| Truth(x.is_sign_negative())),
        ("ilogb(x)", |x| match x {
            0.0 => Bits(i32::MIN.into()),
            _ if is_regular(x) => Bits(libm::ilogb(x).into()),
            _ => Bits(i32::MAX.into()),
        }),
        ("(frexp(x, &whole), whole)", |x| {
            Bits(libm::frexp(x).1.into())
        }),
        ("(lgamma_r(x, &whole), whole)", |x| {
            match is_regular(x) && (x > 0.0 || x != x.floor()) {
                true => Bits(libm::lgamma_r(x).1.into()),
                false => Unspecified,
            }
        }),
    ];
    for &(text, want) in integers {
        trial.integer(text, move |it| want(values(it)[0]));
    }
    trial.half("as_half@(as_short@(x))", |[bits, ..]| Bits(bits));
    trial
}

/// Any half but a signalling NaN, for which C defines nothing.
fn any_half(random: &mut fastrand::Rng) -> i64 {
    let bits = random.u16(..);
    i64::from(bits | if value(bits).is_nan() { 0x200 } else { 0 })
}

/// All pairs of edges, then operands of any size, and of like size.
fn pairs(random: &mut fastrand::Rng) -> Vec<Input> {
    let edges: Vec<i64> = edges().into_iter().map(i64::from).collect();
    let mut pairs: Vec<Input> = (edges.iter())
        .flat_map(|&x| edges.iter().map(move |&y| [x, y, 0]))
        .collect();
    pairs.extend((0..SAMPLES).map(|at| match at % 2 {
        0 => [any_half(random), any_half(random), 0],
        _ => [(); 3].map(|()| random.i64(0x3000..0x4c00) | random.i64(0..2) << 15),
    }));
    pairs
}

/// The one of which `key` is greater; with NaNs and zeros as `fmax` has them.
fn greater(x: f64, y: f64, key: fn(f64) -> (f64, f64)) -> Want {
    match (x, y) {
        (0.0, 0.0) => Within(0.0, 0.1),
        _ if y.is_nan() || key(x) > key(y) => Nearest(x),
        _ => Nearest(y),
    }
}

pub fn pairs_in_each_binary_operation() -> Trial {
    let mut trial = Trial::new(pairs(&mut fastrand::Rng::with_seed(16)));
    let functions: &[(&str, f64, Binary<f64>)] = &[
        ("x + y", EXACT, |x, y| x + y),
        ("x - y", EXACT, |x, y| x - y),
        ("x * y", EXACT, |x, y| x * y),
        ("x / y", EXACT, |x, y| x / y),
        ("(other = x, other *= y)", EXACT, |x, y| x * y),
        ("x + y - x", EXACT, |x, y| match x + y {
            sum if sum.is_nan() => sum,
            sum => value(round(sum, Mode::Nearest)) - x,
        }),
        ("atan2(x, y)", 2.0, f64::atan2),
        ("atan2pi(x, y)", 2.0, |x, y| x.atan2(y) / PI),
        ("copysign(x, y)", EXACT, f64::copysign),
        ("fdim(x, y)", EXACT, libm::fdim),
        ("fmod(x, y)", EXACT, libm::fmod),
        ("hypot(x, y)", 2.0, f64::hypot),
        ("pow(x, y)", 4.0, f64::powf),
        ("remainder(x, y)", EXACT, libm::remainder),
        ("remquo(x, y, &whole)", EXACT, libm::remainder),
    ];
    for &(text, units, exact) in functions {
        trial.half(text, move |it| {
            let [x, y, _] = values(it);
            within(exact(x, y), units)
        });
    }
    fn finite(x: f64, y: f64, want: Want) -> Want {
        if (x + y).is_finite() {
            want
        } else {
            Unspecified
        }
    }
    let special: &[(&str, Binary<Want>)] = &[
        ("fmax(x, y)", |x, y| greater(x, y, |it| (it, it))),
        ("fmin(x, y)", |x, y| greater(x, y, |it| (-it, -it))),
        ("maxmag(x, y)", |x, y| greater(x, y, |it| (it.abs(), it))),
        ("minmag(x, y)", |x, y| greater(x, y, |it| (-it.abs(), -it))),
        ("max(x, y)", |x, y| finite(x, y, Within(x.max(y), 0.1))),
        ("min(x, y)", |x, y| finite(x, y, Within(x.min(y), 0.1))),
        ("step(x, y)", |x, y| {
            finite(x, y, Nearest(f64::from(y >= x)))
        }),
        ("powr(x, y)", |x, y| match x > 0.0 {
            true => finite(x, y, Within(x.powf(y), 4.0)),
            false => Unspecified,
        }),
        ("nextafter(x, y)", |x, y| match x.partial_cmp(&y) {
            Some(std::cmp::Ordering::Less) => Bits(round(x.next_up(), Mode::Up).into()),
            Some(std::cmp::Ordering::Greater) => Bits(round(x.next_down(), Mode::Down).into()),
            Some(std::cmp::Ordering::Equal) => Nearest(y),
            None => Nearest(f64::NAN),
        }),
    ];
    for &(text, want) in special {
        trial.half(text, move |it| want(values(it)[0], values(it)[1]));
    }
    let relations: &[(&[&str], Binary<bool>)] = &[
        (&["x == y", "isequal(x, y)"], |x, y| x == y),
        (&["x != y", "isnotequal(x, y)"], |x, y| x != y),
        (&["x < y", "isless(x, y)"], |x, y| x < y),
        (&["x <= y", "islessequal(x, y)"], |x, y| x <= y),
        (&["x > y", "isgreater(x, y)"], |x, y| x > y),
        (&["x >= y", "isgreaterequal(x, y)"], |x, y| x >= y),
        (&["islessgreater(x, y)"], |x, y| (x - y).abs() > 0.0),
        (&["isordered(x, y)"], |x, y| x.partial_cmp(&y).is_some()),
        (&["isunordered(x, y)"], |x, y| x.is_nan() || y.is_nan()),
    ];
    for &(texts, holds) in relations {
        for text in texts {
            trial.integer(text, move |it| Truth(holds(values(it)[0], values(it)[1])));
        }
    }
    trial.half("x < y ? x : y", |it @ [a, b, _]| {
        Bits(if values(it)[0] < values(it)[1] { a } else { b })
    });
    trial.integer("(remquo(x, y, &whole), whole % 8)", |it| {
        let [x, y, _] = values(it);
        match is_regular(x) && is_regular(y) {
            true => Bits((libm::remquo(x, y).1 % 8).into()),
            false => Unspecified,
        }
    });
    trial
}

/// `x * y + z`, as a number that rounds to half as the exact one does.
fn fused([x, y, z]: [f64; 3]) -> f64 {
    let units = |it: f64| (it * 2f64.powi(24)) as i128;
    let exact = || units(x) * units(y) + (units(z) << 24);
    let sum = x * y + z;
    match sum
        .is_finite()
        .then(|| exact() - (sum * 2f64.powi(48)) as i128)
    {
        Some(1..) => sum.next_up(),
        Some(..=-1) => sum.next_down(),
        _ => sum,
    }
}

pub fn triples_in_each_ternary_operation() -> Trial {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut triples = pairs(random);
    for triple in &mut triples {
        triple[2] = match random.u8(..3) {
            0 => random.choice(edges()).unwrap().into(),
            1 => any_half(random),
            _ => triple[2],
        };
    }
    // The product is a tie, and a `float` has no room for what breaks it.
    triples.extend((0..512).flat_map(|it| [1, 0x8001].map(|z| [0x5c01 + 2 * it, 0x3e00, z])));
    let mut trial = Trial::new(triples);
    trial.half("fma(x, y, z)", |it| Nearest(fused(values(it))));
    // Each step may be rounded, so these are held to operands that cannot cancel.
    let loose: &[(&str, Ternary)] = &[
        ("mad(x, y, z)", fused),
        ("mix(x, x + y, fract(z, &other))", |[x, y, z]| {
            x + y * z.fract()
        }),
        ("smoothstep((half@)0, x + y, x) + (half)1", |[x, y, _]| {
            let t = x / (x + y);
            t * t * (3.0 - 2.0 * t) + 1.0
        }),
    ];
    for &(text, exact) in loose {
        trial.half(text, move |it| {
            match values(it).iter().all(|it| (0.125..16.0).contains(it)) {
                true => Within(exact(values(it)), 4.0),
                false => Unspecified,
            }
        });
    }
    trial.half("clamp(x, y, z)", |it| match values(it) {
        [x, y, z] if y <= z => Within(x.max(y).min(z), 0.1),
        _ => Unspecified,
    });
    trial.half("bitselect(x, y, z)", |[a, b, c]| Bits(a & !c | b & c));
    trial.half("select(x, y, convert_short@(c & 0x8000))", |[a, b, c]| {
        Bits(if c < 0x8000 { a } else { b })
    });
    trial
}

pub fn halves_with_integers() -> Trial {
    let random = &mut fastrand::Rng::with_seed(5);
    let far = [i32::MIN, -200, 200, i32::MAX].map(i64::from);
    let mut inputs: Vec<Input> = (edges().into_iter())
        .flat_map(|x| (-42..42).chain(far).map(move |n| [x.into(), n, 0]))
        .collect();
    inputs.extend((0..SAMPLES).map(|_| [any_half(random), random.i64(-30..30), 0]));
    let mut trial = Trial::new(inputs);
    trial.half("ldexp(x, n)", |it| {
        Nearest(libm::ldexp(values(it)[0], it[1] as i32))
    });
    trial.half("pown(x, n)", |it| {
        Within(values(it)[0].powf(it[1] as f64), 4.0)
    });
    trial.half("rootn(x, n)", |it| match (values(it)[0], it[1]) {
        (x, n) if n == 0 || x < 0.0 && n % 2 == 0 => Nearest(f64::NAN),
        (x, n) if n % 2 == 0 => Within(x.abs().powf(1.0 / n as f64), 4.0),
        (x, n) => Within(x.abs().powf(1.0 / n as f64).copysign(x), 4.0),
    });
    trial
}
