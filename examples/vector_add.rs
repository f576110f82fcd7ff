//! The whole path: a kernel is rejected, another is made safe, and that one is run with far more
//! work-items than it has elements.

use webcl_shim::{DeviceType, Error, Events, MemFlags, NdRange, QueueProperties, WebCl};

const REJECTED: &str = "\
kernel void smooth(global float *samples) {
    float window[3] = {0.25f, 0.5f, 0.25f};
    samples[get_global_id(0)] *= window[3];
}
";

const VECTOR_ADD: &str = "\
kernel void vector_add(global const float *a, global const float *b, global float *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
";

/// What the memory around the kernel's buffers holds.
const CANARY: f32 = -1.0;

fn main() -> Result<(), Error> {
    let webcl = WebCl::new();
    webcl.enable_extension("WEBCL_validation_info");
    let context = webcl.create_context(DeviceType::Default)?;
    let queue = context.create_queue(None, QueueProperties::NONE)?;

    println!("== A kernel that WebCL forbids is rejected\n");
    let verdict = context
        .create_named_program("smooth.cl", REJECTED)?
        .build(None, "");
    println!(
        "{}",
        verdict.expect_err("the subscript is outside the array")
    );

    println!("== A valid one is rewritten\n\n{VECTOR_ADD}\nbecomes\n");
    let program = context.create_named_program("vector_add.cl", VECTOR_ADD)?;
    program.build(None, "")?;
    println!("{}", program.validation_info()?.source.unwrap_or_default());

    // The three buffers are parts of one allocation, so a stray access would meet a canary.
    let (a, b, sum) = (0, 256, 512);
    let mut memory = [CANARY; 1024];
    memory[a..a + 4].copy_from_slice(&[1.0, 2.0, 3.0, 4.0]);
    memory[b..b + 4].copy_from_slice(&[10.0, 20.0, 30.0, 40.0]);
    let whole = context.create_buffer_from(MemFlags::ReadWrite, &memory)?;
    let kernel = program.create_kernel("vector_add")?;
    for (index, (start, len)) in [(a, 4), (b, 4), (sum, 6)].into_iter().enumerate() {
        let bytes = size_of::<f32>();
        kernel.set_arg(
            index,
            &whole.create_sub_buffer(MemFlags::ReadWrite, start * bytes, len * bytes)?,
        )?;
    }

    println!("== It runs, with 4 elements in a and b, 6 in sum, and {CANARY} all around them\n");
    let mut expected = memory;
    for (work_items, sums) in [
        (4, [11.0, 22.0, 33.0, 44.0, CANARY, CANARY]),
        (256, [11.0, 22.0, 33.0, 44.0, 0.0, 0.0]),
    ] {
        queue.enqueue_kernel(&kernel, NdRange::new([work_items]), Events::NONE)?;
        queue.read(&whole, &mut memory, Events::NONE)?;
        println!(
            "{work_items:>3} work-items: sum = {:?}",
            &memory[sum..sum + 6]
        );
        expected[sum..sum + 6].copy_from_slice(&sums);
        assert_eq!(memory, expected);
    }
    println!("\nThe stray reads gave zero, and the stray writes changed nothing.");
    Ok(())
}
