//! Codes for valid programs that are nearly sure to be wrong. All are off without `-Wall`.

codes! {
    /// An access is outside its array whenever its code runs.
    ///
    /// That is so in some round of a loop that is sure to make it, for the first work-item of a group,
    /// or for an offset that is constant. An access under a condition on its own index is not
    /// reported.
    Warning OutOfBounds "out-of-bounds" {
        wrong: "
// options: -Wall
kernel void k(global float *a) {
    float w[4];
    for (int j = 0; j <= 4; j++) w[j] = a[j];
    a[0] = w[0];
}",
        right: "
// options: -Wall
kernel void k(global float *a) {
    float w[4];
    for (int j = 0; j < 4; j++) w[j] = a[j];
    a[0] = w[0];
}",
    }

    /// A variable is read, and no way to that place has set any of it.
    ///
    /// The rewritten program reads zero, and other OpenCL hosts anything. A variable that only some
    /// ways leave unset is not reported.
    Warning Uninitialized "uninitialized" {
        wrong: "
// options: -Wall
kernel void k(global float *a, int n) {
    float sum;
    for (int j = 0; j < n; j++) sum += a[j];
    a[0] = sum;
}",
        right: "
// options: -Wall
kernel void k(global float *a, int n) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[j];
    a[0] = sum;
}",
    }

    /// A work-item reads local memory that another has written, with no barrier between.
    ///
    /// The write may not have happened yet. The rule knows neighbours, mirrors and transposes, loops
    /// over a tile, reductions, and a value that one work-item sets for all. It leaves `volatile`
    /// memory alone.
    Warning MissingBarrier "missing-barrier" {
        wrong: "
// options: -Wall
kernel void k(global float *a, local float *t) {
    t[get_local_id(0)] = a[get_global_id(0)];
    a[get_global_id(0)] = t[get_local_id(0) + 1];
}",
        right: "
// options: -Wall
kernel void k(global float *a, local float *t) {
    t[get_local_id(0)] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = t[get_local_id(0) + 1];
}",
    }

    /// Many work-items update one place without an atomic.
    ///
    /// Each reads the old value, so updates are lost. Counting in a bin that loaded data chooses is
    /// reported too. A kernel that never asks for an id is taken to run as one work-item.
    Warning DataRace "data-race" {
        wrong: "
// options: -Wall
kernel void k(global int *a, global int *total) { *total += a[get_global_id(0)]; }",
        right: "
// options: -Wall
kernel void k(global int *a, global int *total) { atomic_add(total, a[get_global_id(0)]); }",
    }

    /// An integer is divided by a variable that holds zero.
    ///
    /// A divisor that is a constant zero draws `constant-range`, even without `-Wall`.
    Warning DivisionByZero "division-by-zero" {
        wrong: "
// options: -Wall
kernel void k(global int *a) { int count = 0; a[0] /= count; }",
        right: "
// options: -Wall
kernel void k(global int *a, int count) { if (count) a[0] /= count; }",
    }

    /// A shift's count is negative, or as large as the width of its type.
    ///
    /// OpenCL C keeps only the low bits of the count, so `1 << 40` is 256.
    Warning OversizedShift "oversized-shift" {
        wrong: "
// options: -Wall
kernel void k(global long *a) { a[0] = 1 << 40; }",
        right: "
// options: -Wall
kernel void k(global long *a) { a[0] = 1L << 40; }",
    }

    /// A condition is an assignment.
    ///
    /// If that is meant, a second pair of parentheses says so.
    Warning AssignmentAsCondition "assignment-as-condition" {
        wrong: "
// options: -Wall
kernel void k(global int *a, int n) { if (n = 1) a[0] = n; }",
        right: "
// options: -Wall
kernel void k(global int *a, int n) { if (n == 1) a[0] = n; }",
    }

    /// An unsigned value is tested for being negative, which it never is.
    ///
    /// `size_t`, the type of ids and sizes, is unsigned.
    Warning UnsignedComparison "unsigned-comparison" {
        wrong: "
// options: -Wall
kernel void k(global int *a) { size_t i = get_global_id(0); if (i - 1 >= 0) a[i - 1] = 0; }",
        right: "
// options: -Wall
kernel void k(global int *a) { size_t i = get_global_id(0); if (i >= 1) a[i - 1] = 0; }",
    }

    /// A statement computes a value and drops it.
    ///
    /// A cast to `void` says that this is meant.
    Warning NoEffect "no-effect" {
        wrong: "
// options: -Wall
kernel void k(global int *a) { a[0] == 3; }",
        right: "
// options: -Wall
kernel void k(global int *a) { a[0] = 3; }",
    }

    /// A `;` stands just after the condition of an `if`, which then controls nothing.
    Warning EmptyIf "empty-if" {
        wrong: "
// options: -Wall
kernel void k(global int *a, int n) { if (n > 2); a[0] = 0; }",
        right: "
// options: -Wall
kernel void k(global int *a, int n) { if (n > 2) a[0] = 0; }",
    }

    /// A comparison stands beside `&`, `|` or `^` without parentheses, and is evaluated first.
    Warning Precedence "precedence" {
        wrong: "
// options: -Wall
kernel void k(global int *a, int n) { a[0] = n & 1 == 0; }",
        right: "
// options: -Wall
kernel void k(global int *a, int n) { a[0] = (n & 1) == 0; }",
    }

    /// A private or `local` variable is never used.
    ///
    /// Parameters are not reported, since a host passes them all the same.
    Warning UnusedVariable "unused-variable" {
        wrong: "
// options: -Wall
kernel void k(global int *a) { int i = get_global_id(0), j; a[i] = 0; }",
        right: "
// options: -Wall
kernel void k(global int *a) { int i = get_global_id(0); a[i] = 0; }",
    }

    /// A work-item function is asked about a dimension above 2.
    Warning InvalidDimension "invalid-dimension" {
        wrong: "
// options: -Wall
kernel void k(global int *a) { a[get_global_id(3)] = 0; }",
        right: "
// options: -Wall
kernel void k(global int *a) { a[get_global_id(2)] = 0; }",
    }

    /// A constant without a suffix is rounded to `float`, where a driver would compute in `double`.
    ///
    /// The host has enabled KHR_fp64, and the program has no pragma for it. Only the first such
    /// constant in arithmetic is reported.
    Warning SinglePrecision "single-precision" {
        wrong: "
// options: -Wall --enable KHR_fp64
kernel void k(global float *a) { a[0] *= 0.1; }",
        right: "
// options: -Wall --enable KHR_fp64
kernel void k(global float *a) { a[0] *= 0.1f; }",
    }
}
