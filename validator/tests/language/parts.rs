//! Programs that are linked from parts.

use webcl_validator::{Options, Profile, Source, validate_parts};

/// The codes for parts with `@` between them. One that says `SINGLE` has single-precision constants.
fn linked(text: &str) -> String {
    let part = |text: &str| {
        let options = Options::new()
            .profile(Profile::OpenCl12)
            .enable(webcl_validator::Extension::Fp64);
        (
            Source::new("part.cl", text),
            options.single_precision_constants(text.contains("SINGLE")),
        )
    };
    let parts: Vec<_> = text.split('@').map(part).collect();
    let parts: Vec<_> = parts
        .iter()
        .map(|(source, options)| (source, options))
        .collect();
    let validation = validate_parts(&parts);
    let errors = validation.diagnostics().iter().filter(|it| it.is_error());
    Vec::from_iter(errors.map(|it| it.code().as_str())).join(" ")
}

const CALLER: &str = "int f(int); kernel void k(global int *o) { *o = f(1); }";

#[test]
fn a_function_is_shared_unless_it_is_static_or_only_inline() {
    let body = "int f(int x) { return x; }";
    for shared in [
        body.to_owned(),
        format!("extern inline {body}"),
        format!("inline {body} extern int f(int);"),
    ] {
        assert_eq!(linked(&format!("{shared} @ {CALLER}")), "", "{shared}");
    }
    for own in [
        format!("static {body}"),
        format!("inline {body}"),
        format!("static {body} extern int f(int);"),
    ] {
        assert_eq!(
            linked(&format!("{own} @ {CALLER}")),
            "undefined-function",
            "{own}"
        );
        assert_eq!(linked(&format!("{own} @ {body} @ {CALLER}")), "", "{own}");
    }
}

#[test]
fn the_types_of_a_shared_header_are_the_same_in_each_part() {
    let header = "typedef struct { float x, y; } P; typedef struct { float x, y; } Q;
        struct A { struct { int i; } p; struct { int i; } q; union { int j; float g; }; };";
    let text = format!(
        "{header} int f(Q *q, struct A *a) {{ return q->x + a->j; }} @
        {header} struct B {{ int t; union {{ int j; float g; }}; }}; int f(Q *, struct A *);
        kernel void k(global struct B *b) {{ Q q; struct A a; b->j = f(&q, &a); }}"
    );
    assert_eq!(linked(&text), "");
    assert_eq!(
        linked("struct A { int i; }; @ struct A { float f; };"),
        "redefinition"
    );
}

#[test]
fn each_part_has_its_own_precision_of_constants() {
    let part = |size| format!("typedef char has[sizeof 1.0 == {size} ? 1 : -1];");
    let (single, double) = (part(4) + "// SINGLE\n", part(8));
    assert_eq!(linked(&format!("{single} @ {double} @ {single}")), "");
    assert_eq!(linked(&format!("{double} @ {single}")), "");
    assert_eq!(linked(&format!("{double} @ {}", part(4))), "invalid-type");
}
