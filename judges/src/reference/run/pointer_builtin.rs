//! The built-in functions that take a pointer or an image.

use super::Machine;
use super::builtin::Call;
use super::memory::{Access, Target};
use super::race::Touch;
use super::value::{Byte, Value};
use crate::case::Arg;
use crate::reference::types::{Space, Type};
use crate::scalar::Scalar;
use half::f16;

/// The value of `CLK_ADDRESS_CLAMP_TO_EDGE`.
const CLAMP_TO_EDGE: u64 = 2;

/// A driver may flush the smallest halves, and keep any NaN.
fn is_portable(half: f16) -> bool {
    half.is_normal() || half == f16::ZERO
}

fn half_to_float(half: &Value) -> Value {
    let half = half.bits().map(|bits| f16::from_bits(bits as u16));
    Value::from_exact(
        Scalar::Float,
        half.filter(|&it| is_portable(it)).map(f64::from),
    )
}

/// The `half` that is exactly `float`.
fn float_to_half(float: &Value) -> Value {
    let nearest = float
        .bits()
        .map(|bits| f16::from_f32(f32::from_bits(bits as u32)));
    let half = nearest.map(|it| Value::Bits(it.to_bits().into()));
    half.filter(|it| half_to_float(it) == *float)
        .unwrap_or(Value::Unknown)
}

/// The value of a sampler argument, if it is one for whole coordinates.
pub fn sampler(words: &[String; 3]) -> Option<u64> {
    match words.each_ref().map(String::as_str) {
        [
            "NORMALIZED_COORDS_FALSE",
            "ADDRESS_CLAMP_TO_EDGE",
            "FILTER_NEAREST",
        ] => Some(CLAMP_TO_EDGE),
        ["NORMALIZED_COORDS_FALSE", "ADDRESS_CLAMP", "FILTER_NEAREST"] => Some(2 * CLAMP_TO_EDGE),
        _ => None,
    }
}

/// What `fract` and its kin return and store for one lane, where every device agrees.
fn two_results(name: &str, scalar: Scalar, x: f64, y: Option<f64>) -> Option<(Value, Value)> {
    let float = |x| Value::from_exact(scalar, Some(x));
    let int = |n: f64| Value::from_integer(Scalar::Int, Some(n as i128));
    Some(match name {
        "fract" if x > 0.0 => (float(x.fract()), float(x.floor())),
        "modf" if x > 0.0 => (float(x.fract()), float(x.trunc())),
        "frexp" if x > 0.0 => {
            let exponent = (x.to_bits() >> 52) as i32 - 1022;
            (float(x * 2f64.powi(-exponent)), int(exponent.into()))
        }
        // `lgamma_r` is not here: its value is inexact, and NVIDIA stores 0 for a positive sign.
        "sincos" if x == 0.0 => (float(x), float(1.0)),
        "remquo" if y == Some(4.0) && (1.0..28.0).contains(&x) => {
            let quotient = (x / 4.0).round_ties_even();
            (float(x - quotient * 4.0), int(quotient))
        }
        _ => return None,
    })
}

/// The access through argument `index`, which is a pointer, to what it points to.
fn access_through(call: &Call, index: usize) -> (Access, Type) {
    let (ty, space) = call.types[index]
        .pointee()
        .expect("the signature has a pointer here");
    let pointer = call.args[index].pointer();
    (
        Access {
            item: call.item,
            pointer,
            space,
            size: ty.size(),
            align: ty.align(),
        },
        ty.clone(),
    )
}

