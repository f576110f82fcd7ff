//! What the typed program says, beyond the invariants that debug builds assert of every tree.

use webcl_validator::hir::{Addressing, ExprKind, Sampler, Scalar, StmtKind, Type, Unroll};

use crate::{FP16, FP64, kernel, tree};

fn kinds(text: &str) -> Vec<ExprKind> {
    tree(text)
        .exprs
        .iter()
        .map(|(_, expr)| expr.kind.clone())
        .collect()
}

#[test]
fn a_subscript_with_an_effect_appears_once() {
    for statement in ["a[n++] = 1;", "a[n++] += 1;", "a[n++]--;"] {
        let tree = tree(&kernel(statement));
        let is_n = |kind: &ExprKind| matches!(*kind, ExprKind::Var(var) if tree.vars[var].name.as_deref() == Some("n"));
        assert_eq!(
            tree.exprs
                .iter()
                .filter(|(_, expr)| is_n(&expr.kind))
                .count(),
            1
        );
    }
}

#[test]
fn result_types() {
    use Scalar::*;
    for (prelude, expression, wanted) in [
        ("", "(char)n + (ushort)n", Type::Scalar(Int)),
        ("", "u + 1L", Type::Scalar(Long)),
        ("", "(char)n << 1ul", Type::Scalar(Int)),
        ("", "f * 1.0", Type::Scalar(Float)),
        (FP64, "f * 1.0", Type::Scalar(Double)),
        (FP16, "1.0h + 1ul", Type::Scalar(Half)),
        (FP64, "(double2)(1) < 2", Type::Vector(Long, 2)),
        ("", "!(uchar8)(1)", Type::Vector(Char, 8)),
        (
            "",
            "(short2)(1) ? (short)1 : (char)2",
            Type::Vector(Short, 2),
        ),
        ("", "v.xyz.hi", Type::Vector(Float, 2)),
        ("", "a - a", Type::Scalar(Long)),
        ("", "(enum { A })n + 0", Type::Scalar(UInt)),
    ] {
        let tree = tree(&format!("{prelude}{}", kernel(&format!("{expression};"))));
        let (_, last) = tree.exprs.iter().last().unwrap();
        assert_eq!(tree.types.get(last.ty), wanted, "{expression}");
    }
}

#[test]
fn sampler_variables_become_their_values() {
    let text =
        "const sampler_t g = CLK_FILTER_LINEAR | CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE;"
            .to_owned()
            + &kernel("sampler_t t = g; read_imagef(in, t, v.xy);");
    let tree = tree(&text);
    let (_, call) = tree.exprs.iter().last().unwrap();
    let ExprKind::Builtin("read_imagef", arguments) = &call.kind else {
        panic!("{call:?}")
    };
    let wanted = Sampler {
        normalized: true,
        addressing: Addressing::Repeat,
        linear: true,
    };
    assert!(matches!(tree.exprs[arguments[1]].kind, ExprKind::Sampler(found) if found == wanted));
}

#[test]
fn a_function_named_like_a_built_in_is_one_more_overload() {
    let calls_own = |call: &str| {
        let text = "float min(float x, float y) { return x; }".to_owned() + &kernel(call);
        matches!(kinds(&text).last().unwrap(), ExprKind::Call(..))
    };
    assert!(calls_own("min(f, f);") && calls_own("min(f, n);"));
    assert!(!calls_own("min(n, n);") && !calls_own("min(v, f);"));
}

#[test]
fn kernel_arguments_are_spelt_as_the_author_named_them() {
    let tree = tree(
        "typedef float real; typedef global int *ints; struct Body { int m; }; enum Mode { A };
        __attribute__((reqd_work_group_size(8, 2 * 2, 1))) kernel void k(
            global const float4 *restrict a, unsigned int b, real c, local real d[], ints e,
            constant struct Body *f, enum Mode g, write_only image2d_t h, sampler_t i,
            global unsigned char (*j)[4], global size_t *k, global void *l) {}",
    );
    let (_, kernel) = tree.functions.iter().next().unwrap();
    let names: Vec<_> = kernel
        .params
        .iter()
        .map(|param| &*param.type_name)
        .collect();
    assert_eq!(
        names.join(","),
        "float4*,uint,real,real*,ints,struct Body*,enum Mode,image2d_t,sampler_t,uchar[4]*,size_t*,void*"
    );
    assert_eq!(kernel.required_group_size, Some([8, 4, 1]));
}

#[test]
fn an_unroll_request_goes_to_the_next_loop_only() {
    let tree = tree(&kernel(
        "#pragma unroll 4\nfor (;;) { while (n) ; }\n#pragma unroll\nn++; do ; while (n);\n\
         if (n)\n#pragma unroll\nwhile (n) ; __attribute__((opencl_unroll_hint(2))) while (n) ;",
    ));
    let requests = tree.stmts.iter().filter_map(|(_, stmt)| match stmt.kind {
        StmtKind::Loop { unroll, .. } => Some(unroll.map(|Unroll(count)| count)),
        _ => None,
    });
    assert_eq!(
        requests.collect::<Vec<_>>(),
        [None, Some(Some(4)), None, Some(None), Some(Some(2))]
    );
}

#[test]
fn an_overridden_initialiser_is_not_evaluated() {
    let tree = tree(&kernel("int t[2] = {n++, 2, [0] = 3};"));
    let offsets = tree.stmts.iter().find_map(|(_, stmt)| match &stmt.kind {
        StmtKind::Declare(_, Some(initializer)) => {
            Some(initializer.parts.iter().map(|part| part.0))
        }
        _ => None,
    });
    assert_eq!(offsets.unwrap().collect::<Vec<_>>(), [4, 0]);
}

#[test]
fn a_loosely_aligned_typedef_is_read_as_a_packed_member() {
    let text = "typedef int4 __attribute__((aligned(4))) loose;".to_owned()
        + &kernel("global loose *p = (global loose *)a; global int4 *q = p; p = &p[1]; i = *p;");
    assert_eq!(crate::codes(&text), "");
    let tree = tree(&text);
    let member = tree
        .exprs
        .iter()
        .rev()
        .find_map(|(_, expr)| match expr.kind {
            ExprKind::Member { base, .. } => Some(tree.types.layout(tree.exprs[base].ty).unwrap()),
            _ => None,
        });
    assert_eq!(
        member.map(|layout| (layout.size, layout.align)),
        Some((16, 4))
    );
}
