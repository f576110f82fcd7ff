//! What counts against the embedder's limit on memory.

use crate::support::*;

type Command<'a> = &'a dyn Fn(&Event) -> Result<()>;

const MIB: usize = 1 << 20;

fn limited(bytes: usize) -> Rig {
    Rig::with(Options::new().memory_limit(bytes as u64), &[])
}

/// Holds back all that the rig's queue is given from now on.
fn shut(rig: &Rig) -> UserEvent {
    let user = rig.context.create_user_event().unwrap();
    rig.queue
        .enqueue_wait_for_events(&[(&user).into()])
        .unwrap();
    user
}

/// Calls `make` until the limit refuses it, and gives what it made.
#[track_caller]
fn pile<T>(kind: ErrorKind, mut make: impl FnMut() -> Result<T>) -> Vec<T> {
    let mut made = Vec::new();
    while made.len() < 5000 {
        match make() {
            Ok(one) => made.push(one),
            Err(error) => {
                mentions(&fails(Err::<(), _>(error), kind), &["embedder's limit"]);
                return made;
            }
        }
    }
    panic!("nothing was refused");
}

#[test]
fn pending_transfers_count_until_they_end() {
    // With the 8 MiB that are free, there is room for 11 MiB less some overhead.
    let rig = limited(4 * MIB);
    let (buffer, data) = (rig.zeros(MIB), vec![1u8; MIB]);
    let rows = |at| (&buffer, Rect::at([at, 0, 0]).pitches(MIB / 2, 0));
    let transfers: [(usize, &dyn Fn() -> Result<()>); 4] = [
        (10, &|| rig.queue.enqueue_write(&buffer, &data, NONE)),
        (10, &|| {
            rig.queue.enqueue_write_owned(&buffer, data.clone(), NONE)
        }),
        (10, &|| {
            rig.queue.enqueue_read(&buffer, &data, NONE).map(drop)
        }),
        (21, &|| {
            rig.queue
                .enqueue_copy_buffer_rect(rows(0), rows(MIB / 4), [MIB / 4, 2, 1], NONE)
        }),
    ];
    for (room, transfer) in transfers {
        let user = shut(&rig);
        assert_eq!(pile(MemObjectAllocationFailure, transfer).len(), room);
        fails(
            rig.context.create_buffer(ReadWrite, MIB),
            MemObjectAllocationFailure,
        );
        user.set_status(COMPLETE).unwrap();
        // A blocking transfer borrows its array, and is never refused.
        assert_eq!(rig.contents::<u8>(&buffer), data);
        rig.zeros(3 * MIB);
    }
}

#[test]
fn a_read_counts_while_its_result_is_kept_and_not_while_its_event_is() {
    let rig = limited(18 * MIB);
    let (buffer, data, event) = (rig.zeros(9 * MIB), vec![0u8; 9 * MIB], Event::new());
    let read = rig
        .queue
        .enqueue_read(&buffer, &data, Events::signal(&event))
        .unwrap();
    event.wait().unwrap();
    fails(
        rig.context.create_buffer(ReadWrite, 9 * MIB),
        MemObjectAllocationFailure,
    );
    drop(read);
    rig.zeros(9 * MIB);
}

#[test]
fn a_released_buffer_counts_while_the_driver_may_use_it() {
    let rig = limited(4 * MIB + 8);
    let flag = rig.zeros(8);
    // The driver has each launch, behind one that runs until the flag is set.
    let other = rig
        .context
        .create_queue(None, QueueProperties::NONE)
        .unwrap();
    let spin = "kernel void k(global volatile int *a) { while (a[0] == 0) a[1]++; }";
    rig.run(&rig.kernel(spin, &[(&flag).into()]), 1);
    let kernel = rig.kernel("kernel void k(global int *a) { a[0] = 1; }", &[]);
    let launches = pile(MemObjectAllocationFailure, || {
        let buffer = rig.context.create_buffer(ReadWrite, MIB)?;
        kernel.set_arg(0, &buffer)?;
        rig.run(&kernel, 1);
        buffer.release();
        Ok(())
    });
    other.write(&flag, &[1], NONE).unwrap();
    assert_eq!(launches.len(), 4);
    rig.queue.finish().unwrap();
    rig.zeros(4 * MIB);
}

