//! The functions of OpenCL C 1.1, section 6.11, and of its fp16, fp64 and 32-bit atomics extensions.
//!
//! Slots are named as in the specification: `TN` is its `gentype`, `T` the scalar of that type, and
//! a trailing `N` means "with as many lanes".

use super::Function;
use super::form::{Element, Elements, Form, Lanes, Slot, Width};
use crate::hir::Scalar::{
    self, Char, Double, Float, Half, Int, Long, Short, UChar, UInt, ULong, UShort,
};
use crate::hir::{ImageAccess, ImageKind, Qualifiers, Space};

const FLOATS: Elements = Elements::of(&[Half, Float, Double]);
const FLOAT: Elements = Elements::of(&[Float]);
const FLOAT_DOUBLE: Elements = Elements::of(&[Float, Double]);
const SIGNED: Elements = Elements::of(&[Char, Short, Int, Long]);
pub(super) const INTEGERS: Elements = SIGNED.or(Elements::of(&[UChar, UShort, UInt, ULong]));
const NARROW_INTEGERS: Elements = INTEGERS.without(Long).without(ULong);
const INT_UINT: Elements = Elements::of(&[Int, UInt]);
pub(super) const NUMBERS: Elements = INTEGERS.or(FLOATS);

pub(super) const SCALAR: Lanes = Lanes::of(&[1]);
pub(super) const ANY: Lanes = Lanes::of(&[1, 2, 3, 4, 8, 16]);
const VECTORS: Lanes = Lanes::of(&[2, 3, 4, 8, 16]);
const UP_TO_FOUR: Lanes = Lanes::of(&[1, 2, 3, 4]);
const POWERS_OF_TWO: Lanes = Lanes::of(&[2, 4, 8, 16]);

const READABLE: &[Space] = &[Space::Global, Space::Local, Space::Private, Space::Constant];
const WRITABLE: &[Space] = &[Space::Global, Space::Local, Space::Private];
const SHARED: &[Space] = &[Space::Global, Space::Local];

const PLAIN: Qualifiers = Qualifiers {
    is_const: false,
    is_volatile: false,
    is_restrict: false,
};
const CONST: Qualifiers = Qualifiers {
    is_const: true,
    ..PLAIN
};
const VOLATILE: Qualifiers = Qualifiers {
    is_volatile: true,
    ..PLAIN
};

pub(super) const fn fixed(element: Scalar, lanes: u8) -> Slot {
    Slot::Value(Element::Fixed(element), Width::Fixed(lanes))
}

/// The form's element type in a fixed number of lanes.
const fn t(lanes: u8) -> Slot {
    Slot::Value(Element::Same, Width::Fixed(lanes))
}

pub(super) const VOID: Slot = Slot::Void;
pub(super) const T: Slot = t(1);
pub(super) const T4: Slot = t(4);
pub(super) const TN: Slot = Slot::Value(Element::Same, Width::Same);
const SIGNED_N: Slot = Slot::Value(Element::Signed, Width::Same);
const UNSIGNED_N: Slot = Slot::Value(Element::Unsigned, Width::Same);
const DOUBLED_N: Slot = Slot::Value(Element::Doubled, Width::Same);
const TRUTH_N: Slot = Slot::Value(Element::Truth, Width::Same);
const INT_N: Slot = Slot::Value(Element::Fixed(Int), Width::Same);
pub(super) const INT: Slot = fixed(Int, 1);
pub(super) const INT2: Slot = fixed(Int, 2);
const UINT: Slot = fixed(UInt, 1);
pub(super) const SIZE_T: Slot = fixed(ULong, 1);
pub(super) const FLOAT2: Slot = fixed(Float, 2);
const TO_T: Slot = Slot::Pointer(Element::Same, Width::Fixed(1), PLAIN);
const TO_CONST_T: Slot = Slot::Pointer(Element::Same, Width::Fixed(1), CONST);
pub(super) const TO_VOLATILE_T: Slot = Slot::Pointer(Element::Same, Width::Fixed(1), VOLATILE);
const TO_TN: Slot = Slot::Pointer(Element::Same, Width::Same, PLAIN);
const TO_CONST_TN: Slot = Slot::Pointer(Element::Same, Width::Same, CONST);
const TO_INT_N: Slot = Slot::Pointer(Element::Fixed(Int), Width::Same, PLAIN);
const TO_HALF: Slot = Slot::Pointer(Element::Fixed(Half), Width::Fixed(1), PLAIN);
const TO_CONST_HALF: Slot = Slot::Pointer(Element::Fixed(Half), Width::Fixed(1), CONST);
const READ_IMAGE: Slot = Slot::Image(ImageKind::D2, ImageAccess::ReadOnly);
const WRITE_IMAGE: Slot = Slot::Image(ImageKind::D2, ImageAccess::WriteOnly);

