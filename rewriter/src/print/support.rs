//! The typedefs and small functions that the output relies on, each written on first use.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Printer;
use crate::ir::offset::{FAR_ABOVE, FAR_BELOW};
use crate::ir::{
    self, Addressing, Clearing, PACKED_REACH, Rounding, Sampler, Scalar, TAG_SHIFT, Ty, limits,
    rounding_suffix,
};

#[derive(Default)]
pub(super) struct Support {
    names: FxHashSet<String>,
    text: String,
    half: bool,
    double: bool,
    other_extensions: BTreeSet<&'static str>,
}

impl Support {
    /// Returns `name`, and defines it if it is new.
    pub fn add(&mut self, name: String, define: impl FnOnce(&str) -> String) -> String {
        if !self.names.contains(&name) {
            self.text.push_str(&define(&name));
            self.text.push('\n');
            self.names.insert(name.clone());
        }
        name
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Records that the output computes with this type.
    pub fn note(&mut self, scalar: Scalar) {
        self.half |= scalar == Scalar::Half;
        self.double |= scalar == Scalar::Double;
    }

    pub fn enable(&mut self, extension: &'static str) {
        self.other_extensions.insert(extension);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pragmas(&self, contraction_off: bool) -> String {
        let pragmas = [
            (self.half, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"),
            (
                self.double,
                "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
            ),
            (contraction_off, "#pragma OPENCL FP_CONTRACT OFF\n"),
        ];
        pragmas
            .iter()
            .filter(|pragma| pragma.0)
            .map(|pragma| pragma.1.to_owned())
            .chain(
                self.other_extensions
                    .iter()
                    .map(|name| format!("#pragma OPENCL EXTENSION {name} : enable\n")),
            )
            .collect()
    }
}

/// `value` as a `ty`, in each lane if that is a vector.
fn cast(ty: Ty, value: &str) -> String {
    let scalar = ty.scalar().unwrap_or(Scalar::Int).name();
    match ty.lanes() {
        1 => format!("({scalar}){value}"),
        lanes => format!("({scalar}{lanes})(({scalar}){value})"),
    }
}

impl Printer<'_> {
    /// The name of a function whose first operand is a `from`, and whose result is a `to`.
    pub(super) fn support_function(&mut self, function: ir::Support, from: Ty, to: Ty) -> String {
        match function {
            ir::Support::Divide => self.safe_division("/", to),
            ir::Support::Remainder => self.safe_division("%", to),
            ir::Support::Distance => self.safe_distance(from),
            ir::Support::ToInteger { saturate, rounding } => {
                self.safe_conversion(from, to, saturate, rounding)
            }
            ir::Support::Count => self.count(),
            ir::Support::LimitCoordinates => self.limit_coordinates(),
            ir::Support::Hide => self.hide(to),
            ir::Support::OpaqueZero => self.opaque_zero(),
            ir::Support::FromHalves => self.load_half(to),
            ir::Support::ToHalves(rounding) => self.store_half(from, rounding),
            ir::Support::Half(step) => self.half_step(step, to.lanes()),
        }
    }

    /// Division or remainder that never traps.
    fn safe_division(&mut self, symbol: &str, ty: Ty) -> String {
        let t = self.type_name(ty);
        let scalar = ty.scalar().unwrap_or(Scalar::Int);
        self.support.add(format!("_wcl_{}_{t}", if symbol == "/" { "div" } else { "rem" }), |name| {
            let number = |value: &str| cast(ty, value);
            let least = number(&format!("(-{}L - 1)", limits(scalar).1));
            let overflows = format!(" | ((a == {least}) & (b == {}))", number("-1"));
            let overflows = if scalar.is_signed() { &overflows } else { "" };
            let (zero, one) = (number("0"), number("1"));
            format!("{t} {name}({t} a, {t} b) {{ return a {symbol} (((b == {zero}){overflows}) ? {one} : b); }}")
        })
    }

    /// `abs` or `abs_diff` of signed operands, worked out in the unsigned type.
    fn safe_distance(&mut self, ty: Ty) -> String {
        let (t, u) = (self.type_name(ty), self.type_name(ty.unsigned()));
        self.support.add(format!("_wcl_distance_{t}"), |name| {
            format!("{u} {name}({t} a, {t} b) {{ return as_{u}(max(a, b)) - as_{u}(min(a, b)); }}")
        })
    }

    /// A float-to-integer conversion that gives some value for NaN and for what is out of range.
    fn safe_conversion(
        &mut self,
        from: Ty,
        to: Ty,
        saturate: bool,
        rounding: Option<Rounding>,
    ) -> String {
        let (f, t) = (self.type_name(from), self.type_name(to));
        let wide = if from.is_half() {
            Ty::Num(Scalar::Float, from.lanes())
        } else {
            from
        };
        // As in hardware, narrow types are reached through `int`.
        let through = if to.with_lanes(1).size() < 4 {
            Ty::INT.with_lanes(to.lanes())
        } else {
            to
        };
        let (w, i) = (self.type_name(wide), self.type_name(through));
        let suffix = rounding_suffix(rounding);
        self.support.add(format!("_wcl_{f}_to_{t}{}{suffix}", if saturate { "_sat" } else { "" }), |name| {
            let convert = |ty: &str, value: &str| if to.lanes() == 1 { format!("({ty})({value})") } else { format!("convert_{ty}({value})") };
            if saturate {
                return format!("{t} {name}({f} x) {{ return convert_{t}_sat{suffix}(x == x ? x : ({f})(0)); }}");
            }
            let round = match rounding {
                None | Some(Rounding::Zero) => "",
                Some(Rounding::NearestEven) => "rint",
                Some(Rounding::Up) => "ceil",
                Some(Rounding::Down) => "floor",
            };
            let bits = through.with_lanes(1).size() * 8;
            let limited = if to.lanes() == 1 && through.is_signed() {
                // Choosing after the conversion keeps the test off the path to an index.
                format!("fabs(r) < ({w})(0x1p{0}f) ? ({i})r : ({i})(-0x1p{0}f)", bits - 1)
            } else if through.is_signed() {
                format!("fabs(r) < ({w})(0x1p{0}f) ? r : ({w})(-0x1p{0}f)", bits - 1)
            } else {
                format!("((r > ({w})(-1.0f)) & (r < ({w})(0x1p{bits}f))) ? r : ({w})(0.0f)")
            };
            let widened = if wide == from { "x".to_owned() } else { convert(&w, "x") };
            let result = if through == to { convert(&i, &limited) } else { convert(&t, &convert(&i, &limited)) };
            format!("{t} {name}({f} x) {{ {w} r = {round}({widened}); return {result}; }}")
        })
    }

    pub(super) fn saturate(&mut self) -> String {
        self.support.add("_wcl_saturate".into(), |name| {
            format!("ulong {name}(ulong i, long limit) {{ return (long)i > limit ? limit * {FAR_ABOVE} : (long)i < -limit ? limit * {FAR_BELOW} : (long)i; }}")
        })
    }

    /// A pointer that is too far away keeps its tag, and so stays outside every object.
    pub(super) fn pack(&mut self) -> String {
        self.support.add("_wcl_pack".into(), |name| {
            format!("ulong {name}(ulong tag, ulong offset) {{ return (tag << {TAG_SHIFT}) + (ulong)min(max((long)offset, -{PACKED_REACH}L), {PACKED_REACH}L); }}")
        })
    }

    /// How many positions `stride` apart have `reach` bytes of the object after them.
    fn count(&mut self) -> String {
        self.support.add("_wcl_count".into(), |name| {
            format!("ulong {name}(ulong size, ulong stride, ulong reach) {{ return size < reach ? 0 : (size - reach) / stride + 1; }}")
        })
    }

    /// Brings a coordinate that is NaN, infinite or huge to one that is still outside the image, and
    /// is at the same place in a repeating or mirrored one.
    fn limit_coordinates(&mut self) -> String {
        let one = self.support.add("_wcl_coordinate".into(), |name| {
            format!(
                "float {name}(float c, int extent) {{
    float beyond = (float)((max(extent, 32767) | 1) + 3);
    return fabs(c) < beyond ? c : copysign(beyond + 2.0f, c) + (fabs(c) < 0x1p24f ? c - (float)((int)c & ~1) : 0.0f);
}}"
            )
        });
        self.support.add("_wcl_coordinates".into(), |name| {
            format!("float2 {name}(float2 c, int2 extent) {{ return (float2)({one}(c.x, extent.x), {one}(c.y, extent.y)); }}")
        })
    }

