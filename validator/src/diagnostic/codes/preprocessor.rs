//! Codes of the lexer and the preprocessor.

codes! {
    /// A character in code is not one that C has.
    ///
    /// Most come with text copied from a web page or a word processor: no-break spaces, curly quotes
    /// and dashes. Comments and strings may hold any character.
    Error StrayCharacter "stray-character" {
        wrong: "kernel void k(global int *out) { out[0] = –1; }",
        right: "kernel void k(global int *out) { out[0] = -1; }",
    }

    /// The source has nothing in it but white space.
    ///
    /// That is a valid program, but more often it is what a failed download or build step left.
    Warning EmptySource "empty-source" {}

    /// A comment, string, character constant, conditional or macro call is never closed.
    Error Unterminated "unterminated" {
        wrong: "
#ifndef SCALE
#define SCALE 2
kernel void k(global int *out) { out[0] = SCALE; }",
        right: "
#ifndef SCALE
#define SCALE 2
#endif
kernel void k(global int *out) { out[0] = SCALE; }",
    }

    /// An identifier has 256 characters or more.
    ///
    /// WebCL limits names so that none can overrun a buffer in a driver. The names of macros count, and
    /// so do names made with `##`.
    Error LongIdentifier "long-identifier" {}

    /// The program uses `#include`.
    ///
    /// A web page has no files to include. Join the sources before building the program, and pass
    /// settings as `-D` options. The linter follows includes once it is given `-I`, `-include` or
    /// `--std CL1.2`.
    Error Include "include" {
        wrong: r#"
#include "scale.h"
kernel void k(global int *out) { out[0] = SCALE; }"#,
        right: "
#define SCALE 2
kernel void k(global int *out) { out[0] = SCALE; }",
    }

    /// An included file is not found, or cannot be read.
    ///
    /// A name in quotes is looked for beside the file that includes it, and then in each folder
    /// given with `-I`. A name in `<>` is looked for in those folders only. OpenCL C has no system
    /// headers, so keep those of the host under `#ifndef __OPENCL_VERSION__`.
    Error IncludeNotFound "include-not-found" {}

    /// Files include one another without end.
    ///
    /// Start each with `#pragma once`, or put `#ifndef` and `#define` around it. A file may include
    /// itself if a condition stops it within the limits on depth and size.
    Error IncludeCycle "include-cycle" {}

    /// A directive is unknown, malformed or out of place.
    Error Directive "directive" {
        wrong: "
#if SIZE == 1
#elseif SIZE == 2
#else
#else
#endif",
        right: "
#if SIZE == 1
#elif SIZE == 2
#else
#endif",
    }

    /// A directive is followed by text that has no effect.
    ///
    /// `#ifdef A && B` tests only `A`.
    Warning ExtraTokens "extra-tokens" {
        wrong: "
#ifdef FAST && SMALL
#endif",
        right: "
#if defined FAST && defined SMALL
#endif",
    }

    /// The expression of an `#if` or `#elif` cannot be evaluated.
    ///
    /// It may hold integers, characters, macros, `defined` and C's operators. Any other name counts as
    /// zero. There are no floats, casts or `sizeof`.
    Error Condition "condition" {
        wrong: "
#define GAIN 1.5f
#if GAIN > 1
#endif",
        right: "
#define GAIN_PERCENT 150
#if GAIN_PERCENT > 100
#endif",
    }

    /// The program reached an `#error` of its own.
    ///
    /// Usually it expects a macro from the host: pass it with `-D`.
    Error ErrorDirective "error-directive" {
        wrong: "
#ifndef TILE
#error TILE must be defined
#endif",
        right: "
// options: -D TILE=16
#ifndef TILE
#error TILE must be defined
#endif",
    }

    /// The program reached a `#warning` of its own.
    Warning WarningDirective "warning-directive" {
        wrong: "
#ifndef TILE
#warning TILE is not defined
#endif",
        right: "
// options: -D TILE=16
#ifndef TILE
#warning TILE is not defined
#endif",
    }

    /// The definition of a macro, in a `#define` or a `-D` option, is malformed.
    Error MacroDefinition "macro-definition" {
        wrong: "#define AREA(side, side) ((side) * (side))",
        right: "#define AREA(width, height) ((width) * (height))",
    }

    /// A macro is defined again, differently.
    ///
    /// The later definition holds from there on.
    Warning MacroRedefined "macro-redefined" {
        wrong: "
#define TILE 8
#define TILE 16",
        right: "
#define TILE 8
#undef TILE
#define TILE 16",
    }

    /// A macro is called with the wrong number of arguments.
    ///
    /// Only parentheses protect a comma in an argument: braces and brackets do not.
    Error MacroArguments "macro-arguments" {
        wrong: "
#define TWICE(x) (2 * (x))
kernel void k(global int *out) { out[0] = TWICE(1, 2); }",
        right: "
#define TWICE(x) (2 * (x))
kernel void k(global int *out) { out[0] = TWICE(1); }",
    }

    /// The two operands of `##` do not make one token.
    Error InvalidPaste "invalid-paste" {
        wrong: "
#define LANE(v, lane) v.##lane
kernel void k(global float *out, float4 v) { out[0] = LANE(v, x); }",
        right: "
#define LANE(v, lane) v.lane
kernel void k(global float *out, float4 v) { out[0] = LANE(v, x); }",
    }

    /// A pragma is unknown or malformed.
    ///
    /// It does not reach the driver. The pragmas that have an effect are `OPENCL EXTENSION`,
    /// `OPENCL FP_CONTRACT`, `pack`, `unroll` and `nounroll`.
    Warning UnknownPragma "unknown-pragma" {
        wrong: "
kernel void k(global int *out) {
    #pragma unrol
    for (int i = 0; i < 4; i++) out[i] = i;
}",
        right: "
kernel void k(global int *out) {
    #pragma unroll
    for (int i = 0; i < 4; i++) out[i] = i;
}",
    }

    /// The program uses an extension that the host has not enabled.
    ///
    /// In WebCL, an extension needs both the pragma and the host's consent: `--enable` for the command,
    /// `enableExtension` in JavaScript. Its macro is defined only then, so `#ifdef cl_khr_fp64` tells a
    /// program whether it may go ahead.
    Error ExtensionNotEnabled "extension-not-enabled" {
        wrong: "
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *out) { out[0] = 0.1; }",
        right: "
// options: --enable KHR_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *out) { out[0] = 0.1; }",
    }

    /// The program enables an extension that WebCL does not have.
    ///
    /// There are `cl_khr_fp16` and `cl_khr_fp64`. Byte stores and 32-bit atomics are part of
    /// OpenCL 1.1, so their pragmas are allowed and change nothing. No vendor's extension is available.
    Error UnknownExtension "unknown-extension" {
        wrong: "
// options: --enable KHR_fp64
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
kernel void k(global double *out) { out[0] = 0.1; }",
        right: "
// options: --enable KHR_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *out) { out[0] = 0.1; }",
    }

    /// A sampler has the addressing mode `CLK_ADDRESS_NONE`.
    ///
    /// WebCL forbids it, because a coordinate outside the image would then read other memory. Inside
    /// the image, `CLK_ADDRESS_CLAMP_TO_EDGE` gives the same values.
    Error AddressNone "address-none" {
        wrong: "
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;",
        right: "
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;",
    }

    /// In OpenCL C 1.2, a pragma names an extension that is unknown or not enabled.
    ///
    /// As on a driver without it, the pragma is ignored and whatever needs the extension is an error.
    Warning IgnoredExtension "ignored-extension" {
        wrong: "
// options: --std CL1.2
#pragma OPENCL EXTENSION cl_amd_printf : enable
kernel void k(global int *a) { a[0] = 1; }",
        right: "
// options: --std CL1.2
#ifdef cl_amd_printf
#pragma OPENCL EXTENSION cl_amd_printf : enable
#endif
kernel void k(global int *a) { a[0] = 1; }",
    }
}
