//! The built-in functions, by what they do. A name that is not here is refused.

use super::{ImageKind, Rounding};

/// An enum whose variants are spelt as the functions are.
macro_rules! functions {
    ($(#[$doc:meta])* $enum:ident { $($name:ident)+ }) => {
        $(#[$doc])*
        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $enum { $($name),+ }

        impl $enum {
            #[allow(dead_code, reason = "not every kind is gone through")]
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),+ }
            }

            fn parse(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)+ _ => None }
            }
        }
    };
    ($(#[$doc:meta])* $enum:ident { $($hazard:ident: $($name:ident)+;)+ }) => {
        functions! { $(#[$doc])* $enum { $($($name)+)+ } }

        impl $enum {
            pub fn hazard(self) -> Hazard {
                match self { $($(Self::$name)|+ => Hazard::$hazard),+ }
            }
        }
    };
}

/// What a name in the typed program stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Query(Query),
    Pure(Pure),
    TwoResults(TwoResults),
    Atomic(Atomic),
    Transfer(Transfer),
    Image(ImageFunction),
    Barrier,
    Fence(Fence),
    Prefetch,
    /// An asynchronous copy, and the wait for it.
    Copy,
    Wait,
}

impl Builtin {
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "barrier" => Some(Self::Barrier),
            "async_work_group_copy" | "async_work_group_strided_copy" => Some(Self::Copy),
            "wait_group_events" => Some(Self::Wait),
            "prefetch" => Some(Self::Prefetch),
            // `atom_add` is the same function as `atomic_add`, which needs no pragma.
            _ if let Some(operation) = name.strip_prefix("atom_") => {
                Atomic::parse(&format!("atomic_{operation}")).map(Self::Atomic)
            }
            _ => (Query::parse(name).map(Self::Query))
                .or_else(|| Pure::parse(name).map(Self::Pure))
                .or_else(|| TwoResults::parse(name).map(Self::TwoResults))
                .or_else(|| Atomic::parse(name).map(Self::Atomic))
                .or_else(|| ImageFunction::parse(name).map(Self::Image))
                .or_else(|| Fence::parse(name).map(Self::Fence))
                .or_else(|| Transfer::parse(name).map(Self::Transfer)),
        }
    }
}

functions! {
    /// A question about one dimension of the launch.
    Query {
        get_global_id get_local_id get_group_id get_global_offset
        get_global_size get_local_size get_num_groups
    }
}

impl Query {
    /// Whether all work-items of a group get one answer.
    pub fn is_uniform(self) -> bool {
        match self {
            Self::get_global_id | Self::get_local_id => false,
            Self::get_group_id
            | Self::get_global_offset
            | Self::get_global_size
            | Self::get_local_size
            | Self::get_num_groups => true,
        }
    }

    /// The answer for a dimension above 2.
    pub fn beyond_last_dimension(self) -> u64 {
        match self {
            Self::get_global_id
            | Self::get_local_id
            | Self::get_group_id
            | Self::get_global_offset => 0,
            Self::get_global_size | Self::get_local_size | Self::get_num_groups => 1,
        }
    }
}

/// How a driver's version of a function can be undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    /// It cannot: it is plain arithmetic and comparisons in every library.
    None,
    /// Its code is harmless at run time, but may fold to poison for a constant argument.
    Folding,
    /// It negates or subtracts in the type of its operands, which may be signed.
    Overflow,
    /// It has a precondition, so lowering spells it out and no driver may see it.
    Precondition,
}

functions! {
    /// A function without effects. Its result is uniform if its arguments are.
    Pure {
        None:
            get_work_dim get_image_width get_image_height get_image_depth get_image_array_size get_image_dim
            get_image_channel_data_type get_image_channel_order
            any all upsample fabs fmin fmax min max clamp mad fma mix step smoothstep sign copysign
            select bitselect shuffle shuffle2 dot cross degrees radians signbit sqrt rsqrt
            native_sqrt native_rsqrt native_divide native_recip
            half_sqrt half_rsqrt half_divide half_recip
            length distance normalize fast_length fast_distance fast_normalize
            isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater
            isordered isunordered isfinite isinf isnan isnormal;
        Folding:
            acos acosh acospi asin asinh asinpi atan atanh atanpi atan2 atan2pi cbrt ceil cos cosh
            cospi erf erfc exp exp2 exp10 expm1 fdim floor fmod hypot ilogb ldexp lgamma log log2
            log10 log1p logb maxmag minmag nan nextafter pow pown powr remainder rint rootn round
            sin sinh sinpi tan tanh tanpi tgamma trunc
            half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr
            half_sin half_tan native_cos native_exp native_exp2 native_exp10 native_log
            native_log2 native_log10 native_powr native_sin native_tan
            clz popcount add_sat sub_sat mad_sat hadd rhadd mul_hi rotate;
        Overflow: abs abs_diff;
        Precondition: mul24 mad24 mad_hi;
    }
}

functions! {
    /// A function that stores a second result through its last argument.
    TwoResults { sincos fract modf frexp lgamma_r remquo }
}

