/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/*
 * What libclv has beyond the Khronos validator's API: options and limits, sizes in bytes, coded
 * diagnostics, the manifest, and kernels without the checks that a launch proves needless.
 *
 * The conventions of <clv/clv.h> hold here too, and every function of either header works on a
 * program made by either. Queries about the output give CL_INVALID_OPERATION for a refused
 * program. An unknown constant, or NULL for a result that is the call's whole point, gives
 * CL_INVALID_VALUE.
 */

#ifndef CLV_CLV_EXT_H
#define CLV_CLV_EXT_H

#include "clv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, such as "0.1.0". Key caches of rewritten source by it. */
CLV_API const char *CLV_CALL clvGetVersion(void);

/* ---- Options ---- */

typedef struct clv_options_s *clv_options;

typedef cl_uint clv_option;
/* 1: size parameters count elements, as with clvValidate. The default, 0, is bytes. */
#define CLV_OPTION_SIZES_IN_ELEMENTS 1
/* 0: the driver zeroes local memory itself, as with cl_khr_initialize_memory. Default 1. */
#define CLV_OPTION_ZERO_LOCAL_MEMORY 2
/* 0: keep every check, and offer no variants. Default 1. */
#define CLV_OPTION_PROVE 3
/* 1: each launch records its first stray access in a status buffer. Default 0. */
#define CLV_OPTION_REPORT_FAULTS 4
/* The loop iterations allowed to each work-item; needs a status buffer. The default, 0, is any. */
#define CLV_OPTION_LOOP_BUDGET 5
/*
 * 1: stay on the caller's stack, which then needs 1 MiB free, and more in proportion if it raises
 * the limit on nesting or call depth. By default, 0, the calling thread switches to a stack that
 * suits the limits if its own has too little left.
 */
#define CLV_OPTION_USE_CALLER_STACK 6
/* 1: accept all of OpenCL C 1.2, and not only what WebCL has of 1.1. Default 0. */
#define CLV_OPTION_OPENCL_C_1_2 7
/* 1: warn of likely mistakes, as -Wall does. Default 0. */
#define CLV_OPTION_ALL_WARNINGS 8
/* 1: do half arithmetic with floats, for a driver without cl_khr_fp16. Default 0. */
#define CLV_OPTION_EMULATE_FP16 9

/* Past one of these, a program is refused. The manual has their meanings and defaults. */
#define CLV_LIMIT_SOURCE_BYTES 0x100
#define CLV_LIMIT_NESTING 0x101
#define CLV_LIMIT_EXPANSION_TOKENS 0x102
#define CLV_LIMIT_TYPE_BYTES 0x103
#define CLV_LIMIT_PRIVATE_BYTES 0x104
#define CLV_LIMIT_LOCAL_BYTES 0x105
#define CLV_LIMIT_CONSTANT_BYTES 0x106
#define CLV_LIMIT_INLINED_SIZE 0x107
#define CLV_LIMIT_CALL_DEPTH 0x108
#define CLV_LIMIT_TOKENS 0x109
#define CLV_LIMIT_DIAGNOSTICS 0x10A
#define CLV_LIMIT_INCLUDE_DEPTH 0x10B

/* The defaults: no extension, no macro, every safety measure. */
CLV_API clv_options CLV_CALL clvCreateOptions(void);

/* Frees options. Programs made with them are not affected. NULL is ignored. */
CLV_API void CLV_CALL clvReleaseOptions(clv_options options);

/* Sets an option or a limit. A switch takes only 0 or 1. */
CLV_API cl_int CLV_CALL clvSetOption(clv_options options, clv_option option, cl_ulong value);

/*
 * Takes "KHR_fp16" and "KHR_fp64", or their OpenCL names. Once CLV_OPTION_OPENCL_C_1_2 is set, it also
 * takes "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics" and "cl_khr_3d_image_writes". Any
 * other is CL_INVALID_VALUE.
 */
CLV_API cl_int CLV_CALL clvEnableExtension(clv_options options, const char *name);

