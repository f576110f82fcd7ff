//! The bytes of `constant` objects.

use webcl_validator::hir::Storage;

use crate::{FP16, FP64, image, ints, tree};

fn bits(prelude: &str, ty: &str, expression: &str) -> u64 {
    let mut bytes = image(&format!("{prelude}constant {ty} x = {expression};")).bytes;
    bytes.resize(8, 0);
    u64::from_le_bytes(bytes.try_into().unwrap())
}

#[test]
fn integers() {
    for (expression, wanted) in [
        ("1 + 2 * 3 - 8 / 2 % 3", 6),
        ("1 | 6 ^ 3 & 5 == 5", 7),
        ("010 + 0x10 + 0b10", 26),
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("-1 < 0u", 0),
        ("-1L < 0u", 1),
        ("-1 < 0ul", 0),
        ("(uchar)200 + (char)200", 144),
        ("~(uchar)0", -1),
        ("2147483647 + 1", -2147483648),
        ("-2147483648", -2147483648),
        ("-0x80000000", 2147483648),
        ("1.0f < -9223372036854775808", 0),
        ("1.0f < -(9223372036854775808L)", 0),
        ("1.0f < -9223372036854775808u", 1),
        (
            "sizeof(enum { A = -1, B = 0x80000000 }) + sizeof B * 10",
            88,
        ),
        ("4294967295u + 1", 0),
        ("(-2147483647 - 1) / -1", -2147483648),
        ("LONG_MIN / -1", i64::MIN),
        ("ULONG_MAX / 2", i64::MAX),
        ("1 << 33", 2),
        ("1L << 33", 1 << 33),
        ("(char)1 << 9", 512),
        ("-8 >> 1", -4),
        ("0x80000000 >> 31", 1),
        ("(bool)256 + (bool)0.5f + true", 3),
        ("(int)-2.9f", -2),
        ("(ulong)1e19f", 9999999980506447872u64 as i64),
        ("2 && 3 || 1 / 0", 1),
        ("0 ? 1 / 0 : -1 ? 2u : 3", 2),
        ("1 ? -1 : 0u", 4294967295),
        (r"'\xff' + '\n' + '\101' + '\''", -1 + 10 + 65 + 39),
        (
            "sizeof(1) + sizeof(1L) * 10 + sizeof(4294967296) * 100",
            884,
        ),
        ("sizeof('a') + sizeof(1.0) * 10 + sizeof(true) * 100", 144),
        ("vec_step(float3) + vec_step(char)", 5),
        ("NAN == NAN || NAN < 1 || !(NAN != NAN)", 0),
        ("(int4)(1, 2, 3, 4).hi.y + ((int2)(5, 6))[1]", 10),
        ("(1, 2)", 2),
    ] {
        assert_eq!(bits("", "long", expression) as i64, wanted, "{expression}");
    }
}

