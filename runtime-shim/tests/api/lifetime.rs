//! Release, leaks and allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::support::*;

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: everything is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct OneOfEach {
    buffer: Buffer,
    part: Buffer,
    image: Image,
    sampler: Sampler,
    program: Program,
    kernel: Kernel,
    event: Event,
    user: UserEvent,
    queue: Queue,
}

impl OneOfEach {
    fn new(rig: &Rig) -> Self {
        let (buffer, program) = (rig.zeros(16), rig.program(COPY));
        Self {
            part: buffer.create_sub_buffer(ReadWrite, 0, 4).unwrap(),
            buffer,
            image: rig.image(1, 1),
            sampler: rig
                .context
                .create_sampler(false, AddressingMode::Clamp, FilterMode::Nearest)
                .unwrap(),
            kernel: program.create_kernel("copy").unwrap(),
            program,
            event: rig.marker(),
            user: rig.context.create_user_event().unwrap(),
            queue: rig.queue.clone(),
        }
    }

    fn release(&self) {
        self.buffer.release();
        self.part.release();
        self.image.release();
        self.sampler.release();
        self.program.release();
        self.kernel.release();
        self.event.release();
        self.user.release();
        self.queue.release();
    }

    fn assert_released(&self, device: &Device) {
        fails(self.buffer.info(MEM_SIZE), InvalidMemObject);
        fails(
            self.buffer.create_sub_buffer(ReadWrite, 0, 4),
            InvalidMemObject,
        );
        fails(self.part.info(MEM_SIZE), InvalidMemObject);
        fails(self.image.descriptor(), InvalidMemObject);
        fails(self.sampler.info(SAMPLER_CONTEXT), InvalidSampler);
        fails(self.program.info(PROGRAM_SOURCE), InvalidProgram);
        fails(
            self.program.build_info(device, PROGRAM_BUILD_LOG),
            InvalidProgram,
        );
        fails(self.program.build(None, ""), InvalidProgram);
        fails(self.program.create_kernels(), InvalidProgram);
        fails(self.kernel.info(KERNEL_NUM_ARGS), InvalidKernel);
        fails(self.kernel.arg_info(0), InvalidKernel);
        fails(self.kernel.set_arg(0, &1), InvalidKernel);
        fails(
            self.kernel.work_group_info(None, KERNEL_WORK_GROUP_SIZE),
            InvalidKernel,
        );
        fails(self.event.status(), InvalidEvent);
        fails(self.user.set_status(COMPLETE), InvalidEvent);
        fails(self.queue.info(QUEUE_CONTEXT), InvalidCommandQueue);
        fails(self.queue.enqueue_barrier(), InvalidCommandQueue);
        fails(self.queue.flush(), InvalidCommandQueue);
        fails(self.queue.finish(), InvalidCommandQueue);
        fails(self.queue.when_finished(drop), InvalidCommandQueue);
    }
}

#[test]
fn use_after_release_is_an_error_and_a_second_release_is_not() {
    let ways: [fn(&Rig, &OneOfEach); 4] = [
        |_, objects| objects.release(),
        |rig, _| rig.context.release_all(),
        |rig, _| rig.webcl.release_all(),
        |rig, _| {
            rig.context.release();
            rig.webcl.release_all();
        },
    ];
    let bystander = Rig::new();
    for release in ways {
        let rig = Rig::new();
        let objects = OneOfEach::new(&rig);
        for _ in 0..2 {
            release(&rig, &objects);
            objects.assert_released(&rig.device);
        }
    }
    assert!(!bystander.context.is_released() && !bystander.queue.is_released());
}

#[test]
fn objects_outlive_the_release_of_their_parents() {
    let rig = Rig::new();
    let (from, to) = (rig.buffer(&[1, 2, 3, 4]), rig.zeros(16));
    let program = rig.program(COPY);
    rig.context.release();
    let kernel = program.create_kernel("copy").unwrap();
    program.release();
    kernel.set_arg(0, &from).unwrap();
    kernel.set_arg(1, &to).unwrap();
    rig.run(&kernel, 4);
    from.release();
    kernel.release();
    assert_eq!(rig.contents::<i32>(&to), [1, 2, 3, 4]);
    fails(rig.launch(&kernel, NdRange::new([4])), InvalidKernel);

    let context = &rig.context;
    fails(context.info(CONTEXT_DEVICES), InvalidContext);
    fails(context.create_buffer(ReadWrite, 4), InvalidContext);
    fails(
        context.create_image(ReadWrite, ImageDescriptor::new(1, 1)),
        InvalidContext,
    );
    fails(
        context.create_sampler(true, AddressingMode::Clamp, FilterMode::Linear),
        InvalidContext,
    );
    fails(
        context.create_queue(None, QueueProperties::NONE),
        InvalidContext,
    );
    fails(context.create_program(COPY), InvalidContext);
    fails(context.create_user_event(), InvalidContext);
    fails(context.supported_image_formats(ReadWrite), InvalidContext);
}

#[test]
fn a_repeated_launch_allocates_nothing() {
    let rig = Rig::new();
    let source =
        "kernel void fill(global int *a, int at, int value) { a[get_global_id(0) + at] = value; }";
    let (out, range) = (rig.zeros(64), NdRange::new([4]).local([4]));
    let kernel = rig.kernel(source, &[(&out).into(), (&0).into(), (&0).into()]);
    let buffers = [out, rig.zeros(64)];
    rig.launch(&kernel, range).unwrap();
    let before = ALLOCATIONS.get();
    for turn in 0..10 {
        kernel.set_arg(0, &buffers[turn % 2]).unwrap();
        rig.launch(&kernel, range).unwrap();
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
    rig.queue.finish().unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat() {
    fn resident_kib() -> usize {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status
            .lines()
            .find(|line| line.starts_with("RssAnon"))
            .unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    // One arena, so that what the warm-up freed is what the rounds after it reuse.
    in_own_process(&[("MALLOC_ARENA_MAX", "1")], || {
        let rig = Rig::new();
        let program = rig.program(COPY);
        let round = |round: usize| {
            let (from, to, image) = (rig.buffer(&[1; 1024]), rig.zeros(4096), rig.image(32, 32));
            let kernel = program.create_kernel("copy").unwrap();
            kernel
                .set_arg(0, &from.create_sub_buffer(ReadOnly, 0, 16).unwrap())
                .unwrap();
            kernel.set_arg(1, &to).unwrap();
            let (user, event) = (rig.context.create_user_event().unwrap(), Event::new());
            rig.queue.enqueue_write(&image, &[2; 1024], NONE).unwrap();
            rig.queue
                .enqueue_kernel(
                    &kernel,
                    NdRange::new([4]),
                    Events::new(&[(&user).into()], Some(&event)),
                )
                .unwrap();
            drop(rig.queue.enqueue_read(&to, &[0; 1024], NONE).unwrap());
            let (done, finished) = callback();
            rig.queue.when_finished(done).unwrap();
            user.set_status(if round.is_multiple_of(8) {
                -1
            } else {
                COMPLETE
            })
            .unwrap();
            // Half are released, and half just dropped.
            if round.is_multiple_of(2) {
                [from, to].iter().for_each(Buffer::release);
                kernel.release();
                event.release();
            }
            finished.outcome().unwrap().unwrap();
        };
        (0..2000).for_each(round);
        let before = resident_kib();
        (0..10_000).for_each(round);
        // A leak of one small driver object each round would be several times this.
        let grown = resident_kib().saturating_sub(before);
        assert!(grown < 512, "{grown} KiB");
    });
}
