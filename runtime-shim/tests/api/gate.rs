//! Many commands behind user events.

use crate::support::*;

const MANY: usize = 20_000;

/// Launches that each add 1 to a counter, each waiting for the one before, and the first for `user`.
fn chain(rig: &Rig, user: &UserEvent, length: usize) -> (Buffer, Event) {
    let counter = rig.zeros(4);
    let kernel = rig.kernel(
        "kernel void k(global int *a) { a[0]++; }",
        &[(&counter).into()],
    );
    let mut last = Event::from(user);
    for _ in 0..length {
        let (before, next) = ([last], Event::new());
        let events = Events::new(&before, Some(&next));
        rig.queue
            .enqueue_kernel(&kernel, NdRange::new([1]), events)
            .unwrap();
        last = next;
    }
    (counter, last)
}

#[test]
fn a_long_chain_runs_or_fails_on_a_small_stack() {
    for (status, ends_as, count) in [(COMPLETE, COMPLETE, MANY), (-1, -14, 0)] {
        let rig = Rig::new();
        let user = rig.context.create_user_event().unwrap();
        let (counter, last) = chain(&rig, &user, MANY);
        let small = std::thread::Builder::new().stack_size(128 << 10);
        let setter = small.spawn(move || user.set_status(status)).unwrap();
        setter.join().unwrap().unwrap();
        assert_eq!(rig.contents::<u32>(&counter), [count as u32]);
        assert_eq!(last.status(), Ok(ends_as));
    }
}

#[test]
fn held_launches_keep_their_own_arguments() {
    let rig = Rig::new();
    let user = rig.context.create_user_event().unwrap();
    rig.queue
        .enqueue_wait_for_events(&[(&user).into()])
        .unwrap();
    let source =
        "kernel void k(global int *out, global int *in, int at) { out[at] = in[0] + in[1]; }";
    let out = rig.zeros(12);
    let kernel = rig.kernel(source, &[(&out).into()]);
    for (at, numbers) in [&[1, 2][..], &[10], &[100, 200]].into_iter().enumerate() {
        let input = rig.buffer(numbers);
        kernel.set_arg(1, &input).unwrap();
        kernel.set_arg(2, &(at as i32)).unwrap();
        rig.run(&kernel, 1);
        input.release();
    }
    fails(rig.launch(&kernel, NdRange::new([1])), InvalidMemObject);
    kernel.release();
    user.set_status(COMPLETE).unwrap();
    assert_eq!(rig.contents::<i32>(&out), [3, 10, 300]);
}

/// One command of the model: what it waits for by its queue's order, and by its wait list.
struct Modelled {
    event: Event,
    behind: Vec<usize>,
    after: Vec<usize>,
}

#[test]
fn a_command_is_held_exactly_while_something_that_it_waits_for_is() {
    for seed in 0..40 {
        let (rig, mut random) = (Rig::new(), fastrand::Rng::with_seed(seed));
        let buffer = rig.zeros(8);
        let queues = [QueueProperties::NONE, QueueProperties::OUT_OF_ORDER]
            .map(|properties| rig.context.create_queue(None, properties).unwrap());
        let mut users: Vec<_> = (0..8)
            .map(|_| rig.context.create_user_event().unwrap())
            .collect();
        let user = |user: &UserEvent| Modelled {
            event: user.into(),
            behind: vec![],
            after: vec![],
        };
        let mut all: Vec<_> = users.iter().map(user).collect();
        let mut enqueued = [Vec::new(), Vec::new()];
        for _ in 0..40 {
            let (which, event, is_marker) = (random.usize(..2), Event::new(), random.u8(..5) == 0);
            let count = if is_marker { 0 } else { random.usize(..3) };
            let after: Vec<_> = (0..count).map(|_| random.usize(..all.len())).collect();
            let list: Vec<_> = after.iter().map(|&at| all[at].event.clone()).collect();
            let (queue, events) = (&queues[which], Events::new(&list, Some(&event)));
            if is_marker {
                queue.enqueue_marker(&event).unwrap();
            } else {
                queue
                    .enqueue_copy_buffer((&buffer, 0), (&buffer, 4), 4, events)
                    .unwrap();
            }
            let behind = if which == 0 || is_marker {
                enqueued[which].clone()
            } else {
                vec![]
            };
            enqueued[which].push(all.len());
            all.push(Modelled {
                event,
                behind,
                after,
            });
        }
        random.shuffle(&mut users);
        for user in users {
            user.set_status(if random.u8(..4) == 0 { -1 } else { COMPLETE })
                .unwrap();
            let is_held = |&at: &usize| all[at].event.is_held();
            let has_failed = |&at: &usize| all[at].event.status().unwrap() < 0;
            for (at, Modelled { behind, after, .. }) in all.iter().enumerate().skip(8) {
                let doomed = after.iter().any(has_failed);
                let held = behind.iter().any(is_held) || (!doomed && after.iter().any(is_held));
                assert_eq!(
                    (is_held(&at), has_failed(&at)),
                    (held, doomed && !held),
                    "seed {seed}, command {at}"
                );
            }
        }
        queues.iter().for_each(|queue| queue.finish().unwrap());
    }
}