functions! {
    Atomic {
        atomic_add atomic_sub atomic_xchg atomic_inc atomic_dec atomic_cmpxchg
        atomic_min atomic_max atomic_and atomic_or atomic_xor
    }
}

functions! {
    Fence { mem_fence read_mem_fence write_mem_fence }
}

functions! {
    ImageFunction {
        read_imagef read_imageh read_imagei read_imageui
        write_imagef write_imageh write_imagei write_imageui
    }
}

/// The functions that give how far each coordinate of an image runs.
pub(crate) fn image_extents(kind: ImageKind) -> &'static [Pure] {
    use Pure::{get_image_array_size, get_image_depth, get_image_height, get_image_width};
    match kind {
        ImageKind::D1 | ImageKind::D1Buffer => &[get_image_width],
        ImageKind::D1Array => &[get_image_width, get_image_array_size],
        ImageKind::D2 => &[get_image_width, get_image_height],
        ImageKind::D2Array => &[get_image_width, get_image_height, get_image_array_size],
        ImageKind::D3 => &[get_image_width, get_image_height, get_image_depth],
    }
}

/// `vload*` or `vstore*`. The lanes are those of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transfer {
    pub stores: bool,
    /// Memory holds halves.
    pub half: bool,
    /// Three lanes are four elements apart.
    pub padded: bool,
    pub rounding: Option<Rounding>,
}

impl Transfer {
    fn parse(name: &str) -> Option<Self> {
        let stored = name.strip_prefix("vstore");
        let rest = stored.or_else(|| name.strip_prefix("vload"))?;
        let padded = rest.strip_prefix("a_half");
        let half = padded.or_else(|| rest.strip_prefix("_half"));
        let suffix = half
            .unwrap_or(rest)
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let rounding = [
            None,
            Some(Rounding::NearestEven),
            Some(Rounding::Zero),
            Some(Rounding::Up),
            Some(Rounding::Down),
        ]
        .into_iter()
        .find(|&rounding| rounding_suffix(rounding) == suffix)?;
        Some(Self {
            stores: stored.is_some(),
            half: half.is_some(),
            padded: padded.is_some(),
            rounding,
        })
    }
}

pub(crate) fn rounding_suffix(rounding: Option<Rounding>) -> &'static str {
    match rounding {
        None => "",
        Some(Rounding::NearestEven) => "_rte",
        Some(Rounding::Zero) => "_rtz",
        Some(Rounding::Up) => "_rtp",
        Some(Rounding::Down) => "_rtn",
    }
}

/// A small function of ours, which the printer defines on first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    /// Division and remainder that never trap.
    Divide,
    Remainder,
    /// `abs_diff` of signed operands, worked out in the unsigned type.
    Distance,
    /// From a float, with some value for NaN and for what is out of range.
    ToInteger {
        saturate: bool,
        rounding: Option<Rounding>,
    },
    /// `(size, stride, reach)`: how many positions `stride` apart have `reach` bytes after them.
    Count,
    /// `(coordinates, dimensions)`: finite coordinates that name the same pixel.
    LimitCoordinates,
    /// `(value, zero)`: the value, xor-ed with a zero.
    Hide,
    /// A zero that compilers cannot see through, made from any `ulong` that they do not know.
    OpaqueZero,
    /// `vload_half` and `vstore_half`, from and to a value of `ushort`s.
    FromHalves,
    ToHalves(Option<Rounding>),
    Half(HalfStep),
}

/// A step in the emulation of `half`, whose values are `ushort`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HalfStep {
    /// To and from `float`.
    Widen,
    Narrow(Rounding),
    NextAfter,
    /// NVIDIA's `sign` drops that of a zero.
    Sign,
    /// The sign that `lgamma_r` stores. NVIDIA's stores 0 for most.
    GammaSign,
    // These give a `float` that narrows, in the default mode at least, as the exact result would.
    /// From `double`. What is inexact gets an odd last bit, so it never looks like a tie.
    RoundToOdd,
    /// A device's own division and root may be a few units off.
    Divide,
    Sqrt,
    Fma,
    /// `(value, its floor)`.
    Fract,
}

/// The integer channel types, which are printed by name since drivers number them differently.
pub(crate) const INTEGER_CHANNELS: [(&str, i128); 6] = [
    ("CLK_SIGNED_INT8", 0x10D7),
    ("CLK_SIGNED_INT16", 0x10D8),
    ("CLK_SIGNED_INT32", 0x10D9),
    ("CLK_UNSIGNED_INT8", 0x10DA),
    ("CLK_UNSIGNED_INT16", 0x10DB),
    ("CLK_UNSIGNED_INT32", 0x10DC),
];

#[cfg(test)]
mod tests {
    use super::Builtin;

    #[test]
    fn every_function_of_the_validator_is_known_and_no_other() {
        for declaration in
            webcl_validator::builtins::declarations(webcl_validator::Profile::OpenCl12)
        {
            let name = declaration.split(['(', ' ']).nth(1).unwrap();
            assert!(Builtin::parse(name).is_some(), "{declaration}");
        }
        for name in ["printf", "get_sub_group_id", "atom_load", "vload4_x", "is"] {
            assert_eq!(Builtin::parse(name), None);
        }
    }
}
