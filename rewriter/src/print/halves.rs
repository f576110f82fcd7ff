//! The functions that convert halves, and that emulated ones are made of.
//!
//! They use no subnormal `float`s, which a device may flush. `#` stands for the number of lanes, so
//! that one text serves scalars and vectors.

use std::borrow::Cow;

use super::Printer;
use super::types::lane_suffix;
use crate::ir::{HalfStep, Rounding, Scalar, Ty, rounding_suffix};

const WIDEN: &str = "float# NAME(ushort# h) {
    uint# size = convert_uint#(h) & 0x7fffu;
    uint# normal = (size << 13) + (size < 0x7c00u ? (uint#)(112u << 23) : (uint#)(224u << 23));
    uint# subnormal = as_uint#(convert_float#(as_int#(size)) * 0x1p-24f);
    return as_float#((size < 0x400u ? subnormal : normal) | (convert_uint#(h) ^ size) << 16);
}";

/// Beside a power of two that is 2^13 times as large, a `float` keeps just the bits that a half has.
const NARROW: &str = "ushort# NAME(float# x) {
    uint# size = as_uint#(x) & 0x7fffffffu;
    uint# limited = min(size, (uint#)(143u << 23));
    uint# exponent = max(limited & 0x7f800000u, (uint#)(113u << 23));
    uint# significand = as_uint#(as_float#(limited) + as_float#(exponent + (13u << 23))) & 0xfffu;
    uint# bits = ((exponent - (113u << 23)) >> 13) + significand;
    return convert_ushort#((size > 0x7f800000u ? (uint#)(0x7e00u) : bits) | (as_uint#(x) ^ size) >> 16);
}";

/// Where the hardware converts. It drops the sign of a NaN.
const LOAD: &str = "float# NAME(ushort# h) {
    return as_float#(as_uint#(_wcl_load_half#(h)) | (convert_uint#(h) & 0x8000u) << 16);
}";

const STORE: &str = "ushort# NAME(float# x) {
    ushort# h = _wcl_store_half_float#_rte(x);
    return convert_ushort#(x != x ? (as_uint#(x) >> 16 & 0x8000u) | 0x7e00u : convert_uint#(h));
}";

/// The nearest half is at most one step from the right one, and a NaN stays one.
const NARROW_DIRECTED: &str = "ushort# NAME(float# x) {
    ushort# nearest = _wcl_half_narrow#_rte(x);
    uint# wanted = as_uint#(x), got = as_uint#(_wcl_half_widen#(nearest));
    uint# inner = got > wanted ? convert_uint#(nearest) - 1u : convert_uint#(nearest);
    return convert_ushort#(RESULT);
}";

const ROUND_TO_ODD: &str = "float# NAME(double# x) {
    uint# bits = as_uint#(convert_float#(x));
    double# wanted = fabs(x), got = fabs(convert_double#(as_float#(bits)));
    uint# inner = convert_int#(got > wanted) ? bits - 1u : bits;
    return as_float#(convert_int#((got > wanted) | (got < wanted)) ? inner | 1u : inner);
}";

/// Halves, and the ties between them, have 12 bits. So the nearest number of 12 bits is found, and
/// an exact product tells on which side of it the true result lies.
const SETTLE: &str = "float# NAME(PARAMETERS) {
    uint# rough = as_uint#(ESTIMATE);
    uint# size = (min(rough & 0x7fffffffu, (uint#)(0x7fc00000u)) + 0x800u) & ~0xfffu;
    float# got = as_float#(size) * FACTOR;
    return as_float#((got > fabs(a) ? size - 1u : got < fabs(a) ? size + 1u : size) | (rough & 0x80000000u));
}";

/// The product is exact, and so is what the sum lost.
const FMA: &str = "float# NAME(float# a, float# b, float# c) {
    float# product = a * b, sum = product + c, added = sum - product;
    float# lost = (product - (sum - added)) + (c - added);
    uint# bits = as_uint#(sum);
    return as_float#(fabs(lost) > 0.0f ? (bits - ((bits ^ as_uint#(lost)) >> 31)) | 1u : bits);
}";

/// It must not round up to 1.
const FRACT: &str = "float# NAME(float# x, float# whole) {
    float# rest = x - whole, zero = as_float#(as_uint#(x) & 0x80000000u);
    return (x == 0.0f) | (fabs(x) > 65504.0f) ? zero : rest > 0x1.ffcp-1f ? (float#)(0x1.ffcp-1f) : rest;
}";

const NEXT_AFTER: &str = "ushort# NAME(ushort# a, ushort# b) {
    float# x = _wcl_half_widen#(a), y = _wcl_half_widen#(b);
    uint# from = convert_uint#(a), to = convert_uint#(b);
    uint# moved = x == 0.0f ? (to & 0x8000u) | 1u : (x < y) == (x > 0.0f) ? from + 1u : from - 1u;
    return convert_ushort#(x == y ? to : (x < y) | (x > y) ? moved : (uint#)(0x7e00u));
}";

