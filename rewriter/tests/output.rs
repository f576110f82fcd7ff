//! Properties of the emitted text that drivers depend on.

use webcl_rewriter::{Arg, Launch, Options, compile};
use webcl_validator::Source;

/// What PoCL gets for one group of 8 by 8.
fn group_loops(body: &str) -> String {
    let text = format!(
        "kernel void k(global int *o) {{ local int t[64];
            int x = get_local_id(0), y = get_local_id(1), i = 8 * y + x; {body} }}"
    );
    let (source, pocl) = (Source::new("k.cl", text), "pocl".parse().unwrap());
    let options = Options::new().driver(pocl).one_item_per_group(true);
    let compiled = compile(&source, &Default::default(), &options, Default::default());
    let rewritten = compiled.rewritten.unwrap();
    let launch = Launch::new(&[Arg::Memory(256)], [8, 8, 1]).local_size(Some([8, 8, 1]));
    rewritten.variant_source(&rewritten.select(0, &launch).unwrap())
}

#[test]
fn a_store_loses_its_branch_only_if_its_place_was_just_loaded() {
    let branches = |body| group_loops(body).contains(" < item_x) {");
    assert!(!branches("int v = t[i]; if (v < x) t[i] = x;"));
    assert!(branches("int v = t[i]; if (v < x) t[y] = x;"));
    assert!(branches("int v = o[i]; if (v < x) o[i] = x;"));
    assert!(branches("int j = o[i], v = t[j]; if (v < x) t[j] = x;"));
}

#[test]
fn only_a_plain_copy_of_a_column_is_kept_from_the_vectoriser() {
    let is_scalar = |body| group_loops(body).contains("vectorize(disable)");
    assert!(is_scalar("o[i] = t[8 * x + y];"));
    assert!(!is_scalar("o[i] = t[i];"));
    assert!(!is_scalar("o[i] = t[8 * x + y] * x + 1;"));
}

#[test]
fn nested_chains_stay_within_the_nesting_that_drivers_take() {
    let chain = "if (o[0] == 1) o[1] = 2; else ".repeat(7) + "if (o[0] == 2) {";
    let text = format!(
        "kernel void k(global int *o) {{ {} o[0] = 1; {} }}",
        chain.repeat(40),
        "}".repeat(40)
    );
    let validation = webcl_validator::validate(&Source::new("k.cl", text), &Default::default());
    let rewritten =
        webcl_rewriter::rewrite(validation.program().unwrap(), &Default::default()).unwrap();
    let depths = rewritten.source().bytes().scan(0, |depth, byte| {
        *depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        Some(*depth)
    });
    assert!((40..256).contains(&depths.max().unwrap()));
}

#[test]
fn a_stray_from_an_image_is_worded_with_each_of_its_axes() {
    let cases = [
        ("image1d_t", "at.x", "pixel (5) of an image of 2"),
        (
            "image1d_array_t",
            "at.xy",
            "pixel (5, -1) of an image of 2 by 3",
        ),
        (
            "image3d_t",
            "at",
            "pixel (5, -1, 7) of an image of 2 by 3 by 4",
        ),
    ];
    for (ty, at, words) in cases {
        let text = format!("kernel void k({ty} in, int4 at) {{ read_imagef(in, {at}); }}");
        let options = webcl_validator::Options::new().profile(webcl_validator::Profile::OpenCl12);
        let validation = webcl_validator::validate(&Source::new("k.cl", text), &options);
        let reporting = webcl_rewriter::Options::new().report_faults(true);
        let rewritten = webcl_rewriter::rewrite(validation.program().unwrap(), &reporting).unwrap();
        // The site, then the third axis with its extent, the first two, and their extents.
        let status = [1, 0, 7, 4, 5, -1, 2, 3].map(i32::to_le_bytes).concat();
        let fault = rewritten.read_status(0, &status).fault.unwrap();
        assert_eq!(fault.diagnostic.message(), format!("stray read of {words}"));
    }
}