/* Takes "NAME" or "NAME=VALUE". No macro has a special meaning here, so a page may choose any. */
CLV_API cl_int CLV_CALL clvDefineMacro(clv_options options, const char *define);

#define CLV_RULE_ALLOW 0 /* The warning is not reported. */
#define CLV_RULE_WARN 1
#define CLV_RULE_DENY 2 /* It refuses the program. */

/* Says what becomes of the warning with this code, such as "data-race". */
CLV_API cl_int CLV_CALL clvSetRule(clv_options options, const char *code, cl_uint level);

/*
 * Supplies a file for #include. `path` is the name in the program, joined to the folder of the
 * including file or to an include path. It may be absolute or hold "..", and the log quotes what is
 * read, so serve an untrusted program only what it may see.
 *
 * Set `*text_ret` and `*length_ret` to bytes that last until the next call or the end of the
 * validation, or leave `*text_ret` NULL if there is no such file. Any result but CL_SUCCESS refuses the
 * program. Calls come from within clvValidateWithOptions, perhaps on a stack of the library's.
 */
typedef cl_int(CL_CALLBACK *clv_resolver)(
    void *user_data, const char *path, const char **text_ret, size_t *length_ret);

/* Lets programs use #include. The library itself opens no file. */
CLV_API cl_int CLV_CALL clvSetResolver(clv_options options, clv_resolver resolver, void *user_data);

/* As -I and -include. They need a resolver. */
CLV_API cl_int CLV_CALL clvAddIncludePath(clv_options options, const char *folder);
CLV_API cl_int CLV_CALL clvAddPrelude(clv_options options, const char *file);

/*
 * Adds what a string for clBuildProgram says to `options`, and gives the options to build the output
 * with, which hold none of the string's own text. A page's string may be passed as it is: only those
 * of WebCL are taken, unless CLV_OPTION_OPENCL_C_1_2 has been set. With it, -I, -include and -cl-std up
 * to CL1.2 are taken too, and a vendor's options are dropped.
 *
 * On CL_INVALID_BUILD_OPTIONS the text is the reason. Neither a call that fails nor one that only
 * asks for the size changes `options`.
 */
CLV_API cl_int CLV_CALL clvParseBuildOptions(
    clv_options options, const char *build_options, size_t buf_size, char *buf, size_t *size_ret);

/*
 * Names the driver that will build the output, by its CL_PLATFORM_NAME, CL_DRIVER_VERSION and
 * CL_DEVICE_TYPE. The output is then safe with no other. A CPU driver gets no barrier, which is both
 * safer and faster, and a kernel may then have a CLV_KERNEL_MAX_GROUP_SIZE. Every kernel gets a
 * name of ours, which clvGetProgramKernelName gives; the manifest has the author's.
 */
CLV_API cl_int CLV_CALL clvSetDriver(
    clv_options options, const char *platform_name, const char *driver_version,
    cl_device_type device_type);

/*
 * Like clvValidate, for `length` bytes of UTF-8 that need no final NUL. `name` is the file name in
 * the log. `name`, `options` and `errcode_ret` may be NULL. Size parameters count BYTES by default.
 */
CLV_API clv_program CLV_CALL clvValidateWithOptions(
    const char *name, const char *source, size_t length, clv_options options, cl_int *errcode_ret);

/* ---- Diagnostics ---- */

typedef struct {
    cl_ulong offset;              /* In bytes, after any byte order mark. */
    cl_ulong length;
    cl_uint line, column;         /* From 1. A column is one character. */
    cl_uint end_line, end_column; /* Just past the end. */
} clv_location;

/* The whole log with source excerpts, fit for CL_PROGRAM_BUILD_LOG and for a terminal. */
CLV_API cl_int CLV_CALL clvGetProgramLog(
    clv_program program, size_t buf_size, char *buf, size_t *size_ret);

/* The stable code of a message, such as "recursion". A note has that of what it adds to. */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageCode(
    clv_program program, cl_uint message, size_t buf_size, char *buf, size_t *size_ret);