#[test]
fn floats_round_once_to_their_type() {
    for (expression, wanted) in [
        ("0.1f", 0.1f32),
        ("1 / 3.0f", 1.0 / 3.0),
        ("16777216.0f + 1 + 1", 16777216.0),
        ("1.00000005960464477539062500000001f", 1.000_000_1),
        ("0x20000020000001L", f32::from_bits(0x5a00_0001)),
        ("-0.0f", -0.0),
        ("1 / 0.0f", f32::INFINITY),
        ("0x1.8p1f", 3.0),
        ("0x.1p4", 1.0),
        ("0x1.000001p0f", 1.0),
        ("0x1.0000010000000000000001p0f", 1.000_000_1),
        ("0x1.000003p0f", 1.000_000_2),
        ("0x1p-149f", f32::from_bits(1)),
        ("0x1p-150f", 0.0),
        ("0x1.1p-150f", f32::from_bits(1)),
        ("0x1p-99999999999f", 0.0),
        ("FLT_MAX", f32::MAX),
    ] {
        assert_eq!(
            bits("", "float", expression),
            wanted.to_bits().into(),
            "{expression}"
        );
    }
    for (expression, wanted) in [
        ("0.1", 0.1f64),
        ("0.1f", 0.1f32.into()),
        ("0x1.fffffffffffffp1023", f64::MAX),
        ("0x1p-1074", f64::from_bits(1)),
        ("ULONG_MAX", 18446744073709551616.0),
    ] {
        assert_eq!(
            bits(FP64, "double", expression),
            wanted.to_bits(),
            "{expression}"
        );
    }
    for (expression, wanted) in [
        ("1", 0x3c00),
        ("-2.5h", 0xc100),
        ("0.1f", 0x2e66),
        ("65519", 0x7bff),
        ("65520", 0x7c00),
        ("2049", 0x6800),
        ("2051", 0x6802),
        ("0x1p-14f", 0x0400),
        ("0x1p-24h", 1),
        ("0x1p-25f", 0),
        ("NAN", 0x7e00),
    ] {
        assert_eq!(bits(FP16, "half", expression), wanted, "{expression}");
    }
}

#[test]
fn a_constant_float4_keeps_its_values() {
    let bytes = image("constant float4 x = (float4)(1.0f, 2.5f, -3, 4);").bytes;
    assert_eq!(
        bytes,
        [1.0f32, 2.5, -3.0, 4.0].map(f32::to_le_bytes).concat()
    );
}

#[test]
fn vectors() {
    for (expression, wanted) in [
        ("7", [7, 7, 7, 7]),
        ("(int4)((int2)(1, 2), 3.9f, 4).wzyx * 2 + 1", [9, 7, 5, 3]),
        ("(int4){1, 2, 3, 4}", [1, 2, 3, 4]),
        ("(float4)(1, 2, 3, 4) > 2", [0, 0, -1, -1]),
        ("!(int4)(0, 1, 0, 2)", [-1, 0, -1, 0]),
        ("(int4)(0, 1, 0, 2) && (int4)(1, 1, 0, 0)", [0, -1, 0, 0]),
        ("(int4)(-1, 1, 0, -5) ? 1 : 2", [1, 2, 2, 1]),
        ("(int4)(1) << (char4)(0, 1, 2, 35)", [1, 2, 4, 8]),
        ("(int4)true", [-1; 4]),
    ] {
        assert_eq!(
            ints(&format!("constant int4 x = {expression};")),
            wanted,
            "{expression}"
        );
    }
    assert_eq!(
        ints("constant int3 x[] = {(int3)(1, 2, 3), 4};"),
        [1, 2, 3, 0, 4, 4, 4, 0]
    );
    assert_eq!(
        image("constant uchar2 x = (uchar2)(200) + (uchar)100;").bytes,
        [44, 44]
    );
}

#[test]
fn named_constants() {
    let text =
        "enum { A, B = 5, C, D = -1, E }; constant int y = C * 2; constant int2 z = (int2)(y, 1);
        constant int x[y / 2] = {A, C, D, E, y + 1, (z * 1).x};";
    assert_eq!(ints(text), [0, 6, -1, 0, 13, 12]);
}

