//! A kernel that would never end is stopped by a loop budget, and its event fails.

use webcl_shim::{
    DeviceType, Error, Event, Events, MemFlags, NdRange, Options, QueueProperties, WebCl,
};

const SOURCE: &str = "\
kernel void spin(global uint *turns) {
    while (1) {
        turns[get_global_id(0)]++;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
";

fn main() -> Result<(), Error> {
    let webcl = WebCl::with_options(Options::new().loop_budget(Some(100_000)));
    let context = webcl.create_context(DeviceType::Default)?;
    let queue = context.create_queue(None, QueueProperties::NONE)?;
    let program = context.create_named_program("spin.cl", SOURCE)?;
    program.build(None, "")?;

    let mut turns = [0u32; 4];
    let buffer = context.create_buffer_from(MemFlags::ReadWrite, &turns)?;
    let kernel = program.create_kernel("spin")?;
    kernel.set_arg(0, &buffer)?;

    let launch = Event::new();
    queue.enqueue_kernel(
        &kernel,
        NdRange::new([4]).local([4]),
        Events::signal(&launch),
    )?;
    println!("{}", launch.wait().expect_err("the loop has no end"));

    // The queue is none the worse for it.
    queue.read(&buffer, &mut turns, Events::NONE)?;
    println!("status = {}, turns = {turns:?}", launch.status()?);
    Ok(())
}