const SIGN: &str = "float# NAME(float# x) {
    return x == 0.0f ? x : sign(x);
}";

/// It alternates between the poles, where it is 0.
const GAMMA_SIGN: &str = "int# NAME(float# x) {
    float# negative = (x < 0.0f) & (x >= -65504.0f) ? x : (float#)(0.0f);
    int# whole = convert_int#(negative);
    return x > 0.0f ? (int#)(1) : convert_float#(whole) == negative ? (int#)(0) : (whole & 1) * 2 - 1;
}";

impl Printer<'_> {
    /// `vload_half` on a private copy, which is aligned for the whole vector. `half` can be pointed to
    /// without its extension.
    pub(super) fn load_half(&mut self, to: Ty) -> String {
        let (t, n) = (self.type_name(to), lane_suffix(to.lanes()));
        let bits = self.half_bits(to.lanes());
        self.support.add(format!("_wcl_load_half{n}"), |name| {
            format!("{t} {name}(ushort{n} x) {{ {bits} h[1] = {{x}}; return vload_half{n}(0, (half *)h); }}")
        })
    }

    pub(super) fn store_half(&mut self, from: Ty, rounding: Option<Rounding>) -> String {
        let (f, n, mode) = (
            self.type_name(from),
            lane_suffix(from.lanes()),
            rounding_suffix(rounding),
        );
        let bits = self.half_bits(from.lanes());
        self.support.add(format!("_wcl_store_half_{f}{mode}"), |name| {
            format!("ushort{n} {name}({f} x) {{ {bits} h[1] = {{(ushort{n})(0)}}; vstore_half{n}{mode}(x, 0, (half *)h); return (({bits} *)h)[0]; }}")
        })
    }

    /// The type of a variable that the driver's library reaches as `half`s.
    fn half_bits(&mut self, lanes: u8) -> Cow<'static, str> {
        let ty = Ty::Num(Scalar::UShort, lanes);
        self.view(ty, ty.align(), true).0
    }

    pub(super) fn half_step(&mut self, step: HalfStep, lanes: u8) -> String {
        let away = |sign| format!("(got != wanted) & (as_int#(x) {sign} 0) ? inner + 1u : inner");
        let settle = |parameters, estimate, factor| {
            (SETTLE.replace("PARAMETERS", parameters))
                .replace("ESTIMATE", estimate)
                .replace("FACTOR", factor)
        };
        let floats = Ty::Num(Scalar::Float, lanes);
        let (name, text) = match step {
            HalfStep::Widen if self.module.loads_halves => {
                self.load_half(floats);
                ("widen", LOAD.into())
            }
            HalfStep::Narrow(Rounding::NearestEven) if self.module.loads_halves => {
                self.store_half(floats, Some(Rounding::NearestEven));
                ("narrow", STORE.into())
            }
            HalfStep::Widen => ("widen", WIDEN.into()),
            HalfStep::Narrow(Rounding::NearestEven) => ("narrow", NARROW.into()),
            HalfStep::Narrow(rounding) => {
                self.half_step(HalfStep::Narrow(Rounding::NearestEven), lanes);
                self.half_step(HalfStep::Widen, lanes);
                let result = match rounding {
                    Rounding::Up => away(">="),
                    Rounding::Down => away("<"),
                    _ => "inner".into(),
                };
                ("narrow", NARROW_DIRECTED.replace("RESULT", &result))
            }
            HalfStep::RoundToOdd => {
                self.support.note(Scalar::Double);
                ("odd", ROUND_TO_ODD.into())
            }
            HalfStep::Divide => ("divide", settle("float# a, float# b", "a / b", "fabs(b)")),
            HalfStep::Sqrt => ("sqrt", settle("float# a", "sqrt(a)", "as_float#(size)")),
            HalfStep::Fma => ("fma", FMA.into()),
            HalfStep::Fract => ("fract", FRACT.into()),
            HalfStep::Sign => ("sign", SIGN.into()),
            HalfStep::GammaSign => ("gamma_sign", GAMMA_SIGN.into()),
            HalfStep::NextAfter => {
                self.half_step(HalfStep::Widen, lanes);
                ("next", NEXT_AFTER.into())
            }
        };
        let suffix = match step {
            HalfStep::Narrow(rounding) => rounding_suffix(Some(rounding)),
            _ => "",
        };
        let lanes = lane_suffix(lanes);
        let name = format!("_wcl_half_{name}{lanes}{suffix}");
        self.support
            .add(name, |name| text.replace('#', &lanes).replace("NAME", name))
    }
}
