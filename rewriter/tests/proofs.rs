//! Each inference of the range analysis, on both sides of its edge. No driver is needed.

use webcl_rewriter::{Arg, Launch, Options, Rewritten, Verdict, compile};
use webcl_validator::Source;

/// `body` may use these parameters and ids, and `helpers` come before the kernel.
fn rewrite(helpers: &str, body: &str) -> Rewritten {
    rewrite_with(helpers, body, &Options::new())
}

fn rewrite_with(helpers: &str, body: &str, options: &Options) -> Rewritten {
    let text = format!(
        "{helpers} kernel void k(global int *a, int n, global const int *data, local int *t) {{
            int i = get_global_id(0), l = get_local_id(0), size = get_local_size(0); {body} }}"
    );
    let validation = webcl_validator::validate(&Source::new("k.cl", text), &Default::default());
    let program = validation
        .program()
        .unwrap_or_else(|| panic!("{body}: {:?}", validation.diagnostics()));
    webcl_rewriter::rewrite(program, options).unwrap()
}

/// What runs for 64 work-items in groups of 16, with `a` and `t` of these many elements.
fn launch(rewritten: &Rewritten, a: u64, n: i32, t: u64, offset: u64) -> String {
    let args = [
        Arg::Memory(4 * a),
        Arg::Integer(n as u64),
        Arg::Memory(4096),
        Arg::Memory(4 * t),
    ];
    let launch = Launch::new(&args, [64, 1, 1])
        .local_size(Some([16, 1, 1]))
        .offset([offset, 0, 0]);
    match rewritten.select(0, &launch) {
        Some(variant) => rewritten.variant_source(&variant),
        None => rewritten.source().to_owned(),
    }
}

fn guards(source: &str, object: &str) -> bool {
    let limits = [format!("< {object}_count"), "< p_count".to_owned()];
    limits.iter().any(|limit| source.contains(limit))
}

