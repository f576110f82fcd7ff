//! The macros that every program starts with (OpenCL 1.1, sections 6.9 and 6.11).

use crate::options::Extensions;
use crate::token::TokenKind;
use crate::{Extension, Profile};

pub(crate) struct Predefined {
    pub name: &'static str,
    value: Value,
    /// Its text in OpenCL C 1.2, if that differs.
    in_1_2: Option<&'static str>,
    /// It is defined only if the host has enabled this.
    needs: Option<Extension>,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// What follows the name in a `#define`: a `(` at its very start opens parameters.
    Text(&'static str),
    /// A constant that C cannot spell.
    Token(TokenKind),
    File,
    Line,
    Counter,
    /// Refused when it is expanded, which catches every way of spelling it.
    AddressNone,
    /// It is not defined.
    Absent,
}

impl Predefined {
    pub(super) fn value(&self, profile: Profile) -> Value {
        self.in_1_2
            .filter(|_| profile.declares_1_2())
            .map_or(self.value, Value::Text)
    }

    pub(super) fn is_defined(&self, extensions: Extensions, profile: Profile) -> bool {
        self.needs.is_none_or(|needed| extensions.has(needed))
            && !matches!(self.value(profile), Value::Absent)
    }

    const fn in_1_2(self, text: &'static str) -> Self {
        Self {
            in_1_2: Some(text),
            ..self
        }
    }
}

const fn computed(name: &'static str, value: Value) -> Predefined {
    Predefined {
        name,
        value,
        in_1_2: None,
        needs: None,
    }
}

const fn text(name: &'static str, text: &'static str) -> Predefined {
    computed(name, Value::Text(text))
}

const fn with(extension: Extension, name: &'static str, text: &'static str) -> Predefined {
    Predefined {
        name,
        value: Value::Text(text),
        in_1_2: None,
        needs: Some(extension),
    }
}

const KERNEL_EXEC: &str = "(X, typen) __kernel __attribute__((work_group_size_hint(X, 1, 1))) \
                           __attribute__((vec_type_hint(typen)))";

pub(crate) const PREDEFINED: &[Predefined] = &[
    // The language and the device.
    computed("__FILE__", Value::File),
    computed("__LINE__", Value::Line),
    computed("__COUNTER__", Value::Counter),
    text("__STDC__", "1"),
    text("__STDC_VERSION__", "199901L"),
    text("__OPENCL_VERSION__", "110").in_1_2("120"),
    text("__OPENCL_C_VERSION__", "110").in_1_2("120"),
    text("CL_VERSION_1_0", "100"),
    text("CL_VERSION_1_1", "110"),
    computed("CL_VERSION_1_2", Value::Absent).in_1_2("120"),
    text("__ENDIAN_LITTLE__", "1"),
    text("__IMAGE_SUPPORT__", "1"),
    text("NULL", " ((void *)0)"),
    text("__kernel_exec", KERNEL_EXEC),
    text("kernel_exec", KERNEL_EXEC),
    // A program does not learn the time of its build.
    text("__DATE__", "\"Jan  1 1970\""),
    text("__TIME__", "\"00:00:00\""),
    // Extensions.
    text("cl_khr_byte_addressable_store", "1"),
    text("cl_khr_global_int32_base_atomics", "1"),
    text("cl_khr_global_int32_extended_atomics", "1"),
    text("cl_khr_local_int32_base_atomics", "1"),
    text("cl_khr_local_int32_extended_atomics", "1"),
    with(Extension::Fp16, "cl_khr_fp16", "1"),
    with(Extension::Fp64, "cl_khr_fp64", "1"),
    with(
        Extension::Int64BaseAtomics,
        "cl_khr_int64_base_atomics",
        "1",
    ),
    with(
        Extension::Int64ExtendedAtomics,
        "cl_khr_int64_extended_atomics",
        "1",
    ),
    with(Extension::Image3dWrites, "cl_khr_3d_image_writes", "1"),
    // Integers.
    text("CHAR_BIT", "8"),
    text("CHAR_MAX", "127"),
    text("CHAR_MIN", " (-127 - 1)"),
    text("SCHAR_MAX", "127"),
    text("SCHAR_MIN", " (-127 - 1)"),
    text("UCHAR_MAX", "255"),
    text("SHRT_MAX", "32767"),
    text("SHRT_MIN", " (-32767 - 1)"),
    text("USHRT_MAX", "65535"),
    text("INT_MAX", "2147483647"),
    text("INT_MIN", " (-2147483647 - 1)"),
    text("UINT_MAX", "0xffffffff"),
    text("LONG_MAX", "0x7fffffffffffffffL"),
    text("LONG_MIN", " (-0x7fffffffffffffffL - 1)"),
    text("ULONG_MAX", "0xffffffffffffffffUL"),
    // `float`.
    computed("INFINITY", Value::Token(TokenKind::FloatInfinity)),
    computed("HUGE_VALF", Value::Token(TokenKind::FloatInfinity)),
    computed("NAN", Value::Token(TokenKind::FloatNan)),
    text("MAXFLOAT", "0x1.fffffep127f"),
    text("FP_ILOGB0", " (-2147483647 - 1)"),
    text("FP_ILOGBNAN", "2147483647"),
    text("FLT_DIG", "6"),
    text("FLT_MANT_DIG", "24"),
    text("FLT_MAX_10_EXP", "38"),
    text("FLT_MAX_EXP", "128"),
    text("FLT_MIN_10_EXP", " (-37)"),
    text("FLT_MIN_EXP", " (-125)"),
    text("FLT_RADIX", "2"),
    text("FLT_MAX", "0x1.fffffep127f"),
    text("FLT_MIN", "0x1.0p-126f"),
    text("FLT_EPSILON", "0x1.0p-23f"),
    text("M_E_F", "2.718281828459f"),
    text("M_LOG2E_F", "1.442695040889f"),
    text("M_LOG10E_F", "0.434294481903f"),
    text("M_LN2_F", "0.693147180560f"),
    text("M_LN10_F", "2.302585092994f"),
    text("M_PI_F", "3.141592653590f"),
    text("M_PI_2_F", "1.570796326795f"),
    text("M_PI_4_F", "0.785398163397f"),
    text("M_1_PI_F", "0.318309886184f"),
    text("M_2_PI_F", "0.636619772368f"),
    text("M_2_SQRTPI_F", "1.128379167096f"),
    text("M_SQRT2_F", "1.414213562373f"),
    text("M_SQRT1_2_F", "0.707106781187f"),
    // `double`. Programs use `M_PI` as they use `1.0`, so these do not wait for the extension.
    computed("HUGE_VAL", Value::Token(TokenKind::DoubleInfinity)),
    text("DBL_DIG", "15"),
    text("DBL_MANT_DIG", "53"),
    text("DBL_MAX_10_EXP", "308"),
    text("DBL_MAX_EXP", "1024"),
    text("DBL_MIN_10_EXP", " (-307)"),
    text("DBL_MIN_EXP", " (-1021)"),
    text("DBL_RADIX", "2"),
    text("DBL_MAX", "0x1.fffffffffffffp1023"),
    text("DBL_MIN", "0x1.0p-1022"),
    text("DBL_EPSILON", "0x1.0p-52"),
    text("M_E", "2.718281828459045235360"),
    text("M_LOG2E", "1.442695040888963407360"),
    text("M_LOG10E", "0.434294481903251827651"),
    text("M_LN2", "0.693147180559945309417"),
    text("M_LN10", "2.302585092994045684018"),
    text("M_PI", "3.141592653589793238463"),
    text("M_PI_2", "1.570796326794896619231"),
    text("M_PI_4", "0.785398163397448309616"),
    text("M_1_PI", "0.318309886183790671538"),
    text("M_2_PI", "0.636619772367581343076"),
    text("M_2_SQRTPI", "1.128379167095512573896"),
    text("M_SQRT2", "1.414213562373095048802"),
    text("M_SQRT1_2", "0.707106781186547524401"),
    // `half`.
    with(Extension::Fp16, "HALF_DIG", "3"),
    with(Extension::Fp16, "HALF_MANT_DIG", "11"),
    with(Extension::Fp16, "HALF_MAX_10_EXP", "4"),
    with(Extension::Fp16, "HALF_MAX_EXP", "16"),
    with(Extension::Fp16, "HALF_MIN_10_EXP", " (-4)"),
    with(Extension::Fp16, "HALF_MIN_EXP", " (-13)"),
    with(Extension::Fp16, "HALF_RADIX", "2"),
    with(Extension::Fp16, "HALF_MAX", "0x1.ffcp15h"),
    with(Extension::Fp16, "HALF_MIN", "0x1.0p-14h"),
    with(Extension::Fp16, "HALF_EPSILON", "0x1.0p-10h"),
    with(Extension::Fp16, "M_E_H", "2.71828183h"),
    with(Extension::Fp16, "M_LOG2E_H", "1.44269504h"),
    with(Extension::Fp16, "M_LOG10E_H", "0.43429448h"),
    with(Extension::Fp16, "M_LN2_H", "0.69314718h"),
    with(Extension::Fp16, "M_LN10_H", "2.30258509h"),
    with(Extension::Fp16, "M_PI_H", "3.14159265h"),
    with(Extension::Fp16, "M_PI_2_H", "1.57079633h"),
    with(Extension::Fp16, "M_PI_4_H", "0.78539816h"),
    with(Extension::Fp16, "M_1_PI_H", "0.31830989h"),
    with(Extension::Fp16, "M_2_PI_H", "0.63661977h"),
    with(Extension::Fp16, "M_2_SQRTPI_H", "1.12837917h"),
    with(Extension::Fp16, "M_SQRT2_H", "1.41421356h"),
    with(Extension::Fp16, "M_SQRT1_2_H", "0.70710678h"),
    // Fences and samplers. The specification leaves their values open; these are SPIR's.
    computed("CLK_ADDRESS_NONE", Value::AddressNone).in_1_2("0"),
    text("CLK_LOCAL_MEM_FENCE", "1"),
    text("CLK_GLOBAL_MEM_FENCE", "2"),
    text("CLK_ADDRESS_CLAMP_TO_EDGE", "2"),
    text("CLK_ADDRESS_CLAMP", "4"),
    text("CLK_ADDRESS_REPEAT", "6"),
    text("CLK_ADDRESS_MIRRORED_REPEAT", "8"),
    text("CLK_NORMALIZED_COORDS_FALSE", "0"),
    text("CLK_NORMALIZED_COORDS_TRUE", "1"),
    text("CLK_FILTER_NEAREST", "0x10"),
    text("CLK_FILTER_LINEAR", "0x20"),
    // Channel orders and types, which the driver returns: the values of the host's `CL_*` constants.
    text("CLK_R", "0x10B0"),
    text("CLK_A", "0x10B1"),
    text("CLK_RG", "0x10B2"),
    text("CLK_RA", "0x10B3"),
    text("CLK_RGB", "0x10B4"),
    text("CLK_RGBA", "0x10B5"),
    text("CLK_BGRA", "0x10B6"),
    text("CLK_ARGB", "0x10B7"),
    text("CLK_INTENSITY", "0x10B8"),
    text("CLK_LUMINANCE", "0x10B9"),
    text("CLK_Rx", "0x10BA"),
    text("CLK_RGx", "0x10BB"),
    text("CLK_RGBx", "0x10BC"),
    text("CLK_SNORM_INT8", "0x10D0"),
    text("CLK_SNORM_INT16", "0x10D1"),
    text("CLK_UNORM_INT8", "0x10D2"),
    text("CLK_UNORM_INT16", "0x10D3"),
    text("CLK_UNORM_SHORT_565", "0x10D4"),
    text("CLK_UNORM_SHORT_555", "0x10D5"),
    text("CLK_UNORM_INT_101010", "0x10D6"),
    text("CLK_SIGNED_INT8", "0x10D7"),
    text("CLK_SIGNED_INT16", "0x10D8"),
    text("CLK_SIGNED_INT32", "0x10D9"),
    text("CLK_UNSIGNED_INT8", "0x10DA"),
    text("CLK_UNSIGNED_INT16", "0x10DB"),
    text("CLK_UNSIGNED_INT32", "0x10DC"),
    text("CLK_HALF_FLOAT", "0x10DD"),
    text("CLK_FLOAT", "0x10DE"),
    text("CLK_UNORM_SHORT_101010", "0x10D6"),
];