#[test]
fn braces_and_designators() {
    let types = "typedef struct { int a, b; } P; typedef struct { P p; int t[2]; } S;
        typedef union { int i; P p; } U; typedef struct { int a; union { int b; P p; }; int c; } A;";
    for (declaration, wanted) in [
        ("int x = {1}", &[1][..]),
        ("int x[3] = {}", &[0, 0, 0]),
        ("int x[1] = {1, 2, [0] = 3}", &[1]),
        ("int x[] = {1, [3] = 4, 5, [1] = 2,}", &[1, 2, 0, 4, 5]),
        ("int x[][2] = {1, 2, 3}", &[1, 2, 3, 0]),
        ("int x[2][2] = {{1}, 3, 4}", &[1, 0, 3, 4]),
        ("int x[2][2] = {[0][1] = 2, 3}", &[0, 2, 3, 0]),
        ("int x[2][2] = {1, 2, 3, 4, [0] = {9}}", &[9, 0, 3, 4]),
        ("int x[2][2] = {1, 2, 3, 4, [0] = 9}", &[9, 2, 3, 4]),
        ("S x = {1, 2, 3}", &[1, 2, 3, 0]),
        ("S x = {1, 2, {3}}", &[1, 2, 3, 0]),
        ("S x = {.t[1] = 4, .p.b = 2, 3}", &[0, 2, 3, 4]),
        ("S x = {.p = {1, 2}, .p.a = 9}", &[9, 2, 0, 0]),
        ("S x = {.p.b = 2, .p = {.a = 1}}", &[1, 0, 0, 0]),
        ("S x = {(P){1, 2}, 3}", &[1, 2, 3, 0]),
        ("S x = {.p.b = 7, .p = (P){1}}", &[1, 0, 0, 0]),
        ("P x = (P){.b = 2}", &[0, 2]),
        ("P x[] = {[1].b = 4, 5}", &[0, 0, 0, 4, 5, 0]),
        ("U x[] = {1, 2}", &[1, 0, 2, 0]),
        ("U x = {.p.a = 1, .p.b = 2}", &[1, 2]),
        ("U x = {.p = {1, 2}, .i = 9}", &[9, 0]),
        ("U x = {.i = 9, .p.b = 2}", &[0, 2]),
        ("A x = {1, 2, 3}", &[1, 2, 0, 3]),
        ("A x = {.p.b = 2, 3}", &[0, 0, 2, 3]),
    ] {
        assert_eq!(
            ints(&format!("{types} constant {declaration};")),
            wanted,
            "{declaration}"
        );
    }
}

#[test]
fn strings_and_padding() {
    for (declaration, wanted) in [
        (r#"char x[] = "a" "\tb""#, &b"a\tb\0"[..]),
        (r#"char x[] = {"ab"}"#, b"ab\0"),
        (r#"char x[2] = "ab""#, b"ab"),
        (r#"uchar x[5] = "\377\u00e9""#, b"\xff\xc3\xa9\0\0"),
        (r#"char x[][3] = {"ab", {"c"}, 'd'}"#, b"ab\0c\0\0d\0\0"),
        (r#"char x[][3] = {"ab", [0] = "c"}"#, b"c\0\0"),
        (
            r#"struct { char s[3]; short n; } x = {"ab", -1}"#,
            b"ab\0\0\xff\xff",
        ),
    ] {
        assert_eq!(
            image(&format!("constant {declaration};")).bytes,
            wanted,
            "{declaration}"
        );
    }
}

#[test]
fn addresses() {
    let text = "constant struct { int a, t[3]; } y[2] = {0};
        constant void *constant x[] = {0, y, &y[1].t[2], y[1].t - 1, \"ab\" + 1, x + 1};";
    let (tree, image) = (tree(text), image(text));
    assert_eq!(image.bytes, [0; 48]);
    let as_integer = crate::image("constant int y[2] = {0}; constant ulong x = (ulong)&y[1];");
    assert_eq!(as_integer.addresses[0].offset, 4);
    let found = image.addresses.iter().map(|address| {
        let target = &tree.vars[address.target];
        assert!(matches!(target.storage, Storage::Constant(_)));
        (address.at, target.name.as_deref(), address.offset)
    });
    let wanted = [
        (8, Some("y"), 0),
        (16, Some("y"), 28),
        (24, Some("y"), 16),
        (32, None, 1),
        (40, Some("x"), 8),
    ];
    assert_eq!(found.collect::<Vec<_>>(), wanted);
    assert_eq!(
        ints("constant int y[4] = {0}; constant int x = &y[3] - y;"),
        [3]
    );
}
