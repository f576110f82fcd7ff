//! Programs that grow in one direction, as a hostile page would write them.

/// A name, and the program with `n` of something.
pub type Shape = (&'static str, fn(usize) -> String);

/// A kernel with this body, in which `a`, `x` and `v` are a buffer, an `int` and a `float4`.
pub fn kernel(body: &str) -> String {
    format!("kernel void k(global int *a, int x, float4 v) {{ {body} }}\n")
}

fn value(expression: &str) -> String {
    kernel(&format!("a[0] = {expression};"))
}

fn nest(open: &str, middle: &str, close: &str, n: usize) -> String {
    open.repeat(n) + middle + &close.repeat(n)
}

pub fn each(n: usize, item: impl Fn(usize) -> String) -> String {
    (0..n).map(item).collect()
}

/// `first`, and then `n` lines that each build on the one before.
pub fn chain(first: &str, n: usize, link: impl Fn(usize, usize) -> String) -> String {
    format!("{first}\n") + &each(n, |i| link(i + 1, i) + "\n")
}

/// Each is accepted while `n` is small, and may meet a limit after that.
pub const DEEP: &[Shape] = &[
    ("parentheses", |n| value(&nest("(", "x", ")", n))),
    ("negations", |n| value(&nest("- ", "x", "", n))),
    ("casts", |n| value(&nest("(int)", "x", "", n))),
    ("sizeofs", |n| value(&nest("sizeof ", "x", "", n))),
    ("subscripts", |n| value(&nest("a[", "x", "]", n))),
    ("addresses", |n| value(&nest("*&", "x", "", n))),
    ("built-in calls", |n| value(&nest("min(x, ", "x", ")", n))),
    ("right operands", |n| value(&nest("x / (", "x", ")", n))),
    ("right conjuncts", |n| {
        value(&nest("a[x] && (", "x", ")", n))
    }),
    ("all precedences", |n| {
        value(&nest(
            "x || x && x | x ^ x & x == x < x << x + x * (",
            "x",
            ")",
            n,
        ))
    }),
    ("assignments", |n| value(&nest("a[x] += ", "x", "", n))),
    ("alternatives", |n| {
        value(&nest("a[x] ? a[1] : ", "x", "", n))
    }),
    ("consequents", |n| value(&nest("x ? ", "x", " : a[x]", n))),
    ("swizzles", |n| value(&format!("v{}.x", ".wzyx".repeat(n)))),
    ("vector literals", |n| {
        value(&nest("((int2)(x, ", "x", ")).y", n))
    }),
    ("compound literals", |n| value(&nest("(int){", "x", "}", n))),
    ("types in sizeof", |n| {
        value(&nest("sizeof(struct { char c[", "1", "]; })", n))
    }),
    ("helper calls", |n| {
        "int f(int x) { return x; }\n".to_owned() + &value(&nest("f(", "x", ")", n))
    }),
    ("arrows", |n| {
        let walk = format!("struct S s; s.p = &s; a[0] = s.p{}->i;", "->p".repeat(n));
        "struct S { struct S *p; int i; };\n".to_owned() + &kernel(&walk)
    }),
    ("blocks", |n| kernel(&nest("{", "a[x] = 1;", "}", n))),
    ("ifs", |n| kernel(&nest("if (a[x]) ", "a[x] = 1;", "", n))),
    ("else-ifs", |n| {
        kernel(&nest("if (a[x] == 1) a[1] = 1; else ", "a[x] = 1;", "", n))
    }),
    ("for loops", |n| {
        kernel(&nest("for (int i = 0; i < x; i++) ", "a[x] = 1;", "", n))
    }),
    ("do loops", |n| {
        kernel(&nest("do ", "a[x++] = 1;", " while (a[x]);", n))
    }),
    ("switches", |n| {
        kernel(&nest("switch (a[x]) case 1: ", "a[x] = 1;", "", n))
    }),
    ("divergent barriers", |n| {
        let barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
        kernel(&nest("while (a[get_global_id(0)]) ", barrier, "", n))
    }),
    ("pointer types", |n| {
        kernel(&format!("int {}p = 0; a[0] = p == 0;", "*".repeat(n)))
    }),
    ("array types", |n| {
        kernel(&format!(
            "int t{0}; a[0] = t{1};",
            "[1]".repeat(n),
            "[x]".repeat(n)
        ))
    }),
    ("declarators", |n| {
        kernel(&format!("int {} = x; a[0] = t;", nest("(", "t", ")", n)))
    }),
    ("initialisers", |n| {
        kernel(&format!(
            "int t{} = {}; a[0] = sizeof t;",
            "[1]".repeat(n),
            nest("{", "x", "}", n)
        ))
    }),
    ("struct bodies", |n| {
        kernel(&(nest("struct { ", "int i;", " } s;", n) + "a[0] = *(int *)&s;"))
    }),
    ("anonymous structs", |n| {
        kernel(&format!(
            "struct {{ {} }} s; a[0] = s.i;",
            nest("struct { ", "int i;", " };", n)
        ))
    }),
    ("struct typedefs", |n| {
        chain("typedef int T0;", n, |i, j| {
            format!("typedef struct {{ T{j} m; }} T{i};")
        }) + &kernel(&format!("T{n} s = {{ x }}, t = s; a[0] = *(int *)&t;"))
    }),
    ("pointer typedefs", |n| {
        chain("typedef int T0;", n, |i, j| format!("typedef T{j} *T{i};"))
            + &kernel(&format!("T{n} p = 0; a[0] = p == 0;"))
    }),
    ("call chain", |n| {
        chain("int f0(global int *a) { return *a; }", n, |i, j| {
            format!("int f{i}(global int *a) {{ return f{j}(a + 1); }}")
        }) + &value(&format!("f{n}(a)"))
    }),
    ("nested calls in a call chain", |n| {
        chain("int f0(global int *a) { return *a; }", n.min(60), |i, j| {
            let call = format!(
                "return {};",
                nest("a[", &format!("f{j}(a)"), "]", n.min(100))
            );
            let body = nest("if (a[1]) ", &call, "", n.min(100));
            format!("int f{i}(global int *a) {{ {body} return 0; }}")
        }) + &value(&format!("f{}(a)", n.min(60)))
    }),
    ("macro arguments", |n| {
        "#define F(x) x\n".to_owned() + &value(&nest("F(", "x", ")", n))
    }),
    ("#if operands", |n| {
        format!("#if {}\n#endif\n", nest("-(", "1", ")", n))
    }),
];

/// Each doubles with every step of `n`.
pub const DOUBLING: &[Shape] = &[
    ("macros", |n| {
        chain("#define M0 x++;", n, |i, j| {
            format!("#define M{i} M{j} M{j}")
        }) + &kernel(&format!("M{n}"))
    }),
    ("empty macros", |n| {
        chain("#define M0", n, |i, j| format!("#define M{i} M{j} M{j}")) + &format!("M{n}")
    }),
    ("macros in #if", |n| {
        chain("#define M0 1", n, |i, j| {
            format!("#define M{i} M{j} + M{j}")
        }) + &format!("#if M{n}\n#endif")
    }),
    ("arguments", |n| {
        "#define D(x) x x\n".to_owned() + &kernel(&nest("D(", "x++;", ")", n))
    }),
    ("pasted numbers", |n| {
        "#define P(x) x##x\n#define D(x) P(x)\n".to_owned() + &value(&nest("D(", "0", ")", n))
    }),
    ("strings", |n| {
        let string = nest("D(", "\"\"", ")", n);
        "#define S(x) #x\n#define D(x) S(x)\n".to_owned() + &value(&format!("sizeof {string}"))
    }),
    ("structs", |n| {
        chain("typedef char T0;", n, |i, j| {
            format!("typedef struct {{ T{j} a, b; }} T{i};")
        }) + &kernel(&format!("T{n} s = {{ 1 }}, t = s; a[0] = ((char *)&t)[x];"))
    }),
    ("unions", |n| {
        chain("typedef char T0;", n, |i, j| {
            format!("typedef union {{ T{j} a, b; }} T{i};")
        }) + &kernel(&format!("T{n} s = {{ 1 }}, t = s; *(global T{n} *)a = t;"))
    }),
    ("calls", |n| {
        chain("int f0(global int *a) { return *a; }", n, |i, j| {
            format!("int f{i}(global int *a) {{ return f{j}(a) + f{j}(a + {i}); }}")
        }) + &value(&format!("f{n}(a)"))
    }),
    ("index expressions", |n| {
        let steps = chain("int i0 = x;", n, |i, j| {
            format!("int i{i} = min(i{j} * i{j}, i{j} + x);")
        });
        kernel(&format!("{steps} a[i{n}] = 1;"))
    }),
];

/// Each is accepted at any `n`, until it meets a limit on size.
pub const LONG: &[Shape] = &[
    ("a sum", |n| value(&nest("", "x", " + x", n))),
    ("a sum of loads", |n| value(&nest("", "v.x", " + a[x]", n))),
    ("a sum as an index", |n| {
        value(&format!("a[x{}]", " + x".repeat(n)))
    }),
    ("a constant sum", |n| {
        format!("constant int c = 1{};\n", " + 1".repeat(n)) + &value("c")
    }),
    ("a pointer sum", |n| {
        value(&format!("*(a{})", " + x".repeat(n)))
    }),
    ("quotients", |n| value(&nest("", "x", " / x", n))),
    ("conjuncts", |n| value(&nest("", "x", " && a[x]", n))),
    ("commas", |n| kernel(&("a[x++] = 1, ".repeat(n) + "x;"))),
    ("statements", |n| kernel(&"a[x++] = 1;\n".repeat(n))),
    ("empty statements", |n| kernel(&";".repeat(n))),
    ("early returns", |n| {
        kernel(&each(n, |i| {
            format!("if (x < {i}) return; a[x + {i}] = 1;\n")
        }))
    }),
    ("loops", |n| {
        kernel(&"for (int i = 0; i < x; i++) a[i] += i;\n".repeat(n))
    }),
    ("variables", |n| {
        kernel(&each(n, |i| {
            format!("char v{i} = x; if (x) a[v{i}++] = 1;\n")
        }))
    }),
    ("barriers after returns", |n| {
        kernel(&"if (a[get_global_id(0)]) return; barrier(CLK_LOCAL_MEM_FENCE);\n".repeat(n))
    }),
    ("cases", |n| {
        kernel(&format!(
            "switch (x) {{ {} }}",
            each(n, |i| format!("case {i}: a[{i}]++; break;\n"))
        ))
    }),
    ("labels", |n| {
        kernel(&format!(
            "switch (x) {{ {} a[0]++; }}",
            each(n, |i| format!("case {i}: "))
        ))
    }),
    ("objects behind one pointer", |n| {
        let choices = each(n, |i| {
            format!("char v{i}; if (x == {i}) p = &v{i}; a[0] = *p;\n")
        });
        kernel(&format!("char *p = 0; {choices}"))
    }),
    ("objects behind an integer", |n| {
        kernel(&each(n, |i| {
            format!("char v{i}; a[0] = *(char *)((size_t)&v{i} + x);\n")
        }))
    }),
    ("members", |n| {
        format!(
            "typedef struct {{ {} }} S;\n",
            each(n, |i| format!("char m{i}; "))
        ) + &kernel(&each(n, |i| format!("((global S *)a)->m{i} = 1;\n")))
    }),
    ("enumerators", |n| {
        format!("enum {{ {} }};\n", each(n, |i| format!("E{i}, "))) + &value("E0")
    }),
    ("a table", |n| {
        format!("constant short t[] = {{ {} }};\n", "1, ".repeat(n)) + &value("t[x]")
    }),
    ("designators", |n| {
        let elements = each(n, |i| format!("[{}] = x, ", n - i));
        kernel(&format!("char t[] = {{ {elements} }}; a[0] = t[x];"))
    }),
    ("joined strings", |n| {
        value(&format!("{}[x]", "\"ab\" ".repeat(n)))
    }),
    ("typedefs", |n| {
        chain("typedef int T0;", n, |i, j| format!("typedef T{j} T{i};"))
    }),
    ("array types", |n| {
        each(n, |i| format!("typedef char T{i}[{}];\n", i + 1))
    }),
    ("prototypes", |n| "int f(int x);\n".repeat(n)),
    ("parameters", |n| {
        let parameters = each(n, |i| format!(", int p{i}"));
        format!("int f(int x{parameters}) {{ return x; }}\n")
            + &value(&format!("f(x{})", ", x".repeat(n)))
    }),
    ("helpers", |n| {
        each(n, |i| format!("void f{i}(global int *a) {{ a[{i}]++; }}\n"))
            + &kernel(&each(n, |i| format!("f{i}(a);\n")))
    }),
    ("kernels", |n| {
        each(n, |i| {
            format!("kernel void k{i}(global int *a) {{ a[{i}]++; }}\n")
        })
    }),
    ("kernels that share helpers", |n| {
        each(n, |i| format!("void f{i}(global int *a) {{ a[{i}]++; }}\n"))
            + &format!(
                "void all(global int *a) {{ {} }}\n",
                each(n, |i| format!("f{i}(a); "))
            )
            + &each(n, |i| {
                format!("kernel void k{i}(global int *a) {{ all(a); }}\n")
            })
    }),
    ("a chain of macros", |n| {
        chain("#define M0 x", n, |i, j| format!("#define M{i} M{j}")) + &value(&format!("M{n}"))
    }),
    ("macro parameters", |n| {
        let (names, uses) = (
            each(n, |i| format!(", p{i}")),
            each(n, |i| format!(" p{i}")),
        );
        format!("#define F(x{names}) x{uses}\n") + &value(&format!("F(x{})", ",".repeat(n)))
    }),
    ("redefinitions", |n| each(n, |i| format!("#define M {i}\n"))),
    ("conditionals", |n| nest("#if 1\n", "", "#endif\n", n)),
    ("skipped conditionals", |n| {
        nest("#if 0\n", "", "#endif\n", n)
    }),
    ("#elifs", |n| {
        format!("#if 0\n{}#endif\n", "#elif 0\n".repeat(n))
    }),
    ("#lines", |n| {
        "#line 7 \"a\"\n#if __LINE__\n#endif\n".repeat(n)
    }),
    ("splices", |n| value(&nest("", "x", "\\\n", n))),
    ("a comment", |n| format!("/*{}*/", "é/".repeat(n))),
    ("warnings on one line", |n| {
        format!("/* é */{}", "_Pragma(\"x\")".repeat(n))
    }),
];

/// In OpenCL C 1.2. Each is accepted while `n` is small, and may meet a limit after that.
pub const NATIVE: &[Shape] = &[
    ("jumps forward", |n| {
        kernel(
            &(each(n, |i| format!("if (a[{i}]) goto l{i};\n"))
                + &each(n, |i| format!("l{i}: a[x]++;\n"))),
        )
    }),
    ("jumps backward", |n| {
        kernel(
            &(each(n, |i| format!("l{i}: a[x]++;\n"))
                + &each(n, |i| format!("if (a[{i}]) goto l{i};\n"))),
        )
    }),
    ("jumps to one label", |n| {
        kernel(&("if (a[x++]) goto end;\n".repeat(n) + "end:;"))
    }),
    ("a jump into loops", |n| {
        kernel(&format!(
            "goto in; {}",
            nest("while (a[x]) ", "in: a[x]--;", "", n)
        ))
    }),
    ("jumps out of loops", |n| {
        kernel(&(nest("while (a[x]) { if (x--) goto end; ", "", " a[1]++; }", n) + "end:;"))
    }),
    ("labels in loops", |n| {
        kernel(
            &(each(n, |i| {
                format!("while (a[x]) {{ l{i}: if (a[1]) goto l0; if (a[2]) goto l{i};")
            }) + &"}".repeat(n)),
        )
    }),
    ("labels in switches", |n| {
        kernel(
            &(each(n, |i| {
                format!("switch (a[x]) {{ case 1: l{i}: if (a[1]) goto l{i};")
            }) + &"}".repeat(n)),
        )
    }),
    ("jumps between barriers", |n| {
        kernel(&each(n, |i| {
            format!(
                "l{i}: barrier(1); if (a[get_global_id(0)]) goto l{};\n",
                i * 7 % n
            )
        }))
    }),
    ("blocks in parentheses", |n| {
        kernel(&nest("({ ", "a[x] = 1;", " });", n))
    }),
    ("conversions", |n| {
        kernel(&format!(
            "printf(\"{}\"{});",
            "%v4hlf%9s".repeat(n),
            ", v, a".repeat(n)
        ))
    }),
    ("one long string printed often", |n| {
        format!("constant char s[] = \"{}\";\n", "a".repeat(n)) + &kernel(&"printf(s);".repeat(n))
    }),
    ("copies", |n| {
        kernel(&format!(
            "local int t[4]; {}",
            "async_work_group_copy(t, a, x, 0);".repeat(n)
        ))
    }),
    ("kernels that call kernels", |n| {
        chain("kernel void k0(global int *a) {}", n, |i, j| {
            format!("kernel void k{i}(global int *a) {{ local char t; t = *a; k{j}(a + t); }}")
        })
    }),
];

/// Each is refused at any `n`.
pub const WRONG: &[Shape] = &[
    ("open parentheses", |n| value(&"(".repeat(n))),
    ("open braces", |n| kernel(&"{".repeat(n))),
    ("closing braces", |n| "}".repeat(n)),
    ("stray characters", |n| "@".repeat(n)),
    ("open quotes", |n| "'\n".repeat(n)),
    ("open macro calls", |n| {
        "#define F(x) x\n".to_owned() + &"F(".repeat(n)
    }),
    ("one name", |n| "a".repeat(n)),
    ("one number", |n| value(&"9".repeat(n))),
    ("qualifiers", |n| "const ".repeat(n)),
    ("increments", |n| value(&nest("", "x", "++", n))),
    ("pastes", |n| format!("#define M a{}\nM", "##a".repeat(n))),
    ("misspelt names", |n| {
        kernel(&(each(n, |i| format!("char name{i}; ")) + &each(n, |i| format!("nmae{i}++; "))))
    }),
    ("a cycle of calls", |n| {
        each(n, |i| format!("void f{i}(void);\n"))
            + &each(n, |i| {
                format!("void f{i}(void) {{ f{}(); }}\n", (i + 1) % n)
            })
    }),
    ("errors in a chain of macros", |n| {
        chain("#define M0 y++;", n, |i, j| format!("#define M{i} M{j}"))
            + &kernel(&format!("M{n} ").repeat(8))
    }),
];
