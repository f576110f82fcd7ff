//! An off-by-one reads zero in silence. With fault reports on, the launch says where.

use webcl_shim::{
    DeviceType, Error, Event, Events, MemFlags, NdRange, Options, QueueProperties, WebCl,
};

const SOURCE: &str = "\
kernel void differences(global const int *samples, global int *steps, uint count) {
    size_t i = get_global_id(0);
    if (i < count)
        steps[i] = samples[i + 1] - samples[i];
}
";

fn main() -> Result<(), Error> {
    let webcl = WebCl::with_options(Options::new().report_faults(true));
    let context = webcl.create_context(DeviceType::Default)?;
    let queue = context.create_queue(None, QueueProperties::NONE)?;
    let program = context.create_named_program("differences.cl", SOURCE)?;
    program.build(None, "")?;

    let mut values = [1, 4, 9, 16, 25];
    let steps = context.create_buffer(MemFlags::WriteOnly, size_of_val(&values))?;
    let kernel = program.create_kernel("differences")?;
    kernel.set_arg(0, &context.create_buffer_from(MemFlags::ReadOnly, &values)?)?;
    kernel.set_arg(1, &steps)?;
    kernel.set_arg(2, &5u32)?;

    let launch = Event::new();
    queue.enqueue_kernel(&kernel, NdRange::new([8]), Events::signal(&launch))?;
    queue.read(&steps, &mut values, Events::NONE)?;
    println!("steps = {values:?}\n");

    let fault = launch
        .report()?
        .and_then(|report| report.fault)
        .expect("the last read is stray");
    println!("{}", fault.diagnostic);
    assert_eq!((fault.offset, fault.work_item[0]), (20, 4));
    Ok(())
}