    fn hide(&mut self, ty: Ty) -> String {
        let lane = match ty.with_lanes(1).size() {
            1 => Scalar::UChar,
            2 => Scalar::UShort,
            4 => Scalar::UInt,
            _ => Scalar::ULong,
        };
        let unsigned = Ty::Num(lane, ty.lanes());
        let (t, u) = (self.type_name(ty), self.type_name(unsigned));
        self.support.add(format!("_wcl_hide_{t}"), |name| {
            let zero = cast(unsigned, "zero");
            format!("{t} {name}({t} x, ulong zero) {{ return as_{t}(({u})(as_{u}(x) ^ {zero})); }}")
        })
    }

    /// A fourth power is 0 or 1 modulo 16, which compilers do not know. Negating leaves no bit known.
    fn opaque_zero(&mut self) -> String {
        self.support.add("_wcl_zero_of".into(), |name| {
            format!("ulong {name}(ulong any) {{ ulong x = any >> 12; x *= x; return -((x * x & 14) >> 1); }}")
        })
    }

    /// Sets `size` bytes of local memory. Where the group shares the work, the first two rounds are
    /// outside the loop, since most tiles need no more.
    pub(super) fn clear(&mut self, manner: Clearing, byte: u8) -> String {
        let (word, _) = self.view(Ty::UINT, 4, true);
        let (attribute, suffix) = match manner {
            Clearing::Shared | Clearing::Sized(_) => ("", ""),
            Clearing::OutOfLine => ("__attribute__((noinline)) ", "_apart"),
            Clearing::Alone => ("", "_alone"),
        };
        let verb = if byte == 0 { "clear" } else { "fill" };
        let bytes = u32::from_le_bytes([byte; 4]);
        let (first, step, is_covered) = match manner {
            Clearing::Sized([x, y, z]) => {
                let id = |at, size| if size > 1 { format!("(uint)get_local_id({at})") } else { "0u".into() };
                let first = format!("({} * {y}u + {}) * {x}u + {}", id(2, z), id(1, y), id(0, x));
                (first, format!("{x}u * {y}u * {z}u"), "step <= words || ")
            }
            _ => (
                "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)".into(),
                "get_local_size(0) * get_local_size(1) * get_local_size(2)".into(),
                "",
            ),
        };
        self.support.add(format!("_wcl_{verb}{suffix}"), |name| {
            let body = match manner {
                Clearing::Alone => format!(
                    "    for (ulong i = 0; i < size / 4; i++) ((local {word} *)base)[i] = {bytes}u;
    for (ulong i = size & ~3UL; i < size; i++) base[i] = {byte};"
                ),
                _ => format!(
                    "    uint first = {first};
    uint step = {step};
    uint words = size / 4;
    if ({is_covered}first < words) ((local {word} *)base)[first] = {bytes}u;
    if (step < words && first < words - step) ((local {word} *)base)[first + step] = {bytes}u;
    if (2 * step < words) for (uint i = first + 2 * step; i < words; i += step) ((local {word} *)base)[i] = {bytes}u;
    if (size % 4 != 0) for (uint i = first + words * 4; i < (uint)size; i += step) base[i] = {byte};"
                ),
            };
            format!("{attribute}void {name}(local uchar *base, ulong size) {{\n{body}\n}}")
        })
    }

    pub(super) fn sampler(&mut self, sampler: Sampler) -> String {
        let coordinates = if sampler.normalized { "TRUE" } else { "FALSE" };
        let filter = if sampler.linear { "LINEAR" } else { "NEAREST" };
        let addressing = match sampler.addressing {
            Addressing::ClampToEdge => "CLAMP_TO_EDGE",
            Addressing::Clamp => "CLAMP",
            Addressing::Repeat => "REPEAT",
            Addressing::MirroredRepeat => "MIRRORED_REPEAT",
        };
        let number = u8::from(sampler.normalized)
            + 2 * u8::from(sampler.linear)
            + 4 * sampler.addressing as u8;
        self.support.add(format!("_wcl_sampler{number}"), |name| {
            format!("constant sampler_t {name} = CLK_NORMALIZED_COORDS_{coordinates} | CLK_ADDRESS_{addressing} | CLK_FILTER_{filter};")
        })
    }
}