#[test]
fn a_guard_goes_exactly_when_the_buffer_is_large_enough() {
    let helpers = "int get(global int *p, int at) { return p[at]; }
        int limit(int x, int n) { if (x < 0) return 0; if (x >= n) return n - 1; return x; }
        bool within(int x, int n) { return x >= 0 && x < n; }
        constant uchar table[] = {3, 41, 7};";
    // The body, the value of `n`, and the elements of `a` that it needs.
    let rows = [
        ("a[i] = 1;", 0, 64),
        ("if (i < n) a[i] = 1;", 50, 50),
        ("if (i >= n) return; a[n - 1 - i] = 1;", 50, 50),
        ("if (i == 0 || i == 63) return; a[i - 1] = a[i + 1];", 0, 64),
        ("if (i + 3 < n) vstore4((int4)(1), 0, a + i);", 20, 20),
        ("a[i * n + l] = 1;", 100, 6316),
        ("a[i / n] = 1;", 10, 7),
        ("a[i % n] = 1;", 10, 10),
        ("a[(i >> 2) << 1] = 1;", 0, 31),
        ("a[data[i] & 31] = 1;", 0, 32),
        ("a[(uint)data[i] % n] = 1;", 9, 9),
        ("a[(uchar)data[i]] = 1;", 0, 256),
        ("a[clamp(data[i], 0, n)] = 1;", 9, 10),
        ("a[abs(i - n)] = 1;", 70, 71),
        ("a[i ^ n] = 1;", 8, 64),
        ("if (i % n < n - 1) a[i + 1] = 1;", 8, 64),
        ("if (i / n > 0) a[i - n] = 1;", 8, 56),
        (
            "int at = 0; for (int j = 0; j < 99; j++) { a[at] = 1; at = (at + 3) % 7; }",
            0,
            7,
        ),
        (
            "int at = n; for (int j = 0; j < 99; j++) { a[at] = 1; at = data[j] & 7; }",
            7,
            8,
        ),
        ("global int *q = a; while (n--) *q++ = 1;", 9, 9),
        ("global int *q = a; while (n-- > 2) *q++ = 1;", 9, 7),
        ("a[2 * i - (i & (n - 1)) + n] = 1;", 8, 128),
        ("a[table[data[i]]] = 1;", 0, 42),
        (
            "int x = data[i]; if (x < 0) x = 0; if (x > n) x = n; a[x] = 1;",
            9,
            10,
        ),
        ("int x = data[i]; a[x > 0 && x < n ? x : 0] = 1;", 9, 9),
        ("int2 at = (int2)(l, i) * 2; a[at.y] = 1;", 0, 127),
        ("a[limit(data[i], n)] = 1;", 9, 9),
        ("int x = data[i]; if (within(x, n)) a[x] = 1;", 9, 9),
        ("if (get(a, l) + get(a + 5, i)) t[0] = 1;", 0, 69),
        ("for (int j = 0; j < n; j += 4) a[j + 3] = 1;", 9, 12),
        ("for (int j = 0; j + 1 < n; j++) a[j + 1] = 1;", 9, 9),
        ("for (int j = n; j >= 0; j--) a[j] = 1;", 9, 10),
        ("for (int j = 0; j != n; j++) a[j] = 1;", 9, 9),
        ("int j = 0; do { a[j] = 1; j++; } while (j < n);", 9, 9),
        (
            "for (int j = i; j < n; j += get_global_size(0)) a[j] = 1;",
            1000,
            1000,
        ),
        (
            "global int *q = a; for (int j = 0; j < n; j++) { *q = 1; q += 3; }",
            5,
            13,
        ),
        (
            "for (global int *q = a + l; q < a + n; q++) *q = 1;",
            30,
            30,
        ),
        (
            "int count = 0; for (int j = 0; j < n; j++) if (data[j]) a[count++] = j;",
            9,
            9,
        ),
        (
            "for (int s = size / 2; s > 0; s >>= 1) if (l < s) a[l + s] = 1;",
            0,
            16,
        ),
        (
            "for (int s = 1; s < n; s *= 2) if (l >= s) a[l - s] = 1;",
            16,
            15,
        ),
        (
            "int gap = 1; for (int d = size; d > 0; d >>= 1) { if (l < d) a[gap * (2 * l + 2) - 1] = 1; gap *= 2; }",
            0,
            32,
        ),
        ("*(global int *)((global char *)a + l * n) = 1;", 8, 31),
        (
            "bool on = false; for (int j = 0; j < 3; j++) { on = false; if (i < n) on = true; } if (on) a[i] = 1;",
            50,
            50,
        ),
        (
            "int on = 0; for (int j = 0; j < 3; j++) { on = i < n; if (data[j]) break; on = 0; } if (on) a[i] = 1;",
            50,
            50,
        ),
        (
            "int on = 0; for (int j = 0; j < 3; j++) { on = 1; if (data[j]) break; on = i < n; } if (on) a[i] = 1;",
            50,
            64,
        ),
        (
            "int on = 1; for (int j = 0; j < n - 50; j++) on = i < n; if (on) a[i] = 1;",
            50,
            64,
        ),
        (
            "int on = 0, j = 0; for (; j < n; j++) on = j < 9; if (on) a[j] = 1;",
            9,
            10,
        ),
        ("int order[] = {0, 6, 1}; a[order[data[i]]] = 1;", 0, 7),
        (
            "for (int s = 1; s < 16; s *= 2) if (l % (2 * s) == 0) a[l + s] = 1;",
            0,
            16,
        ),
        (
            "for (int s = 1; s < size; s *= 2) if ((l & (2 * s - 1)) == 0) a[l + s] = 1;",
            0,
            16,
        ),
        (
            "for (int s = 1; s < size; s *= 2) { int at = 2 * s * l; if (at < size) a[at + s] = 1; }",
            0,
            16,
        ),
        (
            "for (int k = 2; k <= n; k <<= 1) for (int s = k / 2; s > 0; s >>= 1) a[2 * l - (l & (s - 1)) + s] = 1;",
            32,
            32,
        ),
    ];
    for (body, n, needed) in rows {
        let rewritten = rewrite(helpers, body);
        let (enough, short) = (
            launch(&rewritten, needed, n, 16, 0),
            launch(&rewritten, needed - 1, n, 16, 0),
        );
        assert!(
            !guards(&enough, "a"),
            "{body} is guarded at {needed}:\n{enough}"
        );
        assert!(
            guards(&short, "a"),
            "{body} is not guarded at {}:\n{short}",
            needed - 1
        );
    }
}

