//! The signatures of the built-in functions that the interpreter has.

use super::typing::node;
use super::{Parsed, Parser};
use crate::reference::tree::{Expr, Kind};
use crate::reference::types::{INT, Type, ULONG};
use crate::scalar::Scalar;

/// The result and parameter types of the overload of `name` for `args`.
fn signature(name: &str, args: &[Type]) -> Option<(Type, Vec<Type>)> {
    if name == "get_work_dim" {
        return Some((Type::Scalar(Scalar::UInt), Vec::new()));
    }
    let first = args.first()?.clone();
    let last = args.last()?.clone();
    let alike =
        args.iter().all(|ty| *ty == first) && first.is_arithmetic() && first.element().is_integer();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lanes = name[stem.len()..].parse().unwrap_or(1);
    let pixel = Type::Vector(Scalar::UInt, 4);
    let point = Type::Vector(Scalar::Int, 2);
    let stored = |pointer: &Type| match pointer.pointee()?.0 {
        Type::Scalar(Scalar::Half) if stem.ends_with("_half") => {
            Some(Type::of(Scalar::Float, lanes))
        }
        Type::Scalar(scalar) => Some(Type::of(*scalar, lanes)),
        _ => None,
    };
    Some(match stem {
        "get_global_id" | "get_local_id" | "get_group_id" | "get_global_size"
        | "get_local_size" | "get_num_groups" | "get_global_offset" => (ULONG, vec![INT]),
        "barrier" | "mem_fence" => (Type::Void, vec![INT]),
        "wait_group_events" => (Type::Void, vec![INT, last]),
        "async_work_group_copy" | "async_work_group_strided_copy" => {
            let mut parameters = args.get(..2)?.to_vec();
            parameters.resize(args.len(), ULONG);
            (ULONG, parameters)
        }
        "prefetch" => (Type::Void, vec![first, ULONG]),
        "abs" | "abs_diff" if alike => (
            Type::of(first.element().unsigned(), first.lanes()),
            args.to_vec(),
        ),
        "min" | "max" | "clamp" | "mul" | "mad" | "mul_hi" | "hadd" | "add_sat" | "sub_sat"
        | "rotate" | "clz" | "select"
            if alike =>
        {
            (first, args.to_vec())
        }
        "vload" | "vload_half" => (stored(&last)?, vec![ULONG, last]),
        "vstore" | "vstore_half" => (Type::Void, vec![stored(&last)?, ULONG, last]),
        "fract" | "modf" | "frexp" | "sincos" | "lgamma_r" | "remquo"
            if last.pointee().is_some() =>
        {
            (first, args.to_vec())
        }
        "read_imageui" => (pixel, vec![Type::Image, INT, point]),
        "write_imageui" => (Type::Void, vec![Type::Image, point, pixel]),
        _ if name.starts_with("atomic_") || name.starts_with("atom_") => {
            let value = first.pointee()?.0.clone();
            let mut parameters = vec![value.clone(); args.len()];
            parameters[0] = first;
            (value, parameters)
        }
        _ => {
            let target = name.strip_prefix("as_").or(name.strip_prefix("convert_"))?;
            (Type::named(target.trim_end_matches("_sat"))?, vec![first])
        }
    })
}

impl Parser<'_> {
    pub(super) fn builtin(&self, name: &str, args: Vec<Expr>) -> Parsed<Expr> {
        let types: Vec<Type> = args.iter().map(|arg| arg.ty.clone()).collect();
        let (result, parameters) =
            signature(name, &types).ok_or_else(|| format!("no such `{name}`"))?;
        Ok(node(
            result,
            Kind::Builtin(name.into(), self.convert_all(args, &parameters)?),
        ))
    }
}