/// Checks that `make` is refused in the end, and has as much room again once all is released.
#[track_caller]
fn counts<T>(kind: ErrorKind, mut make: impl FnMut() -> Result<T>, release: impl Fn(&T)) {
    let first = pile(kind, &mut make);
    assert!(first.len() >= 16, "{}", first.len());
    first.iter().for_each(release);
    assert_eq!(pile(kind, make).len(), first.len());
}

#[test]
fn every_object_counts_until_it_is_released() {
    let rig = limited(MIB);
    let (context, parent, program) = (&rig.context, rig.zeros(1), rig.program(COPY));
    let memory = MemObjectAllocationFailure;
    counts(
        memory,
        || context.create_buffer(ReadWrite, 1),
        Buffer::release,
    );
    counts(
        memory,
        || context.create_image(ReadWrite, ImageDescriptor::new(1, 1)),
        Image::release,
    );
    counts(
        OutOfHostMemory,
        || parent.create_sub_buffer(ReadWrite, 0, 1),
        Buffer::release,
    );
    let sampler = || context.create_sampler(false, AddressingMode::Clamp, FilterMode::Nearest);
    counts(OutOfHostMemory, sampler, Sampler::release);
    counts(
        OutOfHostMemory,
        || context.create_user_event(),
        |user| user.release(),
    );
    counts(
        OutOfHostMemory,
        || context.create_queue(None, QueueProperties::NONE),
        Queue::release,
    );
    counts(
        OutOfHostMemory,
        || rig.webcl.create_context_for(&context.devices()),
        Context::release,
    );
    counts(
        OutOfHostMemory,
        || context.create_program(COPY),
        Program::release,
    );
    counts(
        OutOfHostMemory,
        || program.create_kernel("copy"),
        Kernel::release,
    );
    let event = || {
        let event = Event::new();
        rig.queue
            .write(&parent, &[0u8], Events::signal(&event))
            .map(|()| event)
    };
    counts(OutOfHostMemory, event, Event::release);
    let kernel_of_released_program = || {
        let program = context.create_program(COPY)?;
        program.build(None, "")?;
        program.create_kernel("copy").inspect(|_| program.release())
    };
    assert!(pile(OutOfHostMemory, kernel_of_released_program).len() < 20);
    let program = context.create_program(COPY).unwrap();
    fails(program.build(None, &" ".repeat(5 * MIB)), OutOfHostMemory);
}

#[test]
fn pending_commands_and_callbacks_count() {
    let rig = limited(MIB);
    let buffer = rig.zeros(8);
    let kernel = rig.kernel(COPY, &[(&buffer).into(), (&buffer).into()]);
    let commands: [Command<'_>; 6] = [
        &|_| rig.launch(&kernel, NdRange::new([1])),
        &|_| rig.queue.enqueue_barrier(),
        &|_| {
            rig.queue
                .enqueue_copy_buffer((&buffer, 0), (&buffer, 4), 4, NONE)
        },
        &|_| rig.queue.when_finished(drop),
        &|user| user.set_callback(COMPLETE, |_| ()),
        &|user| rig.webcl.when_complete(std::slice::from_ref(user), drop),
    ];
    for command in commands {
        let user = shut(&rig);
        let ((done, called), last) = (callback(), rig.marker());
        last.set_callback(COMPLETE, |_| done(())).unwrap();
        assert!(pile(OutOfHostMemory, || command(&user)).len() > 3000);
        user.set_status(-1).unwrap();
        called.outcome().unwrap();
    }
}

#[test]
fn commands_that_have_ended_do_not_count() {
    let rig = limited(8);
    let buffer = rig.zeros(4);
    let kernel = rig.kernel(
        "kernel void k(global int *a) { a[0]++; }",
        &[(&buffer).into()],
    );
    for _ in 0..10 {
        (0..1000).for_each(|_| rig.run(&kernel, 1));
        rig.queue.finish().unwrap();
    }
    assert_eq!(rig.contents::<i32>(&buffer), [10_000]);
}
