//! Codes for C that WebCL, or OpenCL C 1.1 beneath it, leaves out.

codes! {
    /// WebCL does not allow `goto`.
    ///
    /// Use a loop with `break` or `continue`, a flag, or a function with `return`. A label by
    /// itself is harmless, and is accepted.
    Error Goto "goto" {
        wrong: "kernel void k(global int *a) { if (a[0]) goto end; a[1] = 1; end: ; }",
        right: "kernel void k(global int *a) { if (!a[0]) a[1] = 1; }",
    }

    /// WebCL has no 3D images.
    ///
    /// Keep the volume in a buffer, or its slices side by side in a 2D image.
    Error Image3d "image3d" {
        wrong: "kernel void k(read_only image3d_t volume) { }",
        right: "kernel void k(global const float *volume) { }",
    }

    /// WebCL has no `async_work_group_copy`, `async_work_group_strided_copy`, `wait_group_events`
    /// or `event_t`.
    ///
    /// Have each work-item copy its share, then call `barrier`.
    Error AsyncCopy "async-copy" {
        wrong: "kernel void k(global int *a, local int *tile) { async_work_group_copy(tile, a, 64, 0); }",
        right: "
kernel void k(global int *a, local int *tile) {
    for (size_t i = get_local_id(0); i < 64; i += get_local_size(0)) tile[i] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
}",
    }

    /// A struct or union cannot be passed to a kernel by value.
    ///
    /// WebCL's `setArg` has no way to give one. Pass a pointer to it, or its members one by one.
    /// Other functions may take structs.
    Error StructArgument "struct-argument" {
        wrong: "
typedef struct { int n; } Job;
kernel void k(global int *a, Job job) { a[0] = job.n; }",
        right: "
typedef struct { int n; } Job;
kernel void k(global int *a, constant Job *job) { a[0] = job->n; }",
    }

    /// A kernel cannot be called from the program.
    ///
    /// In WebCL only the host starts a kernel. Move the shared work to an ordinary function.
    Error KernelCall "kernel-call" {
        wrong: "
kernel void clear(global int *a) { a[0] = 0; }
kernel void k(global int *a) { clear(a); }",
        right: "
void clear_first(global int *a) { a[0] = 0; }
kernel void clear(global int *a) { clear_first(a); }
kernel void k(global int *a) { clear_first(a); }",
    }

    /// This belongs to OpenCL 1.2 or later, and WebCL is based on OpenCL C 1.1.
    ///
    /// That covers `static`, `extern`, `printf`, `popcount`, 1D and array images, reading an image
    /// without a sampler, `read_write` images, and `!`, `&&` and `||` on floats. `static` on a
    /// function can simply be deleted.
    Error LaterVersion "later-version" {
        wrong: "
static int twice(int x) { return 2 * x; }
kernel void k(global int *a) { a[0] = twice(a[0]); }",
        right: "
int twice(int x) { return 2 * x; }
kernel void k(global int *a) { a[0] = twice(a[0]); }",
    }

    /// `double`, or computing with `half`, needs its extension's pragma.
    ///
    /// The host has enabled the extension, but a program must also ask for it before its first use.
    /// Without KHR_fp16, `half` can still be pointed to, for `vload_half` and `vstore_half`.
    Error MissingPragma "missing-pragma" {
        wrong: "
// options: --enable KHR_fp64
kernel void k(global double *a) { a[0] *= 2; }",
        right: "
// options: --enable KHR_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double *a) { a[0] *= 2; }",
    }

    /// A function calls itself, directly or through others.
    ///
    /// OpenCL C has no call stack, so recursion is refused even where no kernel reaches it. Use a
    /// loop, with an array as its stack if it needs one.
    Error Recursion "recursion" {
        wrong: "
int factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; }
kernel void k(global int *a) { a[0] = factorial(a[0]); }",
        right: "
int factorial(int n) {
    int product = 1;
    for (; n > 1; n--) product *= n;
    return product;
}
kernel void k(global int *a) { a[0] = factorial(a[0]); }",
    }

    /// A function can only be declared and called.
    ///
    /// OpenCL C has no pointers to functions. To choose among several, pass an `enum` and `switch`
    /// on it, or use a macro.
    Error FunctionPointer "function-pointer" {
        wrong: "
int apply(int (*f)(int), int x) { return f(x); }
kernel void k(global int *a) {  }",
        right: "
int apply(bool negate, int x) { return negate ? -x : x; }
kernel void k(global int *a) { a[0] = apply(true, a[0]); }",
    }

    /// The length of an array must be a constant.
    ///
    /// OpenCL C has neither variable-length arrays nor flexible array members. Use a constant
    /// bound, a macro that the host defines, or a `local` pointer argument, whose size the host
    /// sets.
    Error VariableLengthArray "variable-length-array" {
        wrong: "kernel void k(global int *a, int n) { int copy[n]; copy[0] = a[0]; }",
        right: "kernel void k(global int *a, local int *copy) { copy[0] = a[0]; }",
    }

    /// OpenCL C has no bit-fields.
    ///
    /// Use a whole integer, with shifts and masks.
    Error BitField "bit-field" {
        wrong: "
struct Flags { uint visible : 1; };
kernel void k(global int *a) {  }",
        right: "
struct Flags { uint bits; };
kernel void k(global int *a) {  }",
    }

    /// A function cannot take a variable number of arguments.
    ///
    /// Use a variadic macro, or pass an array and its length.
    Error VariadicFunction "variadic-function" {
        wrong: "
int sum(int count, ...) { return count; }
kernel void k(global int *a) {  }",
        right: "
int sum(int count, const int *terms) { return count ? terms[0] : 0; }
kernel void k(global int *a) {  }",
    }

    /// Assembly is not allowed.
    ///
    /// Nothing can be checked about it. Write the operation in OpenCL C.
    Error InlineAssembly "inline-assembly" {
        wrong: "kernel void k(global int *a) { __asm__(\"membar.gl;\"); }",
        right: "kernel void k(global int *a) { mem_fence(CLK_GLOBAL_MEM_FENCE); }",
    }

    /// This is C, or a compiler's extension of it, that OpenCL C does not have.
    ///
    /// That covers `register`, `auto`, complex numbers, statement expressions, ranges in `case` and
    /// in designators, `a ?: b`, and attributes that would change a type.
    Error Unsupported "unsupported" {
        wrong: "kernel void k(global int *a) { register int x = a[0]; a[1] = x; }",
        right: "kernel void k(global int *a) { int x = a[0]; a[1] = x; }",
    }

    /// A kernel returns `void`.
    ///
    /// Results leave a kernel through buffers and images.
    Error KernelReturn "kernel-return" {
        wrong: "kernel add(global int *a) { a[0] += 1; }",
        right: "kernel void add(global int *a) { a[0] += 1; }",
    }

    /// A kernel's parameter has a type that the host cannot pass.
    ///
    /// A pointer must be to `global`, `constant` or `local` memory, and not to another pointer.
    /// `bool`, `size_t`, `ptrdiff_t`, `intptr_t` and `uintptr_t` cannot be passed by value,
    /// under any name.
    Error KernelParameter "kernel-parameter" {
        wrong: "kernel void k(global int *a, size_t n) { a[n] = 0; }",
        right: "kernel void k(global int *a, uint n) { a[n] = 0; }",
    }

    /// A variable is declared in an address space that it cannot be in.
    ///
    /// Variables at program scope are `constant`. `local` ones are declared in the body
    /// of a kernel. Parameters are `private`, members go with their struct, and `global` only
    /// describes what a pointer points to.
    Error InvalidAddressSpace "invalid-address-space" {
        wrong: "
const int scale = 3;
kernel void k(global int *a) { a[0] *= scale; }",
        right: "
constant int scale = 3;
kernel void k(global int *a) { a[0] *= scale; }",
    }

    /// A pointer cannot change its address space, even by a cast.
    ///
    /// A pointer for which none is written points to `private` memory. A function that serves
    /// several address spaces is written once for each, perhaps by a macro.
    Error AddressSpaceMismatch "address-space-mismatch" {
        wrong: "
void clear(int *p) { *p = 0; }
kernel void k(global int *a) { clear(a); }",
        right: "
void clear(global int *p) { *p = 0; }
kernel void k(global int *a) { clear(a); }",
    }

    /// An image can only be a parameter, and be passed on as it is.
    ///
    /// It cannot be a variable, a member, an element or a result, and cannot be cast, assigned or
    /// pointed to. Only an image takes `read_only` or `write_only`.
    Error InvalidImage "invalid-image" {
        wrong: "
kernel void k(read_only image2d_t image, global int *a) {
    image2d_t copy = image;
}",
        right: "
kernel void k(read_only image2d_t image, global int *a) {
    a[0] = get_image_width(image);
}",
    }

    /// A sampler is a parameter, or a constant made of `CLK_` flags.
    ///
    /// One made from a run-time integer could ask for `CLK_ADDRESS_NONE`. A sampler cannot be a
    /// member, an element or a result, and cannot be cast, assigned or pointed to.
    Error InvalidSampler "invalid-sampler" {
        wrong: "kernel void k(global int *a) { sampler_t sampler = a[0]; }",
        right: "kernel void k(global int *a) { const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST; }",
    }

    /// A constant subscript is outside its array or vector.
    ///
    /// It could never be right, so it is refused unless a constant condition makes the code dead.
    /// The address just past the end, `&a[N]`, may be taken.
    Error SubscriptOutOfBounds "subscript-out-of-bounds" {
        wrong: "kernel void k(global int *a) { int pair[2] = {1, 2}; a[0] = pair[2]; }",
        right: "kernel void k(global int *a) { int pair[2] = {1, 2}; a[0] = pair[1]; }",
    }
}
