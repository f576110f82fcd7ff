//! What authors are told. Which overload is chosen is compared with clang in the command's tests.

use super::conversion::{ELEMENTS, WIDTHS};
use super::form::Shape;
use super::*;
use crate::hir::{ImageAccess, Qualifiers, Rounding, Scalar, Space, Type, Types};

const SINGLE: Floats = Floats {
    half: false,
    double: false,
};
const DOUBLE: Floats = Floats {
    half: false,
    double: true,
};

fn number(name: &str) -> Type {
    let shapes = |element| WIDTHS.map(|(_, lanes)| Shape { element, lanes });
    let mut shapes = ELEMENTS.into_iter().flat_map(shapes);
    shapes.find(|shape| shape.to_string() == name).unwrap().ty()
}

/// Resolves a call such as `vload4(int, global float)`, in which an address space makes a pointer.
fn resolve(call: &str, floats: Floats) -> Result<Type, Mismatch> {
    let (name, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
    let Some(Builtin::Function(function)) = lookup(name, crate::Profile::WebCl) else {
        panic!("no function {name}");
    };
    let mut types = Types::default();
    let argument = |text: &str| {
        let ty = match text.split_once(' ') {
            None if text == "image" => {
                Type::Image(crate::hir::ImageKind::D2, ImageAccess::ReadOnly)
            }
            None => number(text),
            Some((space, pointee)) => Type::Pointer {
                pointee: types.intern(number(pointee)),
                space: match space {
                    "global" => Space::Global,
                    "constant" => Space::Constant,
                    _ => Space::Private,
                },
                qualifiers: Qualifiers::default(),
            },
        };
        Argument {
            ty: types.intern(ty),
            is_null: false,
        }
    };
    let arguments: Vec<Argument> = arguments.split(", ").map(argument).collect();
    let signature = function.resolve(&arguments, floats, &mut types)?;
    Ok(types.get(signature.returns))
}

#[test]
fn every_function_is_found_and_has_one_arity() {
    for function in table::FUNCTIONS {
        assert!(std::ptr::eq(table::find(function.name).unwrap(), function));
        assert!(unavailable::find(function.name).is_none());
        let arity = function.forms[0].params.len();
        assert!(function.forms.iter().all(|form| form.params.len() == arity));
    }
    assert!(
        lookup("", crate::Profile::WebCl).is_none()
            && lookup("vload5", crate::Profile::WebCl).is_none()
    );
}

#[test]
fn optional_types_take_part_only_when_usable() {
    assert_eq!(resolve("sqrt(int)", SINGLE).unwrap(), number("float"));
    let ambiguous = resolve("sqrt(int)", DOUBLE).unwrap_err();
    assert_eq!(ambiguous.kind, MismatchKind::Ambiguous);
    assert_eq!(ambiguous.near, ["float sqrt(float)", "double sqrt(double)"]);

    let stored = resolve("vload_half4(int, global half)", SINGLE);
    assert_eq!(stored.unwrap(), number("float4"));
    let computed = resolve("vload4(int, global half)", SINGLE);
    assert_eq!(
        computed.unwrap_err().kind,
        MismatchKind::Needs(Scalar::Half)
    );
}

#[test]
fn the_pointer_decides_before_the_other_arguments() {
    let result = |call| resolve(call, SINGLE).unwrap();
    assert_eq!(result("atomic_add(global uint, int)"), number("uint"));
    assert_eq!(result("atomic_xchg(global float, int)"), number("float"));
    assert_eq!(result("fract(float, private float4)"), number("float4"));
}

#[test]
fn a_failed_call_lists_the_nearest_overload_first() {
    let cases = [
        ("max(uint, int)", "int max(int, int)"),
        ("dot(float4, int4)", "float dot(float4, float4)"),
        ("cross(float2, float2)", "float3 cross(float3, float3)"),
        ("clamp(uchar8, int)", "uchar8 clamp(uchar8, uchar, uchar)"),
        (
            "atomic_inc(private uint)",
            "uint atomic_inc(volatile global uint *)",
        ),
    ];
    for (call, nearest) in cases {
        assert_eq!(resolve(call, SINGLE).unwrap_err().near[0], nearest);
    }
}

#[test]
fn known_mistakes_get_their_own_help() {
    let cases = [
        ("abs(float)", "`fabs`"),
        ("atomic_add(global float, float)", "`atomic_cmpxchg`"),
        ("atom_add(global long, int)", "64-bit"),
        ("atomic_inc(private int)", "`global` or `local` memory"),
        ("vstore4(float4, int, constant float)", "into `constant`"),
        ("vload4(int, global float4)", "single elements"),
        ("write_imagef(image, int2, float4)", "`write_only`"),
        ("pow(float4, int4)", "never converted"),
        ("min(float, int)", "cast the arguments"),
    ];
    for (call, words) in cases {
        let help = resolve(call, SINGLE).unwrap_err().help.expect(call);
        assert!(help.contains(words), "{call}: {help}");
    }
}

#[test]
fn conversions_are_read_from_their_names() {
    let parse = |name| Conversion::parse(name).unwrap();
    let narrowing = parse("convert_uchar16_sat_rtn");
    assert_eq!(narrowing.target(), number("uchar16"));
    assert!(narrowing.saturate && !narrowing.reinterprets);
    assert_eq!(narrowing.rounding, Some(Rounding::Down));
    let help = narrowing.operand(number("float4")).unwrap_err().help;
    assert!(help.unwrap().contains("`convert_uchar4_sat_rtn`"));

    assert!(parse("as_float3").operand(number("long2")).is_ok());
    assert!(parse("as_float").operand(number("short")).is_err());
    for name in [
        "as_bool",
        "as_int_sat",
        "convert_int1",
        "convert_int04",
        "convert_int_",
    ] {
        assert!(lookup(name, crate::Profile::WebCl).is_none(), "{name}");
    }
}

#[test]
fn misspellings_and_foreign_names_get_suggestions() {
    let cases = [
        ("get_globl_id", "get_global_id"),
        ("get_global_ID", "get_global_id"),
        ("barreir", "barrier"),
        ("sqrtf", "sqrt"),
        ("__expf", "exp"),
        ("atomicAdd", "atomic_add"),
        ("__syncthreads", "barrier"),
        ("convert_flaot4", "convert_float4"),
        ("convert_float4_sat", "convert_float4"),
        ("convert_int_rte_sat", "convert_int_sat_rte"),
    ];
    for (wrong, right) in cases {
        assert_eq!(suggest(wrong).as_deref(), Some(right));
    }
    for name in ["f", "integrate", &"get_global_id".repeat(10)] {
        assert_eq!(suggest(name), None);
    }
}