/// A form that is not generic.
pub(super) const fn single(returns: Slot, params: &'static [Slot]) -> Form {
    Form::new(FLOAT, SCALAR, returns, params)
}

const fn vload(lanes: u8) -> Form {
    Form::new(NUMBERS, ANY.only(lanes), TN, &[SIZE_T, TO_CONST_T]).within(READABLE)
}

const fn vstore(lanes: u8) -> Form {
    Form::new(NUMBERS, ANY.only(lanes), VOID, &[TN, SIZE_T, TO_T]).within(WRITABLE)
}

const fn vload_half(lanes: u8) -> Form {
    Form::new(FLOAT, ANY.only(lanes), TN, &[SIZE_T, TO_CONST_HALF]).within(READABLE)
}

const fn vstore_half(lanes: u8) -> Form {
    Form::new(FLOAT_DOUBLE, ANY.only(lanes), VOID, &[TN, SIZE_T, TO_HALF]).within(WRITABLE)
}

pub(super) const fn atomic(elements: Elements, params: &'static [Slot]) -> Form {
    Form::new(elements, SCALAR, T, params).within(SHARED)
}

const fn shuffle(params: &'static [Slot]) -> Form {
    Form::new(NUMBERS, POWERS_OF_TWO, TN, params)
}

const fn read_image(element: Scalar, coordinate: Scalar) -> Form {
    let params: &[Slot] = match coordinate {
        Int => &[READ_IMAGE, Slot::Sampler, INT2],
        _ => &[READ_IMAGE, Slot::Sampler, FLOAT2],
    };
    Form::new(NUMBERS.only(element), SCALAR, T4, params)
}

const fn write_image(element: Scalar) -> Form {
    Form::new(
        NUMBERS.only(element),
        SCALAR,
        VOID,
        &[WRITE_IMAGE, INT2, T4],
    )
}

/// Lists functions as `name name ... => [form, ...];`.
macro_rules! functions {
    ($($($name:ident)+ => $forms:expr;)+) => {
        &[$($(Function { name: stringify!($name), forms: &$forms },)+)+]
    };
}
pub(super) use functions;

