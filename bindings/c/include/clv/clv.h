/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/*
 * libclv checks untrusted OpenCL C against the rules of WebCL, and rewrites it so that it touches
 * only its own memory. This header is source- and binary-compatible with the Khronos validator's.
 * <clv/clv_ext.h> has what is new. Only OpenCL's types are used: the library calls no driver.
 *
 * Throughout:
 *
 * - Any function may be called from any thread, on the same program too, until it is released.
 * - A function that returns an error code gives CL_INVALID_PROGRAM for a NULL program,
 *   CL_INVALID_VALUE for a message or kernel that does not exist, and CL_INVALID_ARG_INDEX for an
 *   argument that does not. The others say what they return instead.
 * - Strings come back as from clGetProgramInfo. The size, with the final NUL, goes to `size_ret`
 *   and the text to `buf`; either may be NULL. If `buf_size` is too small for a `buf` that is not
 *   NULL, the result is CL_INVALID_VALUE and nothing is written.
 */

#ifndef CLV_CLV_H
#define CLV_CLV_H

#include <stddef.h>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

/* WebCL is based on OpenCL 1.1, whose headers lack these. */
#ifndef CL_KERNEL_ARG_ADDRESS_GLOBAL
typedef cl_uint cl_kernel_arg_address_qualifier;
typedef cl_uint cl_kernel_arg_access_qualifier;
#define CL_KERNEL_ARG_ADDRESS_GLOBAL 0x119B
#define CL_KERNEL_ARG_ADDRESS_LOCAL 0x119C
#define CL_KERNEL_ARG_ADDRESS_CONSTANT 0x119D
#define CL_KERNEL_ARG_ADDRESS_PRIVATE 0x119E
#define CL_KERNEL_ARG_ACCESS_READ_ONLY 0x11A0
#define CL_KERNEL_ARG_ACCESS_WRITE_ONLY 0x11A1
#define CL_KERNEL_ARG_ACCESS_READ_WRITE 0x11A2
#define CL_KERNEL_ARG_ACCESS_NONE 0x11A3
#endif

#define CLV_API
#if defined(_MSC_VER)
#define CLV_CALL __cdecl
#else
#define CLV_CALL
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The outcome of one validation, accepted or not. */
typedef struct WebCLValidator *clv_program;

typedef enum {
    CLV_PROGRAM_VALIDATING = 0, /* Never returned: clvValidate finishes its work first. */
    CLV_PROGRAM_ILLEGAL = 1,
    CLV_PROGRAM_ACCEPTED_WITH_WARNINGS = 2,
    CLV_PROGRAM_ACCEPTED = 3
} clv_program_status;

typedef enum {
    CLV_LOG_MESSAGE_NOTE = 0, /* Adds to the last error or warning before it. */
    CLV_LOG_MESSAGE_WARNING = 1,
    CLV_LOG_MESSAGE_ERROR = 2
} clv_program_log_level;

/* ---- Programs ---- */

/*
 * Validates and rewrites `source`. A refused program is a result too: ask clvGetProgramStatus.
 *
 * `extensions` and `defines` are NULL, or arrays that end with NULL. Of the extensions,
 * "cl_khr_fp16" and "cl_khr_fp64" change the language, and others are ignored. A define is "NAME"
 * or "NAME=VALUE". Defining "cl_khr_initialize_memory" leaves the zeroing of local memory to the
 * driver, so NEVER PASS THAT NAME ON from a page's build options.
 *
 * `notify`, unless NULL, is called once with the finished program, on this thread, just before it
 * is returned. It may call any function here, and must not throw.
 *
 * Returns NULL, without calling `notify`, and sets `errcode_ret` (which may be NULL) to
 *   CL_INVALID_VALUE     if `source` is NULL or empty, or any string is not UTF-8;
 *   CL_OUT_OF_RESOURCES  if no stack can be made, or the library meets a fault of its own.
 */
CLV_API clv_program CLV_CALL clvValidate(
    const char *source, const char **extensions, const char **defines,
    void(CL_CALLBACK *notify)(clv_program program, void *user_data), void *user_data,
    cl_int *errcode_ret);

/* Frees a program. NULL is ignored. */
CLV_API void CLV_CALL clvReleaseProgram(clv_program program);

