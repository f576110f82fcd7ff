//! Sizes, alignments and offsets, which are those of clang for a 64-bit device.

use crate::ints;

/// The size and alignment of `T`, and the offset of its member `m`.
fn measure(definition: &str) -> Vec<i32> {
    ints(&format!(
        "{definition}\nconstant int x[] = {{sizeof(T), __alignof__(T), __builtin_offsetof(T, m)}};"
    ))
}

#[test]
fn records() {
    for (members, wanted) in [
        ("char c; int m; char d;", [12, 4, 4]),
        ("bool b; short m;", [4, 2, 2]),
        ("char c; float3 m;", [32, 16, 16]),
        ("char c; long16 m;", [256, 128, 128]),
        ("char c; global char *m;", [16, 8, 8]),
        ("char c[3]; uchar3 m[3];", [16, 4, 4]),
        ("char c; struct { char d; long l; } m;", [24, 8, 8]),
        ("char c; union { char d[5]; int m; }; char e;", [16, 4, 4]),
        ("char c; enum { A } m;", [8, 4, 4]),
        ("char c; enum { A = 1L << 40 } m;", [16, 8, 8]),
        (
            "char c; enum __attribute__((packed)) { A = 300 } m;",
            [4, 2, 2],
        ),
        ("char c; int m __attribute__((packed));", [5, 1, 1]),
        ("char c; int m __attribute__((aligned(32)));", [64, 32, 32]),
        ("char c; int m __attribute__((aligned(2)));", [8, 4, 4]),
        (
            "char c; int m __attribute__((packed, aligned(2)));",
            [6, 2, 2],
        ),
        ("__attribute__((__aligned__)) char c, m;", [32, 16, 16]),
    ] {
        assert_eq!(
            measure(&format!("typedef struct {{ {members} }} T;")),
            wanted,
            "{members}"
        );
    }
}

#[test]
fn attributes_of_types() {
    for (definition, wanted) in [
        (
            "typedef struct __attribute__((packed)) { char c; float4 m; } T;",
            [17, 1, 1],
        ),
        (
            "typedef struct { char c; int m; } __attribute__((packed, aligned(4))) T;",
            [8, 4, 1],
        ),
        (
            "typedef struct { char c, m; } __attribute__((aligned(16))) T;",
            [16, 16, 1],
        ),
        (
            "typedef struct { char c, m; } T __attribute__((aligned(16)));",
            [2, 16, 1],
        ),
        (
            "typedef union __attribute__((packed)) { char c[5]; int m; } T;",
            [5, 1, 0],
        ),
        (
            "typedef int A __attribute__((aligned(16))); typedef struct { char c; A m; } T;",
            [32, 16, 16],
        ),
        (
            "typedef int A __attribute__((aligned(2))); typedef struct { char c; A m; } T;",
            [6, 2, 2],
        ),
        (
            "typedef int A __attribute__((aligned(16))); typedef struct { char c; A m; } __attribute__((packed)) T;",
            [5, 1, 1],
        ),
        (
            "typedef struct __attribute__((packed)) { char c; struct { char d; int i; } m; } T;",
            [9, 1, 1],
        ),
    ] {
        assert_eq!(measure(definition), wanted, "{definition}");
    }
}

#[test]
fn pragma_pack() {
    let record = "typedef struct { char c; long m; } T;";
    for (pragmas, wanted) in [
        ("#pragma pack(1)", [9, 1, 1]),
        ("#pragma pack(push, 4)", [12, 4, 4]),
        ("#pragma pack(16)", [16, 8, 8]),
        (
            "#pragma pack(2)\n#pragma pack(push, 1)\n#pragma pack(pop)",
            [10, 2, 2],
        ),
        ("#pragma pack(1)\n#pragma pack()", [16, 8, 8]),
    ] {
        assert_eq!(
            measure(&format!("{pragmas}\n{record}\n#pragma pack()")),
            wanted,
            "{pragmas}"
        );
    }
}

#[test]
fn the_usual_offsetof_macro() {
    let text = "typedef struct { char c; int t[4]; } T; constant int x = (size_t)&((T *)0)->t[2];";
    assert_eq!(ints(text), [12]);
}
