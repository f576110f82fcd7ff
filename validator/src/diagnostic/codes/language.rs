//! Codes of the parser and the type checker.

codes! {
    /// The text does not follow the grammar of OpenCL C.
    ///
    /// The message says what was expected. The fault is often just before that place: a missing
    /// `;`, bracket or comma, or a keyword such as `local` or `kernel` used as a name.
    Error Syntax "syntax" {
        wrong: "kernel void k(global int *a) { a[0] = 1 }",
        right: "kernel void k(global int *a) { a[0] = 1; }",
    }

    /// A number, character or string is not well formed.
    ///
    /// A float needs a point or an exponent before its `f`, an integer that starts with `0` is
    /// octal, and none has more than 64 bits.
    Error InvalidLiteral "invalid-literal" {
        wrong: "kernel void k(global float *a) { a[0] = 1f; }",
        right: "kernel void k(global float *a) { a[0] = 1.0f; }",
    }

    /// A name is used that nothing declares.
    ///
    /// Everything is declared before its first use, functions too. If the host is to define the
    /// name as a macro, pass it with `-D`.
    Error Undeclared "undeclared" {
        wrong: "kernel void k(global int *a) { a[get_globl_id(0)] = 1; }",
        right: "kernel void k(global int *a) { a[get_global_id(0)] = 1; }",
    }

    /// A name is defined twice in one scope, or declared with two types.
    ///
    /// OpenCL C has no overloading, so different functions need different names. A typedef may be
    /// repeated if it means the same.
    Error Redefinition "redefinition" {
        wrong: "kernel void k(global int *a) { int x = 1; int x = 2; a[0] = x; }",
        right: "kernel void k(global int *a) { int x = 1; x = 2; a[0] = x; }",
    }

    /// A function is called but has no body.
    ///
    /// A WebCL program is one text, and nothing is linked to it. A prototype that nothing calls is
    /// accepted.
    Error UndefinedFunction "undefined-function" {
        wrong: "
int twice(int x);
kernel void k(global int *a) { a[0] = twice(a[0]); }",
        right: "
int twice(int x) { return 2 * x; }
kernel void k(global int *a) { a[0] = twice(a[0]); }",
    }

    /// A declaration describes a type that cannot exist.
    ///
    /// Its words may not go together, an array may have no elements, a struct no members, or a
    /// function may return an array.
    Error InvalidType "invalid-type" {
        wrong: "kernel void k(global int *a) { unsigned float x = 1; }",
        right: "kernel void k(global int *a) { unsigned int x = 1; }",
    }

    /// A type is used where its size is needed, and it has none.
    ///
    /// That is `void`, an array without a length, or a struct that is not yet defined. A pointer to
    /// one is fine.
    Error IncompleteType "incomplete-type" {
        wrong: "
struct Node { int value; struct Node next; };
kernel void k(global int *a) {  }",
        right: "
struct Node { int value; struct Node *next; };
kernel void k(global int *a) {  }",
    }

    /// A value does not convert to the type that is needed.
    ///
    /// Scalars convert to each other and to vectors. Vectors convert only by name, with `convert_`
    /// or `as_` functions.
    Error TypeMismatch "type-mismatch" {
        wrong: "kernel void k(global int4 *a, float4 v) { a[0] = v; }",
        right: "kernel void k(global int4 *a, float4 v) { a[0] = convert_int4(v); }",
    }

    /// An operator does not take operands of these types.
    ///
    /// Two vectors must have the same type, and a scalar beside a vector may not have a higher rank
    /// than its elements. `%`, shifts and the bitwise operators take integers.
    Error InvalidOperands "invalid-operands" {
        wrong: "kernel void k(global int4 *a) { a[0] = a[0] * 0.5f; }",
        right: "kernel void k(global int4 *a) { a[0] = a[0] / 2; }",
    }

    /// There is no cast between these types.
    ///
    /// A vector cannot be cast to another type: `convert_` functions keep its values, and `as_`
    /// functions its bits.
    Error InvalidCast "invalid-cast" {
        wrong: "kernel void k(global int4 *a, float4 v) { a[0] = (int4)v; }",
        right: "kernel void k(global int4 *a, float4 v) { a[0] = convert_int4(v); }",
    }

    /// The target of an assignment cannot be changed.
    ///
    /// It is `const`, in `constant` memory, a whole array, a swizzle that repeats a lane, or not a
    /// place in memory at all.
    Error NotAssignable "not-assignable" {
        wrong: "kernel void k(constant int *a) { a[0] = 1; }",
        right: "kernel void k(global int *a) { a[0] = 1; }",
    }

    /// The operand of `&` has no address.
    ///
    /// Values and the lanes of vectors have none. Store the value in a variable first.
    Error NotAddressable "not-addressable" {
        wrong: "kernel void k(float4 v) { float *p = &v.x; }",
        right: "kernel void k(float4 v) { float x = v.x; float *p = &x; }",
    }

    /// The operand of `.` or `->` has no such member.
    ///
    /// `.` takes a struct, union or vector, and `->` a pointer to one.
    Error UnknownMember "unknown-member" {
        wrong: "
typedef struct { int mass; } Body;
kernel void k(global Body *b) { b.mass = 1; }",
        right: "
typedef struct { int mass; } Body;
kernel void k(global Body *b) { b->mass = 1; }",
    }

    /// A vector has no such component.
    ///
    /// Lanes are named by `xyzw`, by `s` and hexadecimal digits, or by `lo`, `hi`, `even` and
    /// `odd`. The styles do not mix, and the result has 1, 2, 3, 4, 8 or 16 lanes.
    Error InvalidSwizzle "invalid-swizzle" {
        wrong: "kernel void k(global int *a, int2 v) { a[0] = v.z; }",
        right: "kernel void k(global int *a, int2 v) { a[0] = v.y; }",
    }

    /// A vector literal does not supply each lane once.
    ///
    /// Its operands are scalars, and vectors of its element type, whose lanes add up. One scalar in
    /// parentheses fills every lane.
    Error VectorLiteral "vector-literal" {
        wrong: "kernel void k(global int4 *a) { a[0] = (int4)(1, 2, 3); }",
        right: "kernel void k(global int4 *a) { a[0] = (int4)(1, 2, 3, 0); }",
    }

    /// A value is needed before the program runs, and this is not a constant.
    ///
    /// That holds for `case` values, enumerators, designators, attributes and the initialisers of
    /// `constant` variables. Functions cannot be called there, not even built-in ones.
    Error NotConstant "not-constant" {
        wrong: "
constant float root = sqrt(2.0f);
kernel void k(global int *a) {  }",
        right: "
constant float root = M_SQRT2_F;
kernel void k(global int *a) {  }",
    }

    /// An initialiser is missing, not allowed, or does not fit its object.
    ///
    /// A `constant` variable needs one and a `local` variable cannot have one. An array's is in
    /// braces, and a designator names something within the object.
    Error InvalidInitializer "invalid-initializer" {
        wrong: "kernel void k(global int *a) { local int total = 0; a[0] = total; }",
        right: "
kernel void k(global int *a) {
    local int total;
    if (get_local_id(0) == 0) total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[0] = total;
}",
    }

    /// An attribute has wrong arguments, or stands on the wrong thing.
    ///
    /// `aligned` takes a power of two, and `reqd_work_group_size` three positive integers, on a
    /// kernel.
    Error InvalidAttribute "invalid-attribute" {
        wrong: "
__attribute__((reqd_work_group_size(64)))
kernel void k(global int *a) {  }",
        right: "
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global int *a) {  }",
    }

    /// `break`, `continue`, `case` or `default` has no loop or switch to belong to.
    ///
    /// To leave a function or a kernel, write `return`.
    Error MisplacedStatement "misplaced-statement" {
        wrong: "kernel void k(global int *a) { if (a[0]) break; a[1] = 1; }",
        right: "kernel void k(global int *a) { if (a[0]) return; a[1] = 1; }",
    }

    /// A switch has the same `case` value, or `default`, twice.
    ///
    /// Values are compared in the type of the switch.
    Error DuplicateCase "duplicate-case" {
        wrong: "kernel void k(global int *a) { switch (a[0]) { case 1: break; case 1: a[0] = 0; } }",
        right: "kernel void k(global int *a) { switch (a[0]) { case 1: break; case 2: a[0] = 0; } }",
    }

    /// The condition of a `_Static_assert` is false.
    ///
    /// Layout is that of a 64-bit device, on which a 3-vector is as large as a 4-vector.
    Error StaticAssertion "static-assertion" {
        wrong: "
_Static_assert(sizeof(float3) == 12, \"three floats\");
kernel void k(global int *a) {  }",
        right: "
_Static_assert(sizeof(float3) == 16, \"four floats\");
kernel void k(global int *a) {  }",
    }

    /// A pointer is used as a pointer to another type.
    ///
    /// The same bytes are then read as that type. If that is meant, write the cast.
    Warning IncompatiblePointer "incompatible-pointer" {
        wrong: "kernel void k(global int *a) { global float *f = a; f[0] = 1; }",
        right: "kernel void k(global int *a) { global float *f = (global float *)a; f[0] = 1; }",
    }

    /// A pointer conversion drops `const` or `volatile`.
    ///
    /// Add the qualifier to the other pointer, or write the cast.
    Warning DiscardedQualifier "discarded-qualifier" {
        wrong: "kernel void k(global const int *a) { global int *p = a; }",
        right: "kernel void k(global const int *a) { global const int *p = a; }",
    }

    /// A pointer is used as an integer, or an integer as a pointer, without a cast.
    ///
    /// Most often a `*` or `&` is missing.
    Warning PointerInteger "pointer-integer" {
        wrong: "kernel void k(global int *a) { int first = a; a[1] = first; }",
        right: "kernel void k(global int *a) { int first = *a; a[1] = first; }",
    }

    /// An initialiser has more values than its object has room for.
    ///
    /// The rest are dropped, and are not evaluated.
    Warning ExcessInitializer "excess-initializer" {
        wrong: "kernel void k(global int *a) { int pair[2] = {1, 2, 3}; a[0] = pair[0]; }",
        right: "kernel void k(global int *a) { int triple[3] = {1, 2, 3}; a[0] = triple[0]; }",
    }

    /// A function can return without a value.
    ///
    /// Its result is then zero. On other OpenCL hosts it is undefined.
    Warning MissingReturn "missing-return" {
        wrong: "
int sign_of(int x) { if (x < 0) return -1; }
kernel void k(global int *a) {  }",
        right: "
int sign_of(int x) { if (x < 0) return -1; return 1; }
kernel void k(global int *a) {  }",
    }

    /// A constant is too large for its type, or is a divisor of zero.
    ///
    /// A float that is too large becomes infinity; without KHR_fp64, a constant with no suffix is a
    /// `float`. Integer division by zero gives an unspecified value.
    Warning ConstantRange "constant-range" {
        wrong: "kernel void k(global float *a) { a[0] = 1e300; }",
        right: "kernel void k(global float *a) { a[0] = FLT_MAX; }",
    }

    /// An attribute is not known, and is dropped.
    ///
    /// No attribute of the author's reaches the driver. `aligned`, `packed` and
    /// `reqd_work_group_size` take effect, and the common hints are dropped without a warning.
    Warning UnknownAttribute "unknown-attribute" {
        wrong: "
struct __attribute__((pakced)) Pair { char a; int b; };
kernel void k(global int *a) {  }",
        right: "
struct __attribute__((packed)) Pair { char a; int b; };
kernel void k(global int *a) {  }",
    }

    /// This is accepted, but is not OpenCL C 1.1, and other compilers may refuse it or differ.
    ///
    /// That covers `long long`, a declaration without a type or without a name, `rgba` lane names,
    /// character constants of several bytes, and `constant` or `local` variables in inner blocks.
    Warning Nonstandard "nonstandard" {
        wrong: "kernel void k(global int *a) { long long big = a[0]; }",
        right: "kernel void k(global int *a) { long big = a[0]; }",
    }

    /// In OpenCL C 1.2, an `extern` variable is used and never defined.
    ///
    /// There is no linker, so define it in the program or in a file that it includes.
    Error UndefinedVariable "undefined-variable" {
        wrong: "
// options: --std CL1.2
extern constant int scale;
kernel void k(global int *a) { a[0] *= scale; }",
        right: "
// options: --std CL1.2
extern constant int scale;
kernel void k(global int *a) { a[0] *= scale; }
constant int scale = 3;",
    }
}
