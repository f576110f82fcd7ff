//! One code for each of the [`Limits`](crate::Limits).

codes! {
    /// The source is longer than the limit, 8 MiB by default.
    ///
    /// Split the program, or pass large tables in buffers.
    Error SourceLimit "source-limit" {}

    /// Too many files include one another in a chain.
    ///
    /// The default limit is 200. Include the headers side by side.
    Error IncludeDepthLimit "include-depth-limit" {}

    /// After preprocessing, the program has more tokens than the limit, about two million by default.
    ///
    /// That is some 250,000 lines of ordinary code. Split the program, or pass large tables in buffers.
    Error TokenLimit "token-limit" {}

    /// Something is nested more deeply than the limit, 256 levels by default.
    ///
    /// Parentheses, operators, blocks, declarators, types, initialisers and macro calls in macro
    /// arguments all count. Name the inner parts with variables, functions or typedefs.
    Error NestingLimit "nesting-limit" {}

    /// Macros expand to more tokens than the limit, about four million by default.
    ///
    /// A few macros that each use the last several times can stand for more text than any compiler
    /// could read. Use a loop or a function.
    Error ExpansionLimit "expansion-limit" {}

    /// A type is larger than the limit, 16 MiB by default.
    ///
    /// Keep large arrays in buffers, and reach them through pointers.
    Error TypeSizeLimit "type-size-limit" {
        wrong: "
typedef struct { float samples[100000000]; } Track;
kernel void mute(global Track *track) { track->samples[0] = 0; }",
        right: "kernel void mute(global float *samples) { samples[0] = 0; }",
    }

    /// A kernel needs more private memory than the limit, 1 MiB by default.
    ///
    /// Every work-item has its own copy of each variable of the kernel and of the functions that it
    /// calls, and some drivers keep these on a thread's stack. Use a `global` buffer as scratch space.
    Error PrivateMemoryLimit "private-memory-limit" {
        wrong: "
kernel void k(global float *out, int i) {
    float scratch[1000000];
    scratch[i] = 1;
    out[0] = scratch[0];
}",
        right: "
kernel void k(global float *out, global float *scratch, int i) {
    scratch[i] = 1;
    out[0] = scratch[0];
}",
    }

    /// A kernel declares more `local` memory than the limit, 1 MiB by default.
    ///
    /// Most devices have 32 to 64 KiB. Work in smaller tiles.
    Error LocalMemoryLimit "local-memory-limit" {
        wrong: "
kernel void k(global float *out) {
    local float tile[1024][1024];
    out[0] = tile[0][0];
}",
        right: "
kernel void k(global float *out) {
    local float tile[32][32];
    out[0] = tile[0][0];
}",
    }

    /// The program declares more `constant` data than the limit, 16 MiB by default.
    ///
    /// Most devices have 64 KiB. Pass large tables in `global` buffers.
    Error ConstantMemoryLimit "constant-memory-limit" {
        wrong: "
constant float sines[3000000] = {0};
constant float cosines[3000000] = {1};
kernel void k(global float *out, int i) { out[0] = sines[i] + cosines[i]; }",
        right: "
kernel void k(global float *out, global float *sines, global float *cosines, int i) {
    out[0] = sines[i] + cosines[i];
}",
    }

    /// A kernel is larger than the limit once its calls are inlined: about four million expressions
    /// and statements by default.
    ///
    /// Drivers inline every call, so sixty functions that each call the previous one twice would
    /// never finish building. Call a large function from a loop, not from many places.
    Error InlinedSizeLimit "inlined-size-limit" {}

    /// A chain of calls is longer than the limit, 64 by default.
    ///
    /// Merge functions that only call the next one.
    Error CallDepthLimit "call-depth-limit" {}
}