#[test]
fn a_guard_stays_however_large_the_buffer() {
    let rows = [
        ("a[i - 1] = 1;", 0),
        ("if (i / n > 0) a[i - n - 1] = 1;", 8),
        (
            "int at = n; for (int j = 0; j < 99; j++) { at = (at + 3) % 7; a[at] = 1; }",
            -5,
        ),
        (
            "int at = 0; for (int j = 0; j < 99; j++) { a[at] = 1; at = (at - 3) % 7; }",
            0,
        ),
        ("global int *q = a; while (n--) *q++ = 1;", -1),
        ("a[i * n] = 1;", 1 << 26),
        ("if (i + n < 10) a[i + n] = 1;", i32::MAX),
        ("a[data[i] % n] = 1;", 9),
        ("a[clamp(5, 0, n)] = 1;", -1),
        ("a[(int)abs(n)] = 1;", i32::MIN),
        ("a[(char)(i + n)] = 1;", 65),
        ("for (int j = 0; j <= n; j++) a[j] = 1;", i32::MAX),
        ("for (int j = 0; j != n; j++) a[j] = 1;", -1),
        ("for (int j = 0; j < 9; j += n) a[j] = 1;", -1),
        (
            "for (int j = 0; j < n; j++) { a[j] = 1; if (data[j]) j -= 2; }",
            9,
        ),
        (
            "int k = 0; for (int j = 0; j < n; j++) { a[k] = 1; k = data[j]; }",
            9,
        ),
        (
            "int x = data[i]; if (x >= 0 && x < n) { x = data[x]; a[x] = 1; }",
            9,
        ),
        (
            "int x = 0; switch (data[i]) { case 0: x = -1; case 1: a[x] = 1; }",
            0,
        ),
        ("int v = n > 0 && (data[i] ? 1 : 2) < 5; a[v - 1] = 1;", 0),
        (
            "int order[] = {0, 6, 1}; order[l] = data[i]; a[order[0]] = 1;",
            0,
        ),
        (
            "int order[] = {0, 6, 1}, other[3]; (n ? order : other)[0] = n; a[order[0]] = 1;",
            1,
        ),
        (
            "int order[] = {0, 6, 1}, *kept[] = {order}; *kept[n] = data[0]; a[order[0]] = 1;",
            0,
        ),
        (
            "int order[] = {0, 6, 1}; ((char *)order)[3] = -1; a[order[0]] = 1;",
            0,
        ),
        ("int order[] = {0, -1, 1}; a[order[l]] = 1;", 0),
        (
            "int x = 0, on = 0; for (int j = 0; j < n; j++) { on = x >= 0 && x < n; x = data[j]; } if (on) a[x] = 1;",
            9,
        ),
    ];
    for (body, n) in rows {
        let source = launch(&rewrite("", body), 1 << 40, n, 16, 0);
        assert!(guards(&source, "a"), "{body} is not guarded:\n{source}");
    }
}

#[test]
fn nothing_is_proven_from_ids_that_a_driver_may_truncate() {
    let rewritten = rewrite("", "a[get_global_id(0)] = 1;");
    assert!(!guards(
        &launch(&rewritten, 1 << 40, 0, 16, (1 << 31) - 65),
        "a"
    ));
    assert!(guards(
        &launch(&rewritten, 1 << 40, 0, 16, (1 << 31) - 64),
        "a"
    ));
}

