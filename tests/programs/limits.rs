//! No input takes more than 1 MiB of stack, and each limit refuses by name, exactly at its edge.

use webcl_rewriter::{Warnings, compile};
use webcl_validator::{Code, Extension, Limits, Options, Profile, Source, validate};

use webcl_test_support::invariants::check;
use webcl_test_support::shapes::{self, DEEP, DOUBLING, LONG, NATIVE, WRONG, each, kernel};

/// Frames are several times as large without optimisation, so the promise is for release builds.
const STACK_BYTES: usize = if cfg!(debug_assertions) {
    3 << 20
} else {
    1 << 20
};

/// The first error, through validation and rewriting on a small stack.
fn refusal_with(name: &str, text: String, limits: Limits) -> Option<Code> {
    refusal_by(name, text, limits, Default::default())
}

fn refusal_by(
    name: &str,
    text: String,
    limits: Limits,
    rewriting: webcl_rewriter::Options,
) -> Option<Code> {
    let run = move || {
        let options = Options::new().limits(limits).all_warnings(true);
        let verdict = check(&Source::new("shape.cl", text), &options, &rewriting);
        let error = verdict.diagnostics.iter().find(|d| d.is_error())?;
        if is_limit(error.code()) {
            assert!(error.render().matches("limit").count() > 1, "{error}");
        }
        Some(error.code())
    };
    on_small_stack(name, run)
}

