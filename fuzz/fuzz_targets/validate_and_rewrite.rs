//! Any bytes through the validator and the rewriter, on a 1 MiB stack.
#![no_main]

use webcl_test_support::invariants;
use webcl_validator::{Extension, Limits, Options, Profile, Source};

fn run(bytes: &[u8]) {
    // The length picks the options, so that any program can be a seed as it is.
    let is_on = |bit: u32| bytes.len() >> bit & 1 == 1;
    // Low enough that a macro which doubles does not take the fuzzer's time.
    let mut options = Options::new().limits(Limits::new().expansion_tokens(20_000));
    if is_on(0) || is_on(1) {
        options = options.enable(Extension::Fp16).enable(Extension::Fp64);
    }
    if is_on(4) {
        options = options.profile(Profile::OpenCl12).all_warnings(true);
    }
    let rewriting = webcl_rewriter::Options::new()
        .report_faults(is_on(2))
        .loop_budget(is_on(3).then_some(1000));
    invariants::check(&Source::from_bytes("fuzz.cl", bytes), &options, &rewriting);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        thread.spawn_scoped(scope, || run(bytes)).unwrap();
    });
});
