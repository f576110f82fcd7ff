//! Calls of the driver's library.
//!
//! PoCL's functions convert their argument to an integer and discard the result if it was out of
//! range. At run time that is harmless, but once inlined with a constant NaN or huge argument it is
//! LLVM's poison, which deletes whatever depends on it, guards included. So arguments are xor-ed with
//! a zero that the compiler cannot see through. A variant for a GPU does without.

use super::{Printer, put};
use crate::ir::{
    ExprId, ExprKind, FunctionId, Kernel, KernelParam, Module, OperationKind, Rounding, Scalar,
    Stmt, Ty, walk,
};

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

fn is_library(name: &str) -> bool {
    !name.starts_with("get_") && !name.starts_with("is") && !PLAIN.contains(&name)
}

/// Whether a conversion is more than one instruction.
pub(super) fn is_library_conversion(saturate: bool, rounding: Option<Rounding>) -> bool {
    saturate || rounding.is_some()
}

/// Whether these functions may have an argument to hide.
pub(super) fn calls_library(module: &Module, functions: &[FunctionId]) -> bool {
    let mut found = module.exprs.iter().any(|(_, expr)| match expr.kind {
        ExprKind::Call(name, _) => is_library(name),
        ExprKind::Convert {
            saturate, rounding, ..
        } => is_library_conversion(saturate, rounding),
        _ => false,
    });
    for &id in functions {
        walk::each(&module.functions[id].body, &mut |stmt| {
            found |= match stmt {
                Stmt::TwoResults { .. } | Stmt::Image(_) => true,
                Stmt::Access(access) => {
                    matches!(access.operation.kind, OperationKind::Builtin { name, .. } if name.starts_with("vstore"))
                }
                _ => false,
            };
        });
    }
    found
}

impl Printer<'_> {
    /// Declares the hidden zero at the start of a kernel.
    ///
    /// A fourth power is 0 or 1 modulo 16, which compilers do not know, and a program can tell them
    /// nothing about a buffer's address. Negating leaves no bit known. A volatile read would do as
    /// well, but stops a CPU driver from vectorising, so it is for kernels without buffers.
    pub(super) fn declare_zero(&mut self, kernel: &Kernel) {
        if !self.has_zero {
            return;
        }
        let buffer = kernel.params.iter().find_map(|param| match *param {
            KernelParam::Memory { object, .. } => Some(object),
            KernelParam::Value(_) => None,
        });
        let Some(buffer) = buffer else {
            self.line("volatile ulong _wcl_unknown = 0;");
            return self.line("ulong _wcl_zero = _wcl_unknown;");
        };
        let zero = self.support.add("_wcl_zero_of".into(), |name| {
            format!("ulong {name}(ulong any) {{ ulong x = any >> 12; x *= x; return -((x * x & 14) >> 1); }}")
        });
        self.line(&format!("ulong _wcl_zero = {zero}((ulong)"));
        self.object_name(buffer);
        self.push(");");
    }

    /// `name(args`, without the closing parenthesis.
    pub(super) fn open_call(&mut self, name: &str, args: &[ExprId]) {
        put!(self.out, "{name}(");
        let hides = self.has_zero && is_library(name);
        for (position, &arg) in args.iter().enumerate() {
            self.push(if position == 0 { "" } else { ", " });
            // The exponent of `pow(x, 2.0f)` is worth showing.
            let is_modest = position > 0
                && matches!(self.module.exprs[arg].kind, ExprKind::Float(value) if (1e-3..1e3).contains(&value.abs()));
            self.argument(arg, hides && !is_modest);
        }
    }

    /// An argument, which with `hide` cannot be folded.
    pub(super) fn argument(&mut self, arg: ExprId, hide: bool) {
        if !hide || self.form.gpu {
            return self.expr(arg);
        }
        let ty = self.module.ty(arg);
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
        let name = self.support.add(format!("_wcl_hide_{t}"), |name| {
            format!("{t} {name}({t} x, ulong zero) {{ return as_{t}(({u})(as_{u}(x) ^ ({u})(({s})zero))); }}")
        });
        put!(self.out, "{name}(");
        self.expr(arg);
        self.push(", _wcl_zero)");
    }
}
