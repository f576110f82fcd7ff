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

    /// A function belongs to the C library, to a compiler, or to an extension that WebCL does not
    /// offer.
    ///
    /// A program may define a function of that name itself.
    Error UnavailableFunction "unavailable-function" {
        wrong: "kernel void k(global int *a) { memset(a, 0, 16); }",
        right: "kernel void k(global int *a) { for (int i = 0; i < 4; i++) a[i] = 0; }",
    }
}
