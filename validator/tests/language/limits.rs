//! What counts toward the limits of the parser and the checker.

use webcl_validator::{Limits, Options, Source, validate};

use crate::{codes, kernel};

fn on_a_small_stack(text: String) -> String {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(move || codes(&text)).unwrap().join().unwrap()
}

#[test]
fn every_recursion_of_the_parser_meets_the_limit_before_the_end_of_the_stack() {
    for (before, open) in [
        ("n = ", "("),
        ("n = ", "min(1, "),
        ("n = ", "(int){"),
        ("n = ", "(int[]){["),
        ("n = ", "(int4)(1, "),
        ("n = ", "sizeof(int["),
        ("n = ", "sizeof(struct { int t["),
        ("n = ", "sizeof(enum { A = "),
        ("n = ", "(__typeof__("),
        ("n = ", "(int __attribute__((aligned("),
        ("n = ", "(struct __attribute__((aligned("),
        ("n = ", "__builtin_offsetof(int["),
        ("n = ", "n ? n : "),
        ("n = ", "x(n)("),
        ("", "__typeof__("),
        ("", "struct { "),
        ("", "struct { _Static_assert(sizeof("),
        ("", "int g("),
        ("", "for (;;) "),
        ("", "if (n) ; else { "),
        ("", "switch (n) default: "),
    ] {
        let found = on_a_small_stack(kernel(&(before.to_owned() + &open.repeat(2000))));
        assert!(found.ends_with("nesting-limit"), "{open}: {found}");
    }
}

#[test]
fn chains_are_not_nesting() {
    for link in [" + n", " < 1L", " && a", ", n", " - f"] {
        assert_eq!(
            on_a_small_stack(kernel(&format!("n{};", link.repeat(5000)))),
            "",
            "{link}"
        );
    }
    assert_eq!(
        on_a_small_stack(kernel(&("if (n) n++; else ".repeat(5000) + ";"))),
        ""
    );
}

#[test]
fn height_counts_wherever_it_comes_from() {
    let tall = |n| format!("(v{})", ".wzyx".repeat(n));
    assert_eq!(codes(&kernel(&format!("{};", tall(200)))), "");
    for body in [
        format!("{}{};", tall(200), ".wzyx".repeat(200)),
        format!("{}{};{}", "{".repeat(100), tall(200), "}".repeat(100)),
        format!("a{};", " - a + a".repeat(300)),
    ] {
        assert_eq!(codes(&kernel(&body)), "nesting-limit");
    }
}

#[test]
fn the_depths_that_c99_guarantees_are_accepted() {
    let polynomial = format!("f = {}f{};", "1 + f * (".repeat(63), ")".repeat(63));
    assert_eq!(codes(&kernel(&polynomial)), "");
    assert_eq!(
        codes(&kernel(
            &("{".repeat(127) + &polynomial.replace("1 + f * ", "") + &"}".repeat(127))
        )),
        ""
    );
}

#[test]
fn memory_is_counted_before_it_is_allocated() {
    for (text, wanted) in [
        (
            "constant char t[] = {[0xfffffffffffffffe] = 1, 2};",
            "type-size-limit",
        ),
        (
            "constant char t[1L << 32][1L << 32] = {0};",
            "type-size-limit",
        ),
        (
            "struct S { char a[10000000], b[10000000]; }; constant struct S s = {0};",
            "type-size-limit",
        ),
        (
            "constant char t[9000000] = {0}, u[9000000] = {0};",
            "constant-memory-limit",
        ),
    ] {
        assert!(codes(text).starts_with(wanted), "{text}: {}", codes(text));
    }
}

#[test]
fn private_memory_is_that_of_every_function_reached() {
    let helpers = "void g(void) { char t[600000]; } void h(void) { char t[600000]; }";
    assert_eq!(codes(&format!("{helpers}{}", kernel("g(); g();"))), "");
    assert_eq!(
        codes(&format!("{helpers}{}", kernel("g(); h();"))),
        "private-memory-limit"
    );
    assert_eq!(
        codes(&kernel("(char[2000000]){0};")),
        "private-memory-limit"
    );
}

#[test]
fn what_the_text_only_implies_counts_as_tokens() {
    let nested = format!("{} int x; {}", "struct { ".repeat(30), "};".repeat(29));
    let options = Options::new().limits(Limits::new().tokens(1000));
    let make: [&dyn Fn(usize) -> String; 5] = [
        &|n| format!("{nested} }} r; {}", "r.x++;".repeat(n)),
        &|n| format!("{nested} }} r = {{ {} }};", ".x = 1,".repeat(n)),
        &|n| format!("int t[]{} = {{ {} }};", "[1]".repeat(30), "1,".repeat(n)),
        &|n| format!("char t[] = \"{}\";", "0123456789ab".repeat(n)),
        &|n| format!("(int16)(1){};", " + 1 + 1".repeat(n)),
    ];
    for make in make {
        let first = |n| {
            let validation = validate(&Source::new("test.cl", kernel(&make(n))), &options);
            validation
                .diagnostics()
                .first()
                .map(|d| d.message().starts_with("written out"))
        };
        assert_eq!((first(5), first(100)), (None, Some(true)), "{}", make(1));
    }
}