pub(super) static FUNCTIONS: &[Function] = functions! {
    // Work-items and synchronisation.
    get_work_dim => [single(UINT, &[])];
    get_global_id get_global_size get_global_offset get_local_id get_local_size get_group_id
    get_num_groups => [single(SIZE_T, &[UINT])];
    barrier mem_fence read_mem_fence write_mem_fence => [single(VOID, &[UINT])];

    // Mathematics.
    acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp
    exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi
    sqrt tan tanh tanpi tgamma trunc => [Form::new(FLOATS, ANY, TN, &[TN])];
    atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder
        => [Form::new(FLOATS, ANY, TN, &[TN, TN])];
    fma mad => [Form::new(FLOATS, ANY, TN, &[TN, TN, TN])];
    fmax fmin => [Form::new(FLOATS, ANY, TN, &[TN, TN]), Form::new(FLOATS, VECTORS, TN, &[TN, T])];
    fract modf sincos => [Form::new(FLOATS, ANY, TN, &[TN, TO_TN]).within(WRITABLE)];
    frexp lgamma_r => [Form::new(FLOATS, ANY, TN, &[TN, TO_INT_N]).within(WRITABLE)];
    remquo => [Form::new(FLOATS, ANY, TN, &[TN, TN, TO_INT_N]).within(WRITABLE)];
    ilogb => [Form::new(FLOATS, ANY, INT_N, &[TN])];
    ldexp => [Form::new(FLOATS, ANY, TN, &[TN, INT_N]), Form::new(FLOATS, VECTORS, TN, &[TN, INT])];
    pown rootn => [Form::new(FLOATS, ANY, TN, &[TN, INT_N])];
    nan => [Form::new(FLOATS, ANY, TN, &[UNSIGNED_N])];
    half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt
    half_sin half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log
    native_log2 native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan
        => [Form::new(FLOAT, ANY, TN, &[TN])];
    half_divide half_powr native_divide native_powr => [Form::new(FLOAT, ANY, TN, &[TN, TN])];

    // Integers.
    abs => [Form::new(INTEGERS, ANY, UNSIGNED_N, &[TN])];
    abs_diff => [Form::new(INTEGERS, ANY, UNSIGNED_N, &[TN, TN])];
    clz => [Form::new(INTEGERS, ANY, TN, &[TN])];
    add_sat sub_sat hadd rhadd mul_hi rotate => [Form::new(INTEGERS, ANY, TN, &[TN, TN])];
    mad_hi mad_sat => [Form::new(INTEGERS, ANY, TN, &[TN, TN, TN])];
    upsample => [Form::new(NARROW_INTEGERS, ANY, DOUBLED_N, &[TN, UNSIGNED_N])];
    mul24 => [Form::new(INT_UINT, ANY, TN, &[TN, TN])];
    mad24 => [Form::new(INT_UINT, ANY, TN, &[TN, TN, TN])];

    // Common functions.
    max min => [Form::new(NUMBERS, ANY, TN, &[TN, TN]), Form::new(NUMBERS, VECTORS, TN, &[TN, T])];
    clamp => [
        Form::new(NUMBERS, ANY, TN, &[TN, TN, TN]),
        Form::new(NUMBERS, VECTORS, TN, &[TN, T, T]),
    ];
    degrees radians sign => [Form::new(FLOATS, ANY, TN, &[TN])];
    mix => [
        Form::new(FLOATS, ANY, TN, &[TN, TN, TN]),
        Form::new(FLOATS, VECTORS, TN, &[TN, TN, T]),
    ];
    step => [Form::new(FLOATS, ANY, TN, &[TN, TN]), Form::new(FLOATS, VECTORS, TN, &[T, TN])];
    smoothstep => [
        Form::new(FLOATS, ANY, TN, &[TN, TN, TN]),
        Form::new(FLOATS, VECTORS, TN, &[T, T, TN]),
    ];

    // Geometry.
    cross => [Form::new(FLOATS, Lanes::of(&[3, 4]), TN, &[TN, TN])];
    dot distance => [Form::new(FLOATS, UP_TO_FOUR, T, &[TN, TN])];
    length => [Form::new(FLOATS, UP_TO_FOUR, T, &[TN])];
    normalize => [Form::new(FLOATS, UP_TO_FOUR, TN, &[TN])];
    fast_distance => [Form::new(FLOAT, UP_TO_FOUR, T, &[TN, TN])];
    fast_length => [Form::new(FLOAT, UP_TO_FOUR, T, &[TN])];
    fast_normalize => [Form::new(FLOAT, UP_TO_FOUR, TN, &[TN])];

    // Relations.
    isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered
    isunordered => [Form::new(FLOATS, ANY, TRUTH_N, &[TN, TN])];
    isfinite isinf isnan isnormal signbit => [Form::new(FLOATS, ANY, TRUTH_N, &[TN])];
    any all => [Form::new(SIGNED, ANY, INT, &[TN])];
    bitselect => [Form::new(NUMBERS, ANY, TN, &[TN, TN, TN])];
    select => [
        Form::new(NUMBERS, ANY, TN, &[TN, TN, SIGNED_N]),
        Form::new(NUMBERS, ANY, TN, &[TN, TN, UNSIGNED_N]),
    ];

    // Shuffles. The form's lanes are those of the mask.
    shuffle => [
        shuffle(&[t(2), UNSIGNED_N]),
        shuffle(&[t(4), UNSIGNED_N]),
        shuffle(&[t(8), UNSIGNED_N]),
        shuffle(&[t(16), UNSIGNED_N]),
    ];
    shuffle2 => [
        shuffle(&[t(2), t(2), UNSIGNED_N]),
        shuffle(&[t(4), t(4), UNSIGNED_N]),
        shuffle(&[t(8), t(8), UNSIGNED_N]),
        shuffle(&[t(16), t(16), UNSIGNED_N]),
    ];

    // Loads and stores.
    vload2 => [vload(2)];
    vload3 => [vload(3)];
    vload4 => [vload(4)];
    vload8 => [vload(8)];
    vload16 => [vload(16)];
    vstore2 => [vstore(2)];
    vstore3 => [vstore(3)];
    vstore4 => [vstore(4)];
    vstore8 => [vstore(8)];
    vstore16 => [vstore(16)];
    vload_half vloada_half => [vload_half(1)];
    vload_half2 vloada_half2 => [vload_half(2)];
    vload_half3 vloada_half3 => [vload_half(3)];
    vload_half4 vloada_half4 => [vload_half(4)];
    vload_half8 vloada_half8 => [vload_half(8)];
    vload_half16 vloada_half16 => [vload_half(16)];
    vstore_half vstore_half_rte vstore_half_rtz vstore_half_rtp vstore_half_rtn
    vstorea_half vstorea_half_rte vstorea_half_rtz vstorea_half_rtp vstorea_half_rtn
        => [vstore_half(1)];
    vstore_half2 vstore_half2_rte vstore_half2_rtz vstore_half2_rtp vstore_half2_rtn
    vstorea_half2 vstorea_half2_rte vstorea_half2_rtz vstorea_half2_rtp vstorea_half2_rtn
        => [vstore_half(2)];
    vstore_half3 vstore_half3_rte vstore_half3_rtz vstore_half3_rtp vstore_half3_rtn
    vstorea_half3 vstorea_half3_rte vstorea_half3_rtz vstorea_half3_rtp vstorea_half3_rtn
        => [vstore_half(3)];
    vstore_half4 vstore_half4_rte vstore_half4_rtz vstore_half4_rtp vstore_half4_rtn
    vstorea_half4 vstorea_half4_rte vstorea_half4_rtz vstorea_half4_rtp vstorea_half4_rtn
        => [vstore_half(4)];
    vstore_half8 vstore_half8_rte vstore_half8_rtz vstore_half8_rtp vstore_half8_rtn
    vstorea_half8 vstorea_half8_rte vstorea_half8_rtz vstorea_half8_rtp vstorea_half8_rtn
        => [vstore_half(8)];
    vstore_half16 vstore_half16_rte vstore_half16_rtz vstore_half16_rtp vstore_half16_rtn
    vstorea_half16 vstorea_half16_rte vstorea_half16_rtz vstorea_half16_rtp vstorea_half16_rtn
        => [vstore_half(16)];
    prefetch => [Form::new(NUMBERS, ANY, VOID, &[TO_CONST_TN, SIZE_T]).within(&[Space::Global])];

    // Atomics, under their names in OpenCL 1.1 and in the extensions to 1.0.
    atomic_inc atomic_dec atom_inc atom_dec => [atomic(INT_UINT, &[TO_VOLATILE_T])];
    atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor
    atom_add atom_sub atom_min atom_max atom_and atom_or atom_xor atom_xchg
        => [atomic(INT_UINT, &[TO_VOLATILE_T, T])];
    atomic_xchg => [atomic(INT_UINT.or(FLOAT), &[TO_VOLATILE_T, T])];
    atomic_cmpxchg atom_cmpxchg => [atomic(INT_UINT, &[TO_VOLATILE_T, T, T])];

    // Images.
    read_imagef => [read_image(Float, Int), read_image(Float, Float)];
    read_imagei => [read_image(Int, Int), read_image(Int, Float)];
    read_imageui => [read_image(UInt, Int), read_image(UInt, Float)];
    read_imageh => [read_image(Half, Int), read_image(Half, Float)];
    write_imagef => [write_image(Float)];
    write_imagei => [write_image(Int)];
    write_imageui => [write_image(UInt)];
    write_imageh => [write_image(Half)];
    get_image_width get_image_height get_image_channel_data_type get_image_channel_order
        => [single(INT, &[READ_IMAGE]), single(INT, &[WRITE_IMAGE])];
    get_image_dim => [single(INT2, &[READ_IMAGE]), single(INT2, &[WRITE_IMAGE])];
};