impl Machine<'_> {
    pub(super) fn pointer_builtin(&mut self, call: &Call) -> Value {
        match call.name {
            "prefetch" => {
                self.memory.conduct.undefined = true;
                Value::Unknown
            }
            "wait_group_events" => Value::Unknown,
            "async_work_group_copy" | "async_work_group_strided_copy" => self.copy(call),
            "read_imageui" | "write_imageui" => self.image(call),
            name if name.starts_with("vload") || name.starts_with("vstore") => {
                self.load_or_store(call)
            }
            name if name.starts_with("atom") => self.atomic(call),
            _ => self.with_second_result(call),
        }
    }

    /// The promises are for each element by itself. Which work-item copies which is left open, so any may.
    fn copy(&mut self, call: &Call) -> Value {
        let number = |index: usize| call.args[index].integer(Scalar::ULong);
        let stride = if call.args.len() == 5 {
            number(3)
        } else {
            Some(1)
        };
        let count = number(2).unwrap_or(0).min(1 << 16);
        for element in (0..count)
            .skip(self.items - 1 - call.item)
            .step_by(self.items)
        {
            let [to, from] = [0, 1].map(|index| {
                let (access, _) = access_through(call, index);
                let steps = if access.space == Space::Global {
                    stride.map(|it| it * element)
                } else {
                    Some(element)
                };
                Access {
                    pointer: access.pointer.map(|it| it.moved(steps, access.size)),
                    ..access
                }
            });
            let bytes = self.memory.read(from);
            self.memory.write(to, &bytes);
        }
        Value::Bits(0)
    }

    fn load_or_store(&mut self, call: &Call) -> Value {
        let storing = call.args.len() == 3;
        let (mut access, element) = access_through(call, call.args.len() - 1);
        let halves = element.element() == Scalar::Half;
        access.size *= if storing { call.types[0] } else { call.result }.lanes();
        let offset = call.args[call.args.len() - 2].integer(Scalar::Long);
        self.memory.conduct.undefined |= offset.is_none_or(|offset| offset < 0);
        access.pointer = access.pointer.map(|pointer| {
            let moved = pointer.packed().moved(offset, access.size);
            moved.moved(Some(0), element.size())
        });
        if storing {
            let lanes = call.args[0].lanes().iter().map(|lane| {
                if halves {
                    float_to_half(lane)
                } else {
                    lane.clone()
                }
            });
            let bytes: Vec<Byte> = lanes
                .flat_map(|lane| self.memory.encode(&lane, &element))
                .collect();
            self.memory.write(access, &bytes);
            return Value::Unknown;
        }
        let bytes = self.memory.read(access);
        let lanes = bytes
            .chunks(element.size())
            .map(|lane| self.memory.decode(lane, &element));
        Value::from_lanes(lanes.map(|lane| if halves { half_to_float(&lane) } else { lane }))
    }

    fn atomic(&mut self, call: &Call) -> Value {
        let (access, ty) = access_through(call, 0);
        let (object, start) = match self.memory.resolve(access) {
            Target::Inside { object, start } => (object, start),
            Target::Stray => return Value::Bits(0),
            Target::Among(objects) => {
                objects
                    .into_iter()
                    .for_each(|object| self.memory.spoil(call.item, object));
                return Value::Unknown;
            }
        };
        let scalar = ty.element();
        let bytes: Vec<Byte> = (start..start + access.size)
            .map(|at| self.memory.peek((object, at)))
            .collect();
        let old = self.memory.decode(&bytes, &ty);
        let operand = |index: usize| {
            call.args
                .get(index)
                .map_or(Some(1), |arg| arg.integer(scalar))
        };
        let signed = u8::from(scalar.is_signed());
        let (touch, operation): (Touch, fn(i128, i128, i128) -> i128) =
            match call.name.split_once('_') {
                Some((_, "add" | "inc")) => (Touch::Atomic(0), |a, b, _| a + b),
                Some((_, "sub" | "dec")) => (Touch::Atomic(0), |a, b, _| a - b),
                Some((_, "and")) => (Touch::Atomic(1), |a, b, _| a & b),
                Some((_, "or")) => (Touch::Atomic(2), |a, b, _| a | b),
                Some((_, "xor")) => (Touch::Atomic(3), |a, b, _| a ^ b),
                Some((_, "min")) => (Touch::Atomic(4 + signed), |a, b, _| a.min(b)),
                Some((_, "max")) => (Touch::Atomic(6 + signed), |a, b, _| a.max(b)),
                Some((_, "cmpxchg")) => (Touch::Other, |a, b, c| if a == b { c } else { a }),
                _ => (Touch::Other, |_, b, _| b),
            };
        let new = old
            .integer(scalar)
            .zip(operand(1))
            .zip(operand(2))
            .map(|((a, b), c)| operation(a, b, c));
        for (at, byte) in (start..).zip(self.memory.encode(&Value::from_integer(scalar, new), &ty))
        {
            self.memory.touch(call.item, (object, at), touch);
            self.memory.objects[object].bytes[at] = byte;
        }
        if self.memory.races.contended.contains(&(object, start)) {
            Value::Unknown
        } else {
            old
        }
    }

    fn with_second_result(&mut self, call: &Call) -> Value {
        let (access, ty) = access_through(call, call.args.len() - 1);
        let scalar = call.result.element();
        let (returned, stored): (Vec<Value>, Vec<Value>) = (0..call.result.lanes())
            .map(|lane| {
                let operand = |index: usize| call.args[index].lanes().get(lane)?.real(scalar);
                let results =
                    operand(0).and_then(|x| two_results(call.name, scalar, x, operand(1)));
                results.unwrap_or((Value::Unknown, Value::Unknown))
            })
            .unzip();
        let bytes = self.memory.encode(&Value::from_lanes(stored), &ty);
        self.memory.write(access, &bytes);
        Value::from_lanes(returned)
    }

    /// Reads or writes a pixel of four `uint`s, at integer coordinates.
    fn image(&mut self, call: &Call) -> Value {
        let reading = call.name == "read_imageui";
        let pixel = Type::Vector(Scalar::UInt, 4);
        let index = call.args[0].bits().unwrap_or_default() as usize;
        let (Arg::Image { size, .. }, Some(object)) =
            (&self.launch.args[index], self.argument_objects[index])
        else {
            return Value::Unknown;
        };
        let to_edge = reading && call.args[1].bits() == Some(CLAMP_TO_EDGE);
        let point = call.args[if reading { 2 } else { 1 }].lanes();
        let [width, height, _] = size.map(|extent| extent as i128);
        let position = point[0]
            .integer(Scalar::Int)
            .zip(point[1].integer(Scalar::Int))
            // Drivers take coordinates through `float`, and the largest come back as another pixel's.
            .filter(|(x, y)| !to_edge || *x.max(y) < 1 << 30)
            .map(|(x, y)| {
                let nearest = (x.clamp(0, width - 1), y.clamp(0, height - 1));
                (to_edge || nearest == (x, y)).then_some(nearest.1 * width + nearest.0)
            });
        if position == Some(None) {
            if !reading {
                self.memory.conduct.go_astray();
            }
            return self.memory.zero(&pixel);
        }
        let pointer = Some(
            self.memory
                .pointer_to(object)
                .moved(position.flatten(), pixel.size()),
        );
        let access = Access {
            item: call.item,
            pointer,
            space: Space::Global,
            size: pixel.size(),
            align: 1,
        };
        if reading {
            let bytes = self.memory.read(access);
            return self.memory.decode(&bytes, &pixel);
        }
        let bytes = self.memory.encode(call.args[2], &pixel);
        self.memory.write(access, &bytes);
        Value::Unknown
    }
}