/* The file that a message, its offsets and its source text are of: the program or one that it includes. */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageFile(
    clv_program program, cl_uint message, size_t buf_size, char *buf, size_t *size_ret);

/* The exact span; CL_INVALID_OPERATION unless clvProgramLogMessageHasSource. */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageLocation(
    clv_program program, cl_uint message, clv_location *location_ret);

/* The rule behind a code, with examples, in Markdown. */
CLV_API cl_int CLV_CALL clvExplainCode(
    const char *code, size_t buf_size, char *buf, size_t *size_ret);

/* ---- The manifest ---- */

/* The manifest as JSON. The functions below answer from it without a parser. */
CLV_API cl_int CLV_CALL clvGetProgramManifest(
    clv_program program, size_t buf_size, char *buf, size_t *size_ret);

/* The number of the kernel that its author gave this name, or CL_INVALID_KERNEL_NAME. */
CLV_API cl_int CLV_CALL clvFindKernel(clv_program program, const char *name);

/* The value of an index property where there is no such parameter. */
#define CLV_NO_INDEX (~(cl_ulong)0)

typedef cl_uint clv_kernel_property;
#define CLV_KERNEL_PRIVATE_BYTES 1  /* An estimate per work-item, helpers included. */
#define CLV_KERNEL_LOCAL_BYTES 2    /* Per work-group, without local arguments. */
#define CLV_KERNEL_CONSTANT_BYTES 3 /* The program's own constant data. */
#define CLV_KERNEL_HAS_BARRIER 4    /* 1 if it can reach a barrier, its own or an added one. */
#define CLV_KERNEL_STATUS_INDEX 5   /* Where to pass the status buffer, or CLV_NO_INDEX. */
/* The most work-items in a group, or 0 for any. The kernel does nothing in a larger one. */
#define CLV_KERNEL_MAX_GROUP_SIZE 6

CLV_API cl_int CLV_CALL clvGetKernelProperty(
    clv_program program, cl_uint kernel, clv_kernel_property property, cl_ulong *value_ret);

typedef cl_uint clv_arg_property;
#define CLV_ARG_INDEX 1         /* Its index for clSetKernelArg. */
#define CLV_ARG_SIZE_INDEX 2    /* That of its size, a cl_ulong, or CLV_NO_INDEX. */
#define CLV_ARG_ELEMENT_BYTES 3 /* The size of a value, or of what a pointer points to. */
#define CLV_ARG_WRITTEN 4       /* 1 if the kernel may write to this memory or image. */
#define CLV_ARG_KIND 5          /* One of the following. */

#define CLV_ARG_KIND_INTEGER 1 /* A scalar integer, whose value clvSelectVariant can use. */
#define CLV_ARG_KIND_VALUE 2   /* Any other scalar, or a vector. */
#define CLV_ARG_KIND_BUFFER 3  /* A pointer to global or constant memory. */
#define CLV_ARG_KIND_LOCAL 4
#define CLV_ARG_KIND_IMAGE 5
#define CLV_ARG_KIND_SAMPLER 6
#define CLV_ARG_KIND_STRUCT 7 /* A struct or union by value, in OpenCL C 1.2. */

CLV_API cl_int CLV_CALL clvGetKernelArgProperty(
    clv_program program, cl_uint kernel, cl_uint arg, clv_arg_property property,
    cl_ulong *value_ret);

/*
 * CL_SUCCESS if a sampler with these settings may be passed, CL_INVALID_SAMPLER if OpenCL leaves
 * the kernel's reads undefined with it, and CL_INVALID_ARG_VALUE if the argument is no sampler.
 */
CLV_API cl_int CLV_CALL clvCheckSampler(
    clv_program program, cl_uint kernel, cl_uint arg, cl_bool normalized_coords,
    cl_addressing_mode addressing_mode, cl_filter_mode filter_mode);

/* ---- Launch-proven variants ---- */

