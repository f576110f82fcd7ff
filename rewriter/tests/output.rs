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