#[test]
fn local_memory_is_cleared_unless_all_that_is_read_was_written() {
    // The body, a value of `n` with which it is covered, and one with which it is not.
    let rows = [
        ("t[l] = 1; B; a[i] = t[n];", 15, 16),
        ("if (i < n) t[l] = 1; B; a[i] = t[15 - l];", 64, 63),
        ("if (l < n) t[l] = 1; B; a[i] = t[l / 2];", 8, 7),
        (
            "if (data[i]) t[l] = 1; else t[l] = 2; B; a[i] = t[n];",
            15,
            16,
        ),
        ("t[l] = 1; t[l + n] = 2; B; a[i] = t[l + 16];", 16, 17),
        (
            "for (int j = l; j < n; j += size) t[j] = 0; B; a[i] = t[data[i]];",
            64,
            63,
        ),
        (
            "for (int j = l; j < 64; j += n) t[j] = 0; B; a[i] = t[data[i]];",
            16,
            17,
        ),
        (
            "for (int j = 0; j < n; j++) t[l * 4 + j] = 0; B; a[i] = t[data[i]];",
            4,
            3,
        ),
    ];
    let clears = |body: &str, n| {
        launch(
            &rewrite("#define B barrier(CLK_LOCAL_MEM_FENCE)\n", body),
            64,
            n,
            64,
            0,
        )
        .contains("_wcl_clear")
    };
    for (body, covered, uncovered) in rows {
        assert!(
            !clears(body, covered),
            "{body} is cleared with n = {covered}"
        );
        assert!(
            clears(body, uncovered),
            "{body} is not cleared with n = {uncovered}"
        );
    }
    for body in [
        "t[l] = 1; a[i] = t[15 - l];",
        "t[l] = 1; barrier(CLK_GLOBAL_MEM_FENCE); a[i] = t[15 - l];",
        "if (data[i]) return; t[l] = 1; B; a[i] = t[15 - l];",
        "for (int j = 0; j < n; j++) t[l] = 1; B; a[i] = t[15 - l];",
        "atomic_inc(t + l); B;",
        "for (int y = l; y < 8; y += 16) for (int x = l; x < 8; x += 16) t[y * 8 + x] = 0; B; a[i] = t[data[i]];",
    ] {
        assert!(clears(body, 0), "{body} is not cleared");
    }
}

#[test]
fn other_defences_go_only_where_they_cannot_matter() {
    // The body, what its defence looks like, a value of `n` that removes it, and one that does not.
    let rows = [
        ("a[0] = i + n;", "as_uint(", i32::MAX - 63, i32::MAX - 62),
        ("a[0] = data[i] / n;", "_wcl_div", 1, 0),
        (
            "for (int j = 0; j <= n; j++) a[0]++;",
            "_wcl_progress =",
            i32::MAX - 1,
            i32::MAX,
        ),
        (
            "for (int s = n; s < 100; s *= 2) a[0]++;",
            "_wcl_progress =",
            1,
            0,
        ),
        (
            "if (i >= n) return; barrier(CLK_LOCAL_MEM_FENCE); a[i] = 1;",
            "int off = ",
            64,
            63,
        ),
        (
            "*(global int *)((global char *)a + l * n) = 1;",
            "& 3UL",
            4,
            2,
        ),
    ];
    for (body, defence, safe, unsafe_) in rows {
        let rewritten = rewrite("", body);
        assert!(
            !launch(&rewritten, 64, safe, 16, 0).contains(defence),
            "{body} with n = {safe}"
        );
        assert!(
            launch(&rewritten, 64, unsafe_, 16, 0).contains(defence),
            "{body} with n = {unsafe_}"
        );
    }
}

#[test]
fn accesses_are_explained_in_the_authors_names() {
    let rewritten = rewrite(
        "",
        "int own[4]; if (i < n) a[i] = own[l & 3] + own[data[0]];",
    );
    let verdict = |text: &str| {
        rewritten
            .accesses()
            .into_iter()
            .find(|access| access.text == text)
            .unwrap()
            .verdict
    };
    assert_eq!(verdict("own[l & 3]"), Verdict::Proven);
    assert_eq!(
        verdict("data[0]"),
        Verdict::ProvenAtLaunch("4 <= bytes(data)".into())
    );
    assert!(matches!(verdict("own[data[0]]"), Verdict::Checked(_)));
    let expected = "4 * min(n, global_offset(0) + global_size(0)) <= bytes(a) and the index neither wraps nor is negative";
    assert_eq!(verdict("a[i]"), Verdict::ProvenAtLaunch(expected.into()));
}

