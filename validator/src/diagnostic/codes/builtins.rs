//! Codes for calls.

codes! {
    /// A call has the wrong number of arguments.
    ///
    /// OpenCL C has no default arguments, and a function declared with `()` takes none.
    Error ArgumentCount "argument-count" {
        wrong: "kernel void k(global int *a) { a[get_global_id()] = 1; }",
        right: "kernel void k(global int *a) { a[get_global_id(0)] = 1; }",
    }

    /// No overload of a built-in function fits the arguments, or several fit equally well.
    ///
    /// The message lists the nearest. Cast the arguments to one type; vectors are never converted
    /// unasked.
    Error NoOverload "no-overload" {
        wrong: "kernel void k(global int *a, uint n) { a[0] = min(a[0], n); }",
        right: "kernel void k(global int *a, uint n) { a[0] = min(a[0], (int)n); }",
    }

    /// A function belongs to the C library, to a compiler, or to an extension that is not
    /// offered.
    ///
    /// A program may define a function of that name itself.
    Error UnavailableFunction "unavailable-function" {
        wrong: "kernel void k(global int *a) { memset(a, 0, 16); }",
        right: "kernel void k(global int *a) { for (int i = 0; i < 4; i++) a[i] = 0; }",
    }

    /// The format of a `printf` is not constant, or has a conversion that cannot be carried out.
    ///
    /// Each conversion must be one of OpenCL C's, have an argument of a kind that it can print, and ask
    /// for a width of at most 255 and a precision of at most 50.
    Error InvalidFormat "invalid-format" {
        wrong: r#"
// options: --std CL1.2
kernel void k(int n) { printf("%d of %d", n); }"#,
        right: r#"
// options: --std CL1.2
kernel void k(int n) { printf("%d of %d", n, 8); }"#,
    }

    /// An argument of `printf` is not of the type that its conversion is for, or has no conversion.
    ///
    /// The rewritten program converts the value. Other OpenCL hosts may print anything.
    Warning FormatMismatch "format-mismatch" {
        wrong: r#"
// options: --std CL1.2
kernel void k() { printf("%d", get_global_id(0)); }"#,
        right: r#"
// options: --std CL1.2
kernel void k() { printf("%lu", get_global_id(0)); }"#,
    }
}
