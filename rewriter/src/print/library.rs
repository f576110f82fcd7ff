//! Calls of the driver's maths library.
//!
//! PoCL's functions convert their argument to an integer and discard the result if it was out of
//! range. At run time that is harmless, but once inlined with a constant NaN or huge argument it is
//! LLVM's poison, which deletes whatever depends on it, guards included. So arguments are xor-ed with
//! a zero that the compiler cannot see through. A variant for a GPU does without.

use super::{Printer, put};
use crate::ir::{ExprId, ExprKind, Scalar, Ty};

/// Functions that are plain arithmetic and comparisons in every library.
const PLAIN: &[&str] = &[
    "any",
    "all",
    "abs",
    "upsample",
    "fabs",
    "fmin",
    "fmax",
    "min",
    "max",
    "clamp",
    "mad",
    "mix",
    "step",
    "smoothstep",
    "sign",
    "copysign",
    "select",
    "bitselect",
    "shuffle",
    "shuffle2",
    "dot",
    "cross",
    "degrees",
    "radians",
    "signbit",
    "sqrt",
    "rsqrt",
    "native_sqrt",
    "native_rsqrt",
    "half_sqrt",
    "half_rsqrt",
    "native_divide",
    "native_recip",
    "half_divide",
    "half_recip",
    "fma",
    "length",
    "distance",
    "normalize",
    "fast_length",
    "fast_distance",
    "fast_normalize",
];

impl Printer<'_> {
    /// `name(args`, without the closing parenthesis.
    pub(super) fn open_call(&mut self, name: &str, args: &[ExprId]) {
        let m = self.module;
        if name == "get_work_dim" {
            // The hidden zero comes from this function, so the program may learn nothing of it.
            let name = self.support.add("_wcl_work_dim".into(), |name| format!("uint {name}(void) {{ volatile uint dimensions = get_work_dim(); return dimensions; }}"));
            return put!(self.out, "{name}(");
        }
        let hides = !name.starts_with("get_") && !PLAIN.contains(&name) && !name.starts_with("is");
        put!(self.out, "{name}(");
        for (position, &arg) in args.iter().enumerate() {
            self.push(if position == 0 { "" } else { ", " });
            // The exponent of `pow(x, 2.0f)` is worth showing.
            let is_modest = position > 0
                && matches!(m.exprs[arg].kind, ExprKind::Float(value) if (1e-3..1e3).contains(&value.abs()));
            if hides && !is_modest {
                self.hidden(arg)
            } else {
                self.expr(arg)
            }
        }
    }

    /// An argument of a library function.
    pub(super) fn hidden(&mut self, arg: ExprId) {
        if self.form.gpu {
            return self.expr(arg);
        }
        let name = self.hide(self.module.ty(arg));
        self.apply(&name, &[arg]);
    }

    /// The identity function, in a form that cannot be folded. Negating spreads the doubt to every bit.
    pub(super) fn hide(&mut self, ty: Ty) -> String {
        let lane = match ty.with_lanes(1).size() {
            1 => Scalar::UChar,
            2 => Scalar::UShort,
            4 => Scalar::UInt,
            _ => Scalar::ULong,
        };
        let (t, u, s) = (
            self.type_name(ty),
            self.type_name(Ty::Num(lane, ty.lanes())),
            lane.name(),
        );
        self.support.add(format!("_wcl_hide_{t}"), |name| format!("{t} {name}({t} x) {{ return as_{t}(({u})(as_{u}(x) ^ ({u})(({s})-(ulong)(get_work_dim() >> 2)))); }}"))
    }
}