/* Names a form of one kernel. It has meaning only for the program that chose it. */
typedef cl_uint clv_variant;
/* The kernel of clvGetProgramValidatedSource, which is safe for any launch. */
#define CLV_VARIANT_CHECKED 0

#define CLV_LAUNCH_ARG_OTHER 0   /* Anything else, or a value that the host does not know. */
#define CLV_LAUNCH_ARG_INTEGER 1 /* `value`: a scalar integer. Bits above its width are ignored. */
#define CLV_LAUNCH_ARG_MEMORY 2  /* `value`: the size of a buffer or local memory, always in bytes. */
#define CLV_LAUNCH_ARG_IMAGE 3   /* `value`: the width in pixels; also `height`, `channel_type`. */

typedef struct {
    cl_uint kind;
    cl_channel_type channel_type;
    cl_ulong value;
    cl_ulong height;
} clv_launch_arg;

typedef cl_bitfield clv_launch_flags;
/*
 * No argument with CLV_ARG_WRITTEN shares memory with another, through sub-buffers either, and
 * nothing else writes to any argument during the launch.
 */
#define CLV_LAUNCH_DISTINCT_BUFFERS (1 << 0)
/* The device is a GPU. Without clvSetDriver, the variant then lacks defences that CPUs need. */
#define CLV_LAUNCH_ON_GPU (1 << 1)

/*
 * Evaluates the kernel's launch conditions, and names the fastest form that is safe for THIS
 * launch. Call it before every launch of a variant, with exactly what the driver will be given.
 *
 * `args` has one entry for each of the author's arguments. The next four parameters are those of
 * clEnqueueNDRangeKernel: `global_offset` and `local_size` may be NULL.
 *
 * Equal conditions give equal numbers, counted up from 1, so they can key a cache of built kernels.
 * On any error `*variant_ret` is CLV_VARIANT_CHECKED. The errors are CL_INVALID_KERNEL_ARGS for a
 * wrong `num_args`, CL_INVALID_ARG_VALUE for a kind that does not suit its argument,
 * CL_INVALID_WORK_DIMENSION, CL_INVALID_GLOBAL_WORK_SIZE and CL_INVALID_WORK_GROUP_SIZE.
 */
CLV_API cl_int CLV_CALL clvSelectVariant(
    clv_program program, cl_uint kernel, cl_uint num_args, const clv_launch_arg *args,
    cl_uint work_dim, const size_t *global_offset, const size_t *global_size,
    const size_t *local_size, clv_launch_flags flags, clv_variant *variant_ret);

/*
 * A whole program that holds the variant's kernel, with the same name and parameters as the checked
 * one. It lacks checks: never let a page launch it except through clvSelectVariant.
 */
CLV_API cl_int CLV_CALL clvGetVariantSource(
    clv_program program, clv_variant variant, size_t buf_size, char *buf, size_t *size_ret);

/* Whether a variant that is already built may run a launch for which `selected` was chosen. */
CLV_API cl_bool CLV_CALL clvVariantIsSafeFor(
    clv_program program, clv_variant built, clv_variant selected);

/* ---- The status buffer ---- */

/* The size of the global buffer to zero before a launch and pass at CLV_KERNEL_STATUS_INDEX. */
#define CLV_STATUS_BYTES 64

typedef cl_bitfield clv_status_flags;
#define CLV_STATUS_STRAY_ACCESS (1 << 0)
#define CLV_STATUS_LOOP_BUDGET_SPENT (1 << 1)

/*
 * Interprets the CLV_STATUS_BYTES that a launch left in its status buffer. The text, empty if
 * nothing happened, shows the source line as a compile error would. `flags_ret` may be NULL.
 * CL_INVALID_OPERATION if the kernel has no status buffer.
 */
CLV_API cl_int CLV_CALL clvReadStatus(
    clv_program program, cl_uint kernel, const void *status, size_t status_size,
    clv_status_flags *flags_ret, size_t buf_size, char *buf, size_t *size_ret);

#ifdef __cplusplus
}
#endif

#endif
