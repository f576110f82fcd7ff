//! What OpenCL C 1.2 and its extensions add to the [table](super::table). A function here takes the
//! place of one of the same name there.

use super::Function;
use super::form::{Elements, Form, Slot};
use super::table::*;
use crate::hir::ImageAccess::{ReadOnly, WriteOnly};
use crate::hir::ImageKind::{D1, D1Array, D1Buffer, D2, D2Array, D3};
use crate::hir::Scalar::{Float, Half, Int, Long, UInt, ULong};

const COUNTERS: Elements = Elements::of(&[Int, UInt, Long, ULong]);
const INT4: Slot = fixed(Int, 4);
const FLOAT1: Slot = fixed(Float, 1);
const FLOAT4: Slot = fixed(Float, 4);

/// The reads of one type of pixel: with a sampler and either type of coordinates, and without.
macro_rules! reads {
    ($element:ident) => {
        reads!($element: D2 INT2 FLOAT2, D3 INT4 FLOAT4, D1 INT FLOAT1, D1Array INT2 FLOAT2, D2Array INT4 FLOAT4)
    };
    ($element:ident: $($kind:ident $whole:ident $float:ident),+) => {
        [$(
            Form::new(NUMBERS.only($element), SCALAR, T4, &[Slot::Image($kind, ReadOnly), Slot::Sampler, $whole]),
            Form::new(NUMBERS.only($element), SCALAR, T4, &[Slot::Image($kind, ReadOnly), Slot::Sampler, $float]),
            Form::new(NUMBERS.only($element), SCALAR, T4, &[Slot::Image($kind, ReadOnly), $whole]),
        )+ Form::new(NUMBERS.only($element), SCALAR, T4, &[Slot::Image(D1Buffer, ReadOnly), INT])]
    };
}

macro_rules! writes {
    ($element:ident) => {
        writes!($element: D2 INT2, D3 INT4, D1 INT, D1Buffer INT, D1Array INT2, D2Array INT4)
    };
    ($element:ident: $($kind:ident $whole:ident),+) => {
        [$(Form::new(NUMBERS.only($element), SCALAR, VOID, &[Slot::Image($kind, WriteOnly), $whole, T4])),+]
    };
}

/// Questions about images of either access.
macro_rules! queries {
    ($($result:ident: $($kind:ident)+),+) => {
        [$($(single($result, &[Slot::Image($kind, ReadOnly)]), single($result, &[Slot::Image($kind, WriteOnly)]),)+)+]
    };
}

pub(super) static FUNCTIONS: &[Function] = functions! {
    popcount => [Form::new(INTEGERS, ANY, TN, &[TN])];

    atom_inc atom_dec => [atomic(COUNTERS, &[TO_VOLATILE_T])];
    atom_add atom_sub atom_min atom_max atom_and atom_or atom_xor atom_xchg
        => [atomic(COUNTERS, &[TO_VOLATILE_T, T])];
    atom_cmpxchg => [atomic(COUNTERS, &[TO_VOLATILE_T, T, T])];

    read_imagef => reads!(Float);
    read_imagei => reads!(Int);
    read_imageui => reads!(UInt);
    read_imageh => reads!(Half);
    write_imagef => writes!(Float);
    write_imagei => writes!(Int);
    write_imageui => writes!(UInt);
    write_imageh => writes!(Half);
    get_image_width get_image_channel_data_type get_image_channel_order
        => queries!(INT: D2 D3 D1 D1Buffer D1Array D2Array);
    get_image_height => queries!(INT: D2 D3 D2Array);
    get_image_depth => queries!(INT: D3);
    get_image_dim => queries!(INT2: D2 D2Array, INT4: D3);
    get_image_array_size => queries!(SIZE_T: D1Array D2Array);
};
