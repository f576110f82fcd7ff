//! Several threads on one shim.

use std::sync::Barrier;

use crate::support::*;

#[test]
fn threads_share_a_context_a_program_and_a_queue() {
    let rig = Rig::new();
    let program = rig.program(COPY);
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (rig, program) = (&rig, &program);
            scope.spawn(move || {
                let own = rig
                    .context
                    .create_queue(None, QueueProperties::NONE)
                    .unwrap();
                for round in 0..200 {
                    let (data, kernel) = (
                        [thread, round, 1, 2],
                        program.create_kernel("copy").unwrap(),
                    );
                    let (from, to) = (rig.buffer(&data), rig.zeros(16));
                    kernel.set_arg(0, &from).unwrap();
                    kernel.set_arg(1, &to).unwrap();
                    let (queue, launched) =
                        (if round % 2 == 0 { &own } else { &rig.queue }, Event::new());
                    queue
                        .enqueue_kernel(&kernel, NdRange::new([4]), Events::signal(&launched))
                        .unwrap();
                    let mut result = [0; 4];
                    own.read(&to, &mut result, Events::after(&[launched]))
                        .unwrap();
                    assert_eq!(result, data);
                }
            });
        }
    });
}

#[test]
fn a_release_on_another_thread_is_an_error_and_never_a_crash() {
    for round in 0..20 {
        let rig = Rig::new();
        let (from, to) = (rig.zeros(16), rig.zeros(16));
        let kernel = rig.kernel(COPY, &[(&from).into(), (&to).into()]);
        let started = Barrier::new(2);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                started.wait();
                if round % 2 == 0 {
                    from.release()
                } else {
                    rig.webcl.release_all()
                }
            });
            let step = || {
                rig.launch(&kernel, NdRange::new([4]))?;
                rig.queue.enqueue_write(&from, &[1; 4], NONE)?;
                rig.queue.read(&to, &mut [0; 4], NONE)
            };
            step().unwrap();
            started.wait();
            let error = std::iter::repeat_with(step).find_map(Result::err).unwrap();
            mentions(error.message(), &["released"]);
        });
    }
}

#[test]
fn user_events_are_set_while_another_thread_enqueues() {
    let rig = Rig::new();
    let (buffer, (sender, receiver)) = (rig.zeros(4), std::sync::mpsc::channel::<UserEvent>());
    let setter = std::thread::spawn(|| {
        receiver
            .into_iter()
            .for_each(|user| user.set_status(COMPLETE).unwrap())
    });
    let mut reads = Vec::new();
    for value in 0..1000 {
        let user = rig.context.create_user_event().unwrap();
        sender.send(user.clone()).unwrap();
        rig.queue
            .enqueue_write(&buffer, &[value], Events::after(&[(&user).into()]))
            .unwrap();
        reads.push(rig.queue.enqueue_read(&buffer, &[0], NONE).unwrap());
    }
    drop(sender);
    setter.join().unwrap();
    for (value, read) in (0..).zip(reads) {
        let mut seen = [-1];
        read.copy_to(&mut seen).unwrap();
        assert_eq!(seen, [value]);
    }
}

#[test]
fn only_one_of_two_commands_gets_an_event() {
    let rig = Rig::new();
    let events: Vec<_> = (0..500).map(|_| Event::new()).collect();
    let claim = || {
        events
            .iter()
            .filter(|event| rig.queue.enqueue_marker(event).is_ok())
            .count()
    };
    let claimed = std::thread::scope(|scope| {
        let other = scope.spawn(claim);
        claim() + other.join().unwrap()
    });
    assert_eq!(claimed, 500);
}

#[test]
fn a_deeply_nested_program_runs_from_a_small_stack() {
    let rig = Rig::new();
    let nested = format!("{}a[0]{}", "(a[0] ^ ".repeat(60), ")".repeat(60));
    let source = format!("kernel void k(global int *a) {{ a[1] = {nested}; }}");
    let buffer = rig.buffer(&[5, 0]);
    std::thread::scope(|scope| {
        let small = std::thread::Builder::new().stack_size(96 << 10);
        let run = || rig.run(&rig.kernel(&source, &[(&buffer).into()]), 1);
        small.spawn_scoped(scope, run).unwrap();
    });
    assert_eq!(rig.contents::<i32>(&buffer), [5, 5]);
}
