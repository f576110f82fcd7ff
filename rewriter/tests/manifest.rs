//! What the manifest tells a host about memory and names.

use webcl_rewriter::{KernelInfo, Options};
use webcl_validator::Source;

fn kernels(text: &str) -> Vec<KernelInfo> {
    let validation = webcl_validator::validate(&Source::new("k.cl", text), &Default::default());
    let rewritten =
        webcl_rewriter::rewrite(validation.program().unwrap(), &Options::new()).unwrap();
    rewritten.manifest().kernels.clone()
}

#[test]
fn private_memory_counts_each_inlined_call() {
    let calls = "o[0] += f(o[1]);".repeat(48);
    let text = format!(
        "int f(int i) {{ int t[64]; t[i] = 1; return t[0]; }} kernel void k(global int *o) {{ {calls} }}"
    );
    assert_eq!(kernels(&text)[0].private_bytes, 48 * 256);
}

#[test]
fn private_memory_counts_each_value_that_crosses_a_barrier() {
    let rounds = "x = a[0]; barrier(CLK_GLOBAL_MEM_FENCE); a[0] = x;".repeat(24);
    let text = format!("kernel void k(global ulong16 *a) {{ ulong16 x; {rounds} }}");
    assert_eq!(kernels(&text)[0].private_bytes, 24 * 128);
}

#[test]
fn only_arguments_that_a_store_can_reach_are_written() {
    let text = "void put(global int *p) { *p = 1; }
        kernel void k(global int *a, global const int *b, global int *c) { put(c[0] ? a : (global int *)b); }";
    let written: Vec<bool> = kernels(text)[0]
        .args
        .iter()
        .map(|arg| arg.written)
        .collect();
    assert_eq!(written, [true, true, false]);
}

#[test]
fn a_kernel_is_renamed_only_if_a_driver_might_refuse_its_name() {
    let (longest, too_long) = ("k".repeat(200), "k".repeat(201));
    let kept = [
        "memset_out",
        "convert_rgb",
        "f32",
        "_blur",
        "f32_add",
        "v2_blur",
        "uniform",
        "packed",
        "a_",
        &longest,
    ];
    let renamed = [
        "main",
        "memset",
        "convert_float4",
        "_wcl_x",
        "size_t",
        "uint",
        "float4",
        "vload4",
        &too_long,
    ];
    for name in kept.iter().chain(&renamed) {
        let kernels = kernels(&format!("kernel void {name}(global int *a) {{}}"));
        assert_eq!(kernels[0].entry == *name, kept.contains(name), "{name}");
    }
}

#[test]
fn private_memory_allows_for_values_that_an_optimiser_keeps() {
    let products: String = (3..23)
        .map(|factor| format!("a[{factor}] = v * {factor};"))
        .collect();
    let text = format!(
        "kernel void k(global ulong16 *a, ulong16 v) {{ {products} barrier(CLK_GLOBAL_MEM_FENCE); {products} }}"
    );
    assert_eq!(kernels(&text)[0].private_bytes, 20 * 128);
}
