//! Properties of the emitted text that drivers depend on.

use webcl_validator::Source;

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