/* The verdict; CLV_PROGRAM_ILLEGAL for NULL. */
CLV_API clv_program_status CLV_CALL clvGetProgramStatus(clv_program program);

/*
 * What to give clCreateProgramWithSource; empty for a refused program.
 *
 * In it, each global, constant or local pointer parameter of a kernel is followed by
 * `ulong _wcl_<name>_size`. Set that to the number of whole ELEMENTS in the buffer or in the local
 * memory. The kernel is safe only if that number is true.
 */
CLV_API cl_int CLV_CALL clvGetProgramValidatedSource(
    clv_program program, size_t buf_size, char *buf, size_t *size_ret);

/* ---- The log ---- */

/* The number of errors, warnings and notes, or a negative error code. */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageCount(clv_program program);

/* CLV_LOG_MESSAGE_ERROR if there is no such message. */
CLV_API clv_program_log_level CLV_CALL clvGetProgramLogMessageLevel(
    clv_program program, cl_uint message);

/* One line, without its level or position. */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageText(
    clv_program program, cl_uint message, size_t buf_size, char *buf, size_t *size_ret);

/*
 * Whether a message is about a line of the source; CL_FALSE if there is no such message. If it is
 * not, the next three functions give CL_INVALID_OPERATION.
 */
CLV_API cl_bool CLV_CALL clvProgramLogMessageHasSource(clv_program program, cl_uint message);

/* The byte at which that line starts, or a negative error code. */
CLV_API cl_long CLV_CALL clvGetProgramLogMessageSourceOffset(clv_program program, cl_uint message);

/* The bytes in that line without its ending, or an error code converted to size_t. */
CLV_API size_t CLV_CALL clvGetProgramLogMessageSourceLen(clv_program program, cl_uint message);

/*
 * At most `length` bytes of the source from `offset`: with the two values above, the line; with 0
 * and (size_t)-1, all of it. This is the author's own text, control characters included.
 */
CLV_API cl_int CLV_CALL clvGetProgramLogMessageSourceText(
    clv_program program, cl_uint message, cl_long offset, size_t length, size_t buf_size,
    char *buf, size_t *size_ret);

/* ---- Kernels. Arguments are numbered as the author wrote them, without the sizes. ---- */

/* The number of kernels, which is 0 for a refused program, or a negative error code. */
CLV_API cl_int CLV_CALL clvGetProgramKernelCount(clv_program program);

/* The name for clCreateKernel: the author's, unless no driver would take that (`main`). */
CLV_API cl_int CLV_CALL clvGetProgramKernelName(
    clv_program program, cl_uint kernel, size_t buf_size, char *buf, size_t *size_ret);

/* The number of arguments, or a negative error code. */
CLV_API cl_int CLV_CALL clvGetKernelArgCount(clv_program program, cl_uint kernel);

CLV_API cl_int CLV_CALL clvGetKernelArgName(
    clv_program program, cl_uint kernel, cl_uint arg, size_t buf_size, char *buf,
    size_t *size_ret);

/* The type without typedefs or qualifiers: "uint", "float4 *", "struct Body *", "image2d_t". */
CLV_API cl_int CLV_CALL clvGetKernelArgType(
    clv_program program, cl_uint kernel, cl_uint arg, size_t buf_size, char *buf,
    size_t *size_ret);

/* CL_TRUE for a pointer AND FOR AN IMAGE, which has no size parameter; otherwise CL_FALSE. */
CLV_API cl_bool CLV_CALL clvKernelArgIsPointer(clv_program program, cl_uint kernel, cl_uint arg);

/* CL_TRUE for an image; otherwise CL_FALSE. */
CLV_API cl_bool CLV_CALL clvKernelArgIsImage(clv_program program, cl_uint kernel, cl_uint arg);

/* Where a pointer points; for all else, images too, CL_KERNEL_ARG_ADDRESS_PRIVATE. */
CLV_API cl_kernel_arg_address_qualifier CLV_CALL clvGetKernelArgAddressQual(
    clv_program program, cl_uint kernel, cl_uint arg);

/* Whether an image is read or written; for all else, CL_KERNEL_ARG_ACCESS_NONE. */
CLV_API cl_kernel_arg_access_qualifier CLV_CALL clvGetKernelArgAccessQual(
    clv_program program, cl_uint kernel, cl_uint arg);

#ifdef __cplusplus
}
#endif

#endif