/// An overflow ends the process, with the name of the thread.
fn on_small_stack<T: Send>(name: &str, run: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new()
        .name(name.to_owned())
        .stack_size(STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

fn refusal(name: &str, text: String) -> Option<Code> {
    refusal_with(name, text, Limits::new())
}

fn refusal_for_pocl(name: &str, text: String) -> Option<Code> {
    let rewriting = webcl_rewriter::Options::new().driver("pocl".parse().unwrap());
    refusal_by(name, text, Limits::new(), rewriting)
}

/// The program with a barrier at the start of each kernel, so that a CPU's form has group loops.
fn in_group_loops(text: &str) -> String {
    let text = text.replace("float4 v) {", "float4 v) { barrier(CLK_LOCAL_MEM_FENCE);");
    text.replace("a[x] = 1;", "{ a[x] = 1; barrier(CLK_LOCAL_MEM_FENCE); }")
}

fn is_limit(code: Code) -> bool {
    code.as_str().ends_with("-limit")
}

#[test]
fn deep_programs_fit_the_stack_up_to_the_limit_and_are_refused_past_it() {
    for (name, make) in DEEP {
        assert_eq!(refusal(name, make(12)), None, "{name}");
        // The deepest program that the validator accepts needs the most stack.
        let is_valid = |&n: &usize| {
            let source = Source::new("shape.cl", make(n));
            on_small_stack(name, || {
                validate(&source, &Options::new()).program().is_some()
            })
        };
        let depths: Vec<usize> = (1..1024).collect();
        let deepest = depths.partition_point(is_valid);
        let code = refusal(name, make(deepest));
        assert!(
            code.is_none_or(is_limit),
            "{name}, {deepest} deep: {code:?}"
        );
        let code = refusal_for_pocl(name, in_group_loops(&make(deepest)));
        assert!(code.is_none_or(is_limit), "{name}, for PoCL: {code:?}");
        if deepest < depths.len() {
            for n in [deepest + 1, 5000] {
                let code = refusal(name, make(n));
                assert!(code.is_some_and(is_limit), "{name}, {n} deep: {code:?}");
            }
        }
    }
}

#[test]
fn programs_that_double_end_quickly() {
    // A twentieth of the default, which the benchmark runs.
    let limits = Limits::new().expansion_tokens(200_000);
    for (name, make) in DOUBLING {
        assert_eq!(refusal(name, make(4)), None, "{name}");
        let code = refusal_with(name, make(60), limits.clone());
        assert!(code.is_none_or(is_limit), "{name}: {code:?}");
    }
}

#[test]
fn long_programs_need_no_deep_stack() {
    for (name, make) in LONG {
        assert_eq!(refusal(name, make(100)), None, "{name}");
        let code = refusal(
            name,
            make(if cfg!(debug_assertions) { 1500 } else { 20_000 }),
        );
        assert!(code.is_none_or(is_limit), "{name}: {code:?}");
        let code = refusal_for_pocl(name, in_group_loops(&make(300)));
        assert!(code.is_none_or(is_limit), "{name}, for PoCL: {code:?}");
    }
}

#[test]
fn a_cpu_driver_is_spared_what_it_cannot_compile() {
    type Make = fn(usize) -> String;
    let cases: [(&str, Make, usize); 5] = [
        ("a chain", |n| "x ^= 3;".repeat(n), 1 << 13),
        ("branches", |n| "if (x) v.x = 1;".repeat(n), 1 << 13),
        ("barriers", |n| "barrier(1);".repeat(n), (1 << 13) / 3),
        ("conjuncts", |n| "x = x && 1;".repeat(n), 1 << 13),
        (
            "unrolled loops",
            |n| "_Pragma(\"unroll 64\") for (int i = 0; i < 64; i++) x ^= 3;".repeat(n),
            1 << 7,
        ),
    ];
    for (name, make, most) in cases {
        let run = |n| refusal_for_pocl(name, kernel(&make(n)));
        assert_eq!(
            (run(most), run(most + 1)),
            (None, Some(Code::RewriteLimit)),
            "{name}"
        );
    }
}

#[test]
fn what_crosses_barriers_is_bounded() {
    // Any of the objects may be behind the pointer, so each stretch needs them all.
    let run = |n| {
        let objects = each(n, |i| format!("int v{i} = x; a[{i}] = (size_t)&v{i};"));
        let stretches = "barrier(1); *(int *)(size_t)a[get_local_id(0)] += 1;".repeat(n);
        refusal_for_pocl("rows", kernel(&(objects + &stretches)))
    };
    assert_eq!((run(150), run(200)), (None, Some(Code::RewriteLimit)));
}

#[test]
fn what_kernels_share_is_not_repeated_for_each() {
    let rewritten = |text: String| {
        let source = Source::new("shared.cl", text);
        let (options, rewriting) = Default::default();
        let compiled = compile(&source, &options, &rewriting, Warnings::Report);
        compiled.rewritten.unwrap()
    };
    let kernels = |n, body| {
        each(n, |i| {
            format!("kernel void k{i}(global int *a) {{ {body} }}\n")
        })
    };
    let with_table = |n| {
        let (data, pointers) = (
            each(n, |i| format!("constant int c{i} = 1;\n")),
            each(n, |i| format!("&c{i}, ")),
        );
        let text = format!("{data} constant int *constant t[] = {{ {pointers} }};\n");
        rewritten(text + &kernels(n, "*a = *t[*a];")).source().len()
    };
    assert!(with_table(400) < 5 * with_table(100));

    let helper = format!("void f(global int *a) {{ {} }}", "a[1] = 1;".repeat(400));
    let listed = rewritten(helper + &kernels(400, "f(a);")).accesses().len();
    assert_eq!(listed, 50_000);
}

#[test]
fn what_opencl_1_2_adds_fits_the_stack_at_any_size() {
    let options = Options::new().profile(Profile::OpenCl12).all_warnings(true);
    for (name, make) in NATIVE {
        for n in [8, 30, 60, 120, 250, 1500] {
            let source = Source::new("shape.cl", make(n));
            let verdict = on_small_stack(name, || check(&source, &options, &Default::default()));
            let mut errors = verdict.diagnostics.iter().filter(|d| d.is_error());
            let code = errors.next().map(|error| error.code());
            assert!(
                code.is_none_or(|code| n > 8 && is_limit(code)),
                "{name}, {n}: {code:?}"
            );
        }
    }
}

#[test]
fn long_nonsense_is_refused() {
    for (name, make) in WRONG {
        assert!(refusal(name, make(5000)).is_some(), "{name}");
    }
}

#[test]
fn each_limit_holds_at_its_edge() {
    let array = |space: &'static str| {
        move |n| kernel(&format!("{space} char t[{n}]; t[x] = 1; a[0] = t[1];"))
    };
    let calls = |n| {
        shapes::chain("void f0(void) {}", n, |i, j| {
            format!("void f{i}(void) {{ f{j}(); }}")
        }) + &kernel(&format!("f{n}();"))
    };
    let new = Limits::new;
    type Make<'a> = &'a dyn Fn(usize) -> String;
    let cases: [(Code, Limits, Make, usize, usize); 10] = [
        (
            Code::TokenLimit,
            new().tokens(100),
            &|n| ";".repeat(n),
            100,
            101,
        ),
        (
            Code::SourceLimit,
            new().source_bytes(100),
            &|n| " ".repeat(n),
            100,
            101,
        ),
        (
            Code::ExpansionLimit,
            new().expansion_tokens(100),
            &|n| format!("#define E\n{}", "E ".repeat(n)),
            100,
            101,
        ),
        (Code::NestingLimit, new().nesting(20), &DEEP[0].1, 10, 21),
        (
            Code::TypeSizeLimit,
            new().type_bytes(100),
            &|n| format!("typedef char T[{n}];"),
            100,
            101,
        ),
        (
            Code::PrivateMemoryLimit,
            new().private_bytes(1000),
            &array("private"),
            900,
            1001,
        ),
        (
            Code::LocalMemoryLimit,
            new().local_bytes(1024),
            &array("local"),
            1024,
            1025,
        ),
        (
            Code::ConstantMemoryLimit,
            new().constant_bytes(1024),
            &|n| format!("constant char t[{n}] = {{1}};"),
            1024,
            1025,
        ),
        (Code::CallDepthLimit, new().call_depth(10), &calls, 8, 10),
        (
            Code::InlinedSizeLimit,
            new().inlined_size(1000),
            &DOUBLING[8].1,
            3,
            10,
        ),
    ];
    for (code, limits, make, within, past) in cases {
        let run = |n| refusal_with(code.as_str(), make(n), limits.clone());
        assert_eq!((run(within), run(past)), (None, Some(code)));
    }
}

#[test]
fn diagnostics_are_capped_and_say_so() {
    let options = Options::new().limits(Limits::new().diagnostics(3));
    let source = Source::new("many.cl", "@\n".repeat(100));
    let diagnostics = check(&source, &options, &Default::default()).diagnostics;
    assert_eq!(diagnostics.len(), 3);
    assert_eq!(diagnostics[2].notes(), ["further errors are not shown"]);

    // Warnings do not crowd out the error that decides the verdict.
    let source = Source::new("many.cl", "#warning\n".repeat(100) + "#error");
    let diagnostics = check(&source, &options, &Default::default()).diagnostics;
    assert_eq!(diagnostics.last().unwrap().code(), Code::ErrorDirective);
}

#[test]
fn warnings_of_the_rewriter_are_capped_too() {
    let text = kernel(&"if (get_local_id(0)) barrier(CLK_LOCAL_MEM_FENCE);\n".repeat(200));
    let (options, rewriting) = Default::default();
    let source = Source::new("many.cl", text);
    let warnings = webcl_rewriter::check(&source, &options, &rewriting, Warnings::Report);
    assert_eq!(warnings.len(), 50);
}

fn lint_verdict(
    text: &str,
    options: &Options,
    rewriting: &webcl_rewriter::Options,
) -> Option<Code> {
    let source = Source::new("large.cl", text);
    let found = webcl_rewriter::check(&source, options, rewriting, Warnings::Ignore);
    found.first().map(|it| it.code())
}

#[test]
fn linting_refuses_what_rewriting_would() {
    let escapes = "{ char c; *a = (long)&c; }".repeat(999);
    let helpers = |n| each(n, |i| format!("void f{i}(global long *a) {{ {escapes} }}"));
    let caller = |i, callee| format!("kernel void k{i}(global long *a) {{ f{callee}(a); }}");
    let tagged = |n| helpers(n) + &each(n, |i| caller(i, i));
    let framed = |n| helpers(1) + &each(n, |i| caller(i, 0));
    let shared = |n| {
        let locals = each(199, |i| format!("local char v{i}; *a = (long)&v{i};"));
        format!("kernel void f0(global long *a) {{ {locals} }}") + &each(n, |i| caller(i, 0))
    };
    let options = Options::new().profile(Profile::OpenCl12);
    for (text, code) in [
        (tagged(32), None),
        (tagged(33), Some(Code::Unguardable)),
        (framed(520), None),
        (framed(530), Some(Code::RewriteLimit)),
        (shared(160), None),
        (shared(170), Some(Code::Unguardable)),
    ] {
        assert_eq!(lint_verdict(&text, &options, &Default::default()), code);
    }
}

#[test]
fn linting_for_a_driver_accepts_what_only_a_proof_lets_fit() {
    let values = each(190, |i| format!("int v{i} = a[get_local_id(0) + {i}];"));
    let sum = each(190, |i| format!("+ v{i}"));
    let stretches = format!("barrier(1); a[get_local_id(0)] = {sum};").repeat(190);
    let rewriting = webcl_rewriter::Options::new().driver("pocl".parse().unwrap());
    for (most, code) in [(1, None), (0, Some(Code::RewriteLimit))] {
        let body = format!("{values} if ((get_local_id(0) & 1) > {most}) {{ {stretches} }}");
        let verdict = lint_verdict(&kernel(&body), &Options::new(), &rewriting);
        assert_eq!(verdict, code);
    }
}

#[test]
fn emulated_halves_weigh_what_they_become() {
    let options = Options::new().enable(Extension::Fp16);
    let rewriting = webcl_rewriter::Options::new().driver("pocl".parse().unwrap());
    let run = |n| {
        let text = format!(
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void k(half x, half d) {{ {} }}",
            "x = x * d;".repeat(n)
        );
        lint_verdict(&text, &options, &rewriting.clone().emulate_fp16(true))
    };
    assert_eq!((run(910), run(911)), (None, Some(Code::RewriteLimit)));
}
