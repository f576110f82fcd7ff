//! The built-in functions that touch no memory.

use super::value::Value;
use super::{Machine, Mask, Values};
use crate::reference::tree::{Expr, Op};
use crate::reference::types::Type;
use crate::scalar::Scalar;

/// One work-item's call of a built-in.
pub struct Call<'c> {
    pub name: &'c str,
    pub item: usize,
    pub result: &'c Type,
    pub types: &'c [&'c Type],
    pub args: &'c [&'c Value],
}

/// An integer function's value, where OpenCL specifies one.
fn integer_function(name: &str, scalar: Scalar, args: &[i128]) -> Option<i128> {
    let (least, greatest) = scalar.range();
    let width = scalar.width();
    let narrow = |n: i128| {
        (if scalar.is_signed() {
            -(1 << 23)..1 << 23
        } else {
            0..1 << 24
        })
        .contains(&n)
    };
    Some(match (name, args) {
        ("abs", &[a]) => a.abs(),
        ("abs_diff", &[a, b]) => (a - b).abs(),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("clamp", &[a, low, high]) if low <= high => a.clamp(low, high),
        ("mul24", &[a, b]) if narrow(a) && narrow(b) => a * b,
        ("mul_hi", &[a, b]) => a.wrapping_mul(b) >> width,
        ("hadd", &[a, b]) => (a + b) >> 1,
        ("add_sat", &[a, b]) => (a + b).clamp(least, greatest),
        ("sub_sat", &[a, b]) => (a - b).clamp(least, greatest),
        ("clz", &[a]) => (scalar.wrap(a).leading_zeros() - (64 - width)).into(),
        ("rotate", &[a, b]) => {
            let (bits, by) = (i128::from(scalar.wrap(a)), b as u32 & (width - 1));
            bits << by | bits >> (width - by)
        }
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        result: &Type,
        args: &[Expr],
        values: &[Values],
        mask: Mask,
    ) -> Values {
        if name == "barrier" || name == "wait_group_events" {
            if mask != self.everyone() {
                self.memory.conduct.go_astray();
            }
            let fences = mask
                .items()
                .filter(|_| name == "barrier")
                .fold(3, |all, item| all & values[0][item].bits().unwrap_or(0));
            self.memory.phases[0] += (fences & 1) as u32;
            self.memory.phases[1] += (fences >> 1) as u32;
        }
        let types: Vec<&Type> = args.iter().map(|arg| &arg.ty).collect();
        self.each(mask, |m, item| {
            let args: Vec<&Value> = values.iter().map(|values| &values[item]).collect();
            m.call_builtin(&Call {
                name,
                item,
                result,
                types: &types,
                args: &args,
            })
        })
    }

    fn call_builtin(&mut self, call: &Call) -> Value {
        let Call {
            name,
            result,
            types,
            args,
            ..
        } = *call;
        if types.iter().any(|ty| !ty.is_arithmetic()) {
            self.pointer_builtin(call)
        } else if name == "get_work_dim" {
            Value::Bits(self.launch.global.len() as u64)
        } else if name.starts_with("get_") {
            args[0].bits().map_or(Value::Unknown, |dimension| {
                self.work_item(name, dimension as u32 as usize, call.item)
            })
        } else if name.starts_with("as_") {
            let bytes = self.memory.encode(args[0], types[0]);
            self.memory.decode(&bytes, result)
        } else if name.starts_with("convert_") && name.ends_with("_sat") {
            let (from, to) = (types[0].element(), result.element());
            let whole = |lane: &Value| {
                if from.is_integer() {
                    lane.integer(from)
                } else {
                    lane.real(from).map(|x| x as i128)
                }
            };
            let saturated = |lane| {
                Value::from_integer(to, whole(lane).map(|n| n.clamp(to.range().0, to.range().1)))
            };
            Value::from_lanes(args[0].lanes().iter().map(saturated))
        } else if name.starts_with("convert_") {
            self.memory.convert(args[0], types[0], result)
        } else if *result == Type::Void {
            Value::Unknown
        } else {
            Value::from_lanes((0..result.lanes()).map(|lane| self.integer_lane(call, lane)))
        }
    }

    fn integer_lane(&mut self, call: &Call, lane: usize) -> Value {
        let scalar = call.types[0].element();
        let args: Option<Vec<i128>> = call
            .args
            .iter()
            .map(|arg| arg.lanes()[lane].integer(scalar))
            .collect();
        let value = args.and_then(|args| match (call.name, &args[..]) {
            ("select", &[a, b, choice]) if call.result.lanes() == 1 => {
                Some(if choice == 0 { a } else { b })
            }
            ("mad24", &[a, b, c]) => Some(integer_function("mul24", scalar, &[a, b])? + c),
            _ => integer_function(call.name, scalar, &args),
        });
        let (least, greatest) = call.result.element().range();
        // Drivers build `mul24` and `abs` from signed arithmetic, which they take not to overflow.
        let overflows = value
            .is_some_and(|n| !(least..=greatest).contains(&n) || n == -scalar.range().0 && n != 0);
        self.memory.conduct.undefined |= value.is_none() || overflows && scalar.is_signed();
        Value::from_integer(scalar, value)
    }

    fn work_item(&mut self, name: &str, dimension: usize, item: usize) -> Value {
        let launch = self.launch;
        if dimension >= launch.global.len() {
            return Value::Bits((name.ends_with("_size") || name == "get_num_groups").into());
        }
        let groups = |dimension: usize| launch.global[dimension] / launch.local[dimension];
        let digit = |number: usize, radix: &dyn Fn(usize) -> usize| {
            number / (0..dimension).map(radix).product::<usize>() % radix(dimension)
        };
        let (local_id, group_id) = (
            digit(item, &|dimension| launch.local[dimension]),
            digit(self.memory.group, &groups),
        );
        let plain = |n: usize| Value::Bits(n as u64);
        match name {
            "get_global_id" => {
                let within = plain(group_id * launch.local[dimension] + local_id);
                self.memory.scalars(
                    Op::Add,
                    Scalar::ULong,
                    &plain(launch.offset[dimension]),
                    &within,
                )
            }
            "get_local_id" => plain(local_id),
            "get_group_id" => plain(group_id),
            "get_global_size" => plain(launch.global[dimension]),
            "get_local_size" => plain(launch.local[dimension]),
            "get_num_groups" => plain(groups(dimension)),
            _ => plain(launch.offset[dimension]),
        }
    }
}
