use super::*;
use crate::{Diagnostic, Extension, Limits};

fn run(text: &str, options: &Options) -> (Option<String>, Vec<Diagnostic>) {
    let source = Source::new("test.cl", text);
    let mut sink = Sink::new(source.clone(), options);
    let output = preprocess_parts(&[(&source, options)], &mut sink).map(|output| {
        let tokens = &output.tokens[..output.tokens.len() - 1];
        let spell = |token: &Token| match token.kind {
            TokenKind::PragmaUnroll => format!("<unroll {:?}>", token.unroll_count()),
            kind if kind.is_pragma() => format!("<{kind:?}>"),
            kind => kind
                .punctuation()
                .unwrap_or(token.spelling(&output.names))
                .to_owned(),
        };
        tokens.iter().map(spell).collect::<Vec<_>>().join(" ")
    });
    (output, sink.finish().0)
}

#[track_caller]
fn gives_with(options: &Options, text: &str, expected: &str) {
    let (output, diagnostics) = run(text, options);
    assert!(diagnostics.is_empty(), "{text}\n{}", diagnostics[0]);
    assert_eq!(output.as_deref(), Some(expected), "{text}");
}

#[track_caller]
fn gives(text: &str, expected: &str) {
    gives_with(&Options::new(), text, expected);
}

/// The one diagnostic of `text`, which must have this code and point at this text.
#[track_caller]
fn draws(text: &str, code: Code, at: &str) -> Diagnostic {
    let (_, mut diagnostics) = run(text, &Options::new());
    let found: Vec<_> = diagnostics
        .iter()
        .map(|d| (d.code(), &d.source().text()[d.location().range()]))
        .collect();
    assert_eq!(found, [(code, at)], "{text}");
    diagnostics.remove(0)
}

#[test]
fn tokens_are_as_long_as_they_can_be() {
    gives("a+++b>>=c...d..e", "a ++ + b >>= c ... d . . e");
    gives(
        "1e+5 0x1p-3f 1..2 0xe+1 .5f 1+e",
        "1e+5 0x1p-3f 1..2 0xe+1 .5f 1 + e",
    );
    gives(
        r#"'\'' "a\"/*" '"' a/*/ b */c//d"#,
        r#"'\'' "a\"/*" '"' a c"#,
    );
}

#[test]
fn digraphs_trigraphs_and_splices_are_undone() {
    gives(
        "%:define J(a, b) a %:%: b\n<% J(x, y)<:0:> %>",
        "{ xy [ 0 ] }",
    );
    gives(
        "??=define A ??< x??(0??) ??!??! ??-y ??>\nA ???",
        "{ x [ 0 ] || ~ y } ? ? ?",
    );
    gives(
        "go\\\nto +\\ \t\r\n= /\\\n* c *??/\n/ // d \\\n e\nf\\",
        "goto += f",
    );
    gives("#define S(x) #x\nS(<: %:)", "\"<: %:\"");
}

#[test]
fn positions_are_those_of_the_unspliced_text() {
    let found = draws(
        "a \\\n??( \\\nCLK_ADD\\\nRESS_NONE\\\n;",
        Code::AddressNone,
        "CLK_ADD\\\nRESS_NONE",
    );
    assert_eq!(
        (found.location().line(), found.location().end_line()),
        (3, 4)
    );
    draws("x ??= y", Code::StrayCharacter, "??=");
}

#[test]
fn a_macro_does_not_expand_within_itself() {
    gives(
        "#define a a + b\n#define b a * b\na b",
        "a + a * b a + b * b",
    );
    gives("#define f(x) x f\nf(1)(2)", "1 f ( 2 )");
    gives(
        "#define id(x) x\n#define m id(m\nm) id(id)(3) id(id(4))",
        "m id ( 3 ) 4",
    );
    gives(
        "#define p(a) a * q\n#define q(a) p(a)\np(2)(9)",
        "2 * 9 * q",
    );
}

#[test]
fn a_call_needs_its_parenthesis() {
    gives("#define f(x) [x]\nf + f /* c */\n (1) f", "f + [ 1 ] f");
    gives("#define f (x)\n#define g() 1\nf(2) g( )", "( x ) ( 2 ) 1");
    gives(
        "#define f(x) [x]\n#define call f\n#define open (\ncall(1) f open 2)",
        "[ 1 ] f ( 2 )",
    );
    gives(
        "#define f(x, y) y x\nf((1, 2),\n#ifdef f\n3\n#else\n4\n#endif\n)",
        "3 ( 1 , 2 )",
    );
}