const BUCKETS: usize = 1024;
const EMPTY: u16 = u16::MAX;

/// An open-addressed hash table of positions in [`FUNCTIONS`], filled by the compiler.
static INDEX: [u16; BUCKETS] = {
    assert!(FUNCTIONS.len() < BUCKETS / 2);
    let mut index = [EMPTY; BUCKETS];
    let mut position = 0;
    while position < FUNCTIONS.len() {
        let mut bucket = first_bucket(FUNCTIONS[position].name);
        while index[bucket] != EMPTY {
            bucket = (bucket + 1) % BUCKETS;
        }
        index[bucket] = position as u16;
        position += 1;
    }
    index
};

/// FNV-1a, since the hash must be computable in a constant.
const fn first_bucket(name: &str) -> usize {
    let mut hash: u32 = 0x811c_9dc5;
    let mut bytes = name.as_bytes();
    while let [first, rest @ ..] = bytes {
        hash = (hash ^ *first as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    (hash ^ (hash >> 16)) as usize % BUCKETS
}

pub(super) fn find(name: &str) -> Option<&'static Function> {
    let mut bucket = first_bucket(name);
    loop {
        let function = FUNCTIONS.get(usize::from(INDEX[bucket]))?;
        if function.name == name {
            return Some(function);
        }
        bucket = (bucket + 1) % BUCKETS;
    }
}