#[test]
fn an_unsigned_index_is_compared_in_32_bits_only_if_the_count_fits() {
    let rewritten = rewrite("", "a[(uint)data[i]] = 1;");
    let is_narrow = |elements| {
        launch(&rewritten, elements, 0, 16, 0).contains("uint a_count = (uint)(_wcl_a_size")
    };
    assert!(is_narrow((1 << 32) - 1));
    assert!(!is_narrow(1 << 32));
}

#[test]
fn the_loop_budget_is_counted_unless_the_launch_cannot_spend_it() {
    let helper = "void spin(void) { for (int j = 0; j < 9; j++) {} }";
    // The body, the value of `n`, and the iterations that it makes at most.
    let rows = [
        ("for (int j = 0; j < n; j++) a[0]++;", 50, 50),
        ("int j = 0; do a[0]++; while (++j < n);", 0, 1),
        (
            "for (int j = 0; j < n; j++) for (int k = 0; k < 7; k++) a[0]++;",
            50,
            400,
        ),
        ("for (int j = 0; j < n; j++) spin();", 50, 500),
        (
            "for (int j = 0; j < n; j++) a[0]++; if (n < 0) for (int j = 0; j < n; j++) a[0]++;",
            50,
            50,
        ),
        ("for (int s = 1; s < n; s *= 2) a[0]++;", 1 << 20, 20),
    ];
    let counts = |body: &str, n, budget| {
        let options = Options::new().loop_budget(Some(budget));
        launch(&rewrite_with(helper, body, &options), 1, n, 16, 0).contains("ulong budget = ")
    };
    for (body, n, iterations) in rows {
        assert!(counts(body, n, iterations - 1), "{body}");
    }
    for (body, n, iterations) in rows.into_iter().filter(|row| !row.0.contains("do ")) {
        assert!(!counts(body, n, 2 * iterations + 65), "{body}");
    }
    assert!(counts("while (data[0]) a[0]++;", 0, u64::MAX));
    assert!(counts(
        "for (int s = n; s < 9; s *= 2) a[0]++;",
        0,
        u64::MAX
    ));
}

#[test]
fn the_kernels_that_once_paid_for_safety_do_not() {
    let rows = [
        (
            "flag-through-loop",
            vec![Arg::Memory(4000), Arg::Integer(1000), Arg::Integer(3)],
        ),
        (
            "modulo-reduction",
            vec![Arg::Memory(4096), Arg::Memory(256)],
        ),
        ("private-table", vec![Arg::Memory(16384)]),
        ("uniform-break", vec![Arg::Memory(4096), Arg::Integer(8)]),
    ];
    for (name, args) in rows {
        let path = format!("{}/tests/guards/{name}.cl", env!("CARGO_MANIFEST_DIR"));
        let source = Source::new(name, std::fs::read_to_string(path).unwrap());
        for driver in ["pocl", "nvidia"] {
            let options = Options::new().driver(driver.parse().unwrap());
            let compiled = compile(&source, &Default::default(), &options, Default::default());
            let rewritten = compiled.rewritten.unwrap();
            let launch = Launch::new(&args, [1024, 1, 1]).local_size(Some([64, 1, 1]));
            let text = rewritten.variant_source(&rewritten.select(0, &launch).unwrap());
            let objects = [" a[", " t[", ")a)[", ")t)[", ")v)[", ")rev)["];
            let is_access = |line: &&str| {
                !line.contains("local float t[")
                    && objects.iter().any(|object| line.contains(object))
            };
            let accesses = Vec::from_iter(text.lines().filter(is_access));
            let is_proven = |line: &&str| line.ends_with("/* proven */");
            assert!(!accesses.is_empty(), "{text}");
            assert!(accesses.iter().all(is_proven), "{text}");
            assert!(!text.contains("int off = "), "{text}");
        }
    }
}