#[test]
fn stringizing_and_pasting_take_arguments_as_written() {
    let macros = "#define N 4\n#define S(x) #x\n#define XS(x) S(x)\n#define E\n\
                  #define J(a, b) a ## b\n#define XJ(a, b) J(a, b)\n#define K(a, b, c) a##b##c\n";
    for (text, expected) in [
        ("S(N) XS(N) S() S(  a  +\n b )", r#""N" "4" "" "a + b""#),
        (r#"S("a\n" '\\')"#, r#""\"a\\n\" '\\\\'""#),
        ("XS(a E+b) XS(-N)", r#""a +b" "-4""#),
        (
            "J(float, N) XJ(float, N) J(N,) J(,) J(<, <=)",
            "floatN float4 4 <<=",
        ),
        (
            "K(1,,3) K(,,3) K(,2,) K(a b, c, d e) K(1e, +, 5)",
            "13 3 2 a bcd e 1e+5",
        ),
        ("J(X, J)(a, N)", "a4"),
    ] {
        gives(&format!("{macros}{text}"), expected);
    }
    draws(
        "#define J(a, b) a ## b\nJ(/, /)",
        Code::InvalidPaste,
        "J(/, /)",
    );
}

#[test]
fn variadic_macros() {
    gives(
        "#define V(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nV(f, 1,2) V(g)",
        r#"f ( 1 , 2 ) "1,2" g ( ) """#,
    );
    gives(
        "#define V(a, rest...) f(a, ## rest)\nV(1) V(1, 2, 3)",
        "f ( 1 ) f ( 1 , 2 , 3 )",
    );
    gives("#define V(...) [__VA_ARGS__]\nV() V(,)", "[ ] [ , ]");
}

#[test]
fn conditions_follow_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 - 2 - 1 == 4",
        "-1 < 0 && -1 > 0u && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && -8 >> 1u < 0 && 1 << 62 > 0",
        "(-0x7fffffffffffffff - 1) / -1 < 0",
        "1 || 1 / 0",
        "!(0 && 1 % 0) && (0 ? 1 / 0 : 1 ? 2 : 0) == 2",
        r"'a' == 97 && '\n' == 10 && '\x41' == 65 && '\377' == -1 && '\'' == 39",
        "010 == 8 && 0x10UL == 16 && ~0 == -1 && (6 & 3 | 8 ^ 1) == 11",
        "defined FLT_MAX && defined(__LINE__) && !defined nothing && !nothing && true && !false",
        "INT_MIN < 0 && CLK_ADDRESS_NONE == 0 && !defined cl_khr_fp64",
        "__OPENCL_VERSION__ == CL_VERSION_1_1 && __OPENCL_VERSION__ < CL_VERSION_1_2",
        "!defined CL_VERSION_1_2 && !CL_VERSION_1_2",
    ] {
        gives(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    for (condition, at) in [
        ("1 / 0", "/"),
        ("1.5", "1.5"),
        ("(1", ""),
        ("1 2", "2"),
        ("", ""),
        ("f(1)", "f"),
    ] {
        draws(&format!("#if {condition}\n#endif"), Code::Condition, at);
    }
}

#[test]
fn skipped_groups_may_hold_anything() {
    gives(
        "#if 0\ndon't @ \"/*\"\n#bogus\n#if 1/0\n#else\n#endif\n/*\n#endif\n*/ #elif 1\na\n\
         #elif 1/0\nb\n#else\nc\n  %: endif\nd",
        "a d",
    );
    gives("#define unused @ it's\n#\n", "");
}

#[test]
fn line_and_file() {
    gives(
        "__LINE__ \\\n__LINE__ __FILE__\n#define L __LINE__\nL",
        "1 2 \"test.cl\" 4",
    );
    gives(
        "#define N 70\n#line N \"a.h\"\n\n__LINE__\n#line 5\n__LINE__ __FILE__",
        "71 5 \"a.h\"",
    );
    gives("# 9 \"b.h\" 1 3\n__LINE__ __COUNTER__ __COUNTER__", "9 0 1");
    let found = draws("#line 40 \"a.h\"\n@", Code::StrayCharacter, "@");
    assert_eq!(found.location().line(), 2);
    assert_eq!(found.notes(), ["by `#line`, this is line 40 of `a.h`"]);
}

#[test]
fn pragmas_become_tokens() {
    let options = Options::new().enable(Extension::Fp64);
    gives_with(
        &options,
        "#define P(x) _Pragma(#x)\n#define N 2\n#define ID(x) x\n\
         P(OPENCL EXTENSION cl_khr_fp64 : enable) cl_khr_fp64 ID(a P(unroll (N * 2)) b)\n\
         #pragma unroll\n#pragma nounroll\n#pragma unroll count\n#pragma OPENCL FP_CONTRACT OFF\n\
         #pragma OPENCL EXTENSION cl_amd_printf : disable\n\
         #pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable",
        "<PragmaEnable(Fp64)> 1 a <unroll Some(4)> b <unroll None> <unroll Some(1)> \
         <PragmaContractOff>",
    );
    let enable = "#pragma OPENCL EXTENSION";
    draws(
        &format!("{enable} cl_khr_fp16 : enable"),
        Code::ExtensionNotEnabled,
        "cl_khr_fp16",
    );
    draws(
        &format!("{enable} all : enable"),
        Code::UnknownExtension,
        "all",
    );
    let vendor = draws(
        &format!("{enable} cl_amd_fp64 : enable"),
        Code::UnknownExtension,
        "cl_amd_fp64",
    );
    assert!(vendor.help().unwrap().contains("KHR_fp64"));
}

#[test]
fn pack_keeps_a_stack() {
    gives(
        "#define N 4\n#pragma pack(push, 2)\n#pragma pack(push)\n#pragma pack(N)\n\
         #pragma pack(pop)\n#pragma pack(pop)\n#pragma pack(1)\n#pragma pack()",
        &[2, 2, 4, 2, 0, 1, 0]
            .map(|n| format!("<PragmaPack({n})>"))
            .join(" "),
    );
    draws("#pragma pack(3)", Code::UnknownPragma, "pack(3)");
    draws("#pragma pack(pop)", Code::UnknownPragma, "pack(pop)");
}

#[test]
fn options_define_macros_and_nothing_else() {
    let options = Options::new()
        .define("N", "(4)")
        .define("SQ(x)", "x*x")
        .define("E", "");
    gives_with(&options, "N SQ(2) E", "( 4 ) 2 * 2");
    gives_with(&Options::new().define("A", "1\n#define B 2"), "B", "B");
    for name in ["", "1x", "A B", "F(", "F(x) y", "defined", "F(x,x)"] {
        let (output, diagnostics) = run("x", &Options::new().define(name, "1"));
        assert_eq!(
            (output, diagnostics[0].code()),
            (None, Code::MacroDefinition),
            "{name}"
        );
    }
}

#[test]
fn every_predefined_macro_expands() {
    let options = Options::new()
        .enable(Extension::Fp16)
        .enable(Extension::Fp64);
    for predefined in PREDEFINED.iter().filter(|p| p.name != "CLK_ADDRESS_NONE") {
        let (output, diagnostics) = run(&format!("{}(1, int)", predefined.name), &options);
        assert!(
            diagnostics.is_empty() && output.is_some(),
            "{}",
            predefined.name
        );
    }
}

#[test]
fn forbidden_names_are_found_however_they_are_spelt() {
    let pasted = "#define M(x) CLK_ADDRESS_##x\n#define OUTER M(NONE)\nOUTER";
    let found = draws(pasted, Code::AddressNone, "OUTER");
    let labels: Vec<_> = found
        .labels()
        .iter()
        .map(|l| (l.location().line(), l.message()))
        .collect();
    assert_eq!(
        labels,
        [
            (2, "in this expansion of `OUTER`"),
            (1, "in this expansion of `M`")
        ]
    );

    let half = "a".repeat(128);
    gives(&format!("{half}{}", &half[1..]), &"a".repeat(255));
    draws(
        &format!("#define D(x) x##x\n#define H(x) D(x)\n#define A H({half})\nA A"),
        Code::LongIdentifier,
        "A",
    );
}

#[test]
fn a_redefinition_warns_only_if_it_differs() {
    gives(
        "#define A(x) x + 1\n#define A(x) x+1\n#define CHAR_BIT 8\n#undef NAN\n#define NAN 0",
        "",
    );
    draws("#define A 1\n#define A 2", Code::MacroRedefined, "A");
    draws("#define NAN 0", Code::MacroRedefined, "NAN");
}

#[test]
fn what_is_left_open_is_reported_where_it_starts() {
    draws("a /* b", Code::Unterminated, "/*");
    draws("#if 1\n/*/\n#endif", Code::Unterminated, "/*");
    draws("#ifdef A\n#if 1\n#endif", Code::Unterminated, "#ifdef");
    draws("a \"b\nc", Code::Unterminated, "\"b");
    draws("#define f(x) x\nf(1, (2)", Code::Unterminated, "f");
    draws("#define f(x) x\n#if f(1\n#endif", Code::Unterminated, "f");
}

#[test]
fn the_budget_counts_copies_of_long_tokens() {
    let options = Options::new().limits(Limits::new().expansion_tokens(1000));
    let text = format!("#define S \"{}\"\n{}", "x".repeat(800), "S ".repeat(20));
    assert_eq!(run(&text, &options).1[0].code(), Code::ExpansionLimit);
}
