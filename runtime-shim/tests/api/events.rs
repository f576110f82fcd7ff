//! Events, user events, callbacks and the rules that every command shares.

use crate::support::*;

type Command<'a> = (
    u32,
    bool,
    Box<dyn Fn(&Queue, Events<'_>) -> Result<()> + 'a>,
);

/// Every command that takes events, on objects of `rig`: its type, and whether it blocks.
fn commands(rig: &Rig) -> (Vec<Command<'static>>, impl Fn() + use<>) {
    let objects = (
        rig.zeros(16),
        rig.zeros(16),
        rig.image(2, 2),
        rig.image(2, 2),
    );
    let at = Rect::at([0; 3]);
    let mut all: Vec<Command<'_>> = Vec::new();
    macro_rules! add {
        ($kind:expr, $blocks:expr, |$queue:ident, $events:ident, $objects:pat_param| $call:expr) => {{
            let objects = objects.clone();
            all.push((
                $kind,
                $blocks,
                Box::new(move |$queue, $events| {
                    let $objects = &objects;
                    $call
                }),
            ));
        }};
    }
    macro_rules! transfers {
        ($read:expr, $write:expr, |$objects:pat_param| $region:expr) => {
            add!($read, true, |q, e, $objects| q.read(
                $region,
                &mut [0; 4],
                e
            ));
            add!($read, false, |q, e, $objects| q
                .enqueue_read($region, &[0; 4], e)
                .map(drop));
            add!($write, true, |q, e, $objects| q.write($region, &[0; 4], e));
            add!($write, false, |q, e, $objects| q
                .enqueue_write($region, &[0; 4], e));
        };
    }
    transfers!(COMMAND_READ_BUFFER, COMMAND_WRITE_BUFFER, |(a, ..)| a);
    transfers!(COMMAND_READ_BUFFER_RECT, COMMAND_WRITE_BUFFER_RECT, |(
        a,
        ..,
    )| {
        Region::rect(a, at, at, [4, 2, 2])
    });
    transfers!(COMMAND_READ_IMAGE, COMMAND_WRITE_IMAGE, |(.., i, _)| i);
    add!(COMMAND_COPY_BUFFER, false, |q, e, (a, b, ..)| q
        .enqueue_copy_buffer((a, 0), (b, 0), 4, e));
    add!(COMMAND_COPY_BUFFER_RECT, false, |q, e, (a, b, ..)| q
        .enqueue_copy_buffer_rect((a, at), (b, at), [2; 3], e));
    add!(COMMAND_COPY_IMAGE, false, |q, e, (.., i, j)| q
        .enqueue_copy_image((i, [0; 2]), (j, [0; 2]), [2; 2], e));
    add!(COMMAND_COPY_IMAGE_TO_BUFFER, false, |q, e, (a, _, i, _)| q
        .enqueue_copy_image_to_buffer((i, [0; 2]), (a, 0), [2; 2], e));
    add!(COMMAND_COPY_BUFFER_TO_IMAGE, false, |q, e, (a, _, i, _)| q
        .enqueue_copy_buffer_to_image((a, 0), (i, [0; 2]), [2; 2], e));
    let kernel = rig.kernel(COPY, &[(&objects.0).into(), (&objects.1).into()]);
    add!(COMMAND_NDRANGE_KERNEL, false, |q, e, _| q.enqueue_kernel(
        &kernel,
        NdRange::new([4]),
        e
    ));
    (all, move || {
        objects.0.release();
        objects.2.release();
    })
}

#[test]
fn every_command_keeps_the_rules_for_events_and_objects() {
    let (rig, foreign) = (Rig::new(), Rig::new());
    let (all, release_objects) = commands(&rig);
    let queue = &rig.queue;
    let (released, failed) = (rig.marker(), rig.context.create_user_event().unwrap());
    released.release();
    failed.set_status(-1).unwrap();
    for (kind, blocks, command) in &all {
        let event = Event::new();
        fails(
            command(queue, Events::new(&[Event::new()], Some(&event))),
            InvalidEventWaitList,
        );
        fails(
            command(queue, Events::after(std::slice::from_ref(&released))),
            InvalidEventWaitList,
        );
        fails(
            command(queue, Events::after(&[foreign.marker()])),
            InvalidContext,
        );
        fails(
            command(&foreign.queue, Events::signal(&event)),
            InvalidContext,
        );

        // None of those failures has used the event up.
        command(queue, Events::new(&[rig.marker()], Some(&event))).unwrap();
        event.wait().unwrap();
        assert_eq!(
            event.info(EVENT_COMMAND_TYPE),
            Ok(Info::UInt((*kind).into()))
        );
        assert_eq!(
            event.info(EVENT_COMMAND_EXECUTION_STATUS),
            Ok(Info::Int(COMPLETE))
        );
        assert_eq!(
            event.info(EVENT_COMMAND_QUEUE),
            Ok(Info::Queue(queue.clone()))
        );
        assert_eq!(
            event.info(EVENT_CONTEXT),
            Ok(Info::Context(rig.context.clone()))
        );
        for used in [&event, &released, &*failed] {
            fails(command(queue, Events::signal(used)), InvalidEvent);
        }

        let (user, gated, doomed) = (
            rig.context.create_user_event().unwrap(),
            Event::new(),
            Event::new(),
        );
        let after_failed = command(queue, Events::new(&[(&failed).into()], Some(&doomed)));
        let after_user = command(queue, Events::new(&[(&user).into()], Some(&gated)));
        if *blocks {
            fails(after_failed, ExecStatusErrorForEventsInWaitList);
            fails(after_user, InvalidEventWaitList);
            let _scope = CallbackScope::enter();
            fails(command(queue, NONE), InvalidOperation);
        } else {
            assert_eq!((doomed.status(), gated.status()), (Ok(-14), Ok(QUEUED)));
            user.set_status(COMPLETE).unwrap();
            gated.wait().unwrap();
        }
    }
    release_objects();
    for (_, _, command) in &all {
        fails(command(queue, NONE), InvalidMemObject);
    }
    queue.release();
    for (_, _, command) in &all {
        fails(command(queue, NONE), InvalidCommandQueue);
    }
}

#[test]
fn an_empty_event_answers_nothing() {
    let event = Event::new();
    fails(event.info(EVENT_CONTEXT), InvalidEvent);
    fails(event.status(), InvalidEvent);
    fails(event.profiling_info(PROFILING_COMMAND_END), InvalidEvent);
    fails(event.set_callback(COMPLETE, |_| ()), InvalidEvent);
}

#[test]
fn lists_of_events_are_checked() {
    let (rig, foreign) = (Rig::new(), Rig::new());
    let user = rig.context.create_user_event().unwrap();
    for (list, kind) in [
        (vec![], InvalidValue),
        (vec![Event::new()], InvalidEventWaitList),
        (vec![rig.marker(), foreign.marker()], InvalidContext),
    ] {
        fails(rig.webcl.wait_for_events(&list), kind);
        fails(rig.webcl.when_complete(&list, drop), kind);
        fails(rig.queue.enqueue_wait_for_events(&list), kind);
    }
    fails(rig.queue.enqueue_marker(&user), InvalidEvent);
    fails(user.wait(), InvalidEventWaitList);
    user.set_status(-3).unwrap();
    fails(
        rig.webcl.when_complete(&[(&user).into()], drop),
        ExecStatusErrorForEventsInWaitList,
    );
}

#[test]
fn a_user_event_is_set_once() {
    let user = Rig::new().context.create_user_event().unwrap();
    assert_eq!(user.status(), Ok(SUBMITTED));
    assert_eq!(user.info(EVENT_COMMAND_QUEUE), Ok(Info::Null));
    assert_eq!(
        user.info(EVENT_COMMAND_TYPE),
        Ok(Info::UInt(COMMAND_USER.into()))
    );
    fails(user.set_status(RUNNING), InvalidValue);
    user.set_status(-7).unwrap();
    fails(user.set_status(COMPLETE), InvalidOperation);
    assert_eq!(user.status(), Ok(-7));
}

#[test]
fn commands_behind_a_user_event_keep_their_order_across_queues() {
    let rig = Rig::new();
    let other = rig
        .context
        .create_queue(None, QueueProperties::NONE)
        .unwrap();
    let (a, b, user) = (
        rig.zeros(4),
        rig.zeros(4),
        rig.context.create_user_event().unwrap(),
    );
    let (written, copied) = (Event::new(), Event::new());
    rig.queue
        .enqueue_write(&a, &[1], Events::after(&[(&user).into()]))
        .unwrap();
    rig.queue
        .enqueue_write(&a, &[2], Events::signal(&written))
        .unwrap();
    other.enqueue_wait_for_events(&[written]).unwrap();
    other
        .enqueue_copy_buffer((&a, 0), (&b, 0), 4, Events::signal(&copied))
        .unwrap();

    // With one thread, each of these would hang for ever.
    fails(other.finish(), InvalidOperation);
    fails(copied.wait(), InvalidOperation);
    fails(other.read(&b, &mut [0], NONE), InvalidOperation);

    a.release();
    user.set_status(COMPLETE).unwrap();
    other.finish().unwrap();
    assert_eq!(rig.contents::<i32>(&b), [2]);
}

#[test]
fn an_out_of_order_queue_passes_a_held_command_until_a_barrier() {
    let rig = Rig::new();
    let queue = rig
        .context
        .create_queue(None, QueueProperties::OUT_OF_ORDER)
        .unwrap();
    let (a, b, user) = (
        rig.zeros(4),
        rig.zeros(4),
        rig.context.create_user_event().unwrap(),
    );
    queue
        .enqueue_write(&a, &[1], Events::after(&[(&user).into()]))
        .unwrap();
    let marker = Event::new();
    queue.enqueue_marker(&marker).unwrap();
    queue.write(&b, &[5], NONE).unwrap();
    queue.enqueue_barrier().unwrap();
    queue
        .enqueue_copy_buffer((&a, 0), (&b, 0), 4, NONE)
        .unwrap();
    assert_eq!(
        (marker.status(), rig.contents::<i32>(&b)),
        (Ok(QUEUED), vec![5])
    );
    user.set_status(COMPLETE).unwrap();
    queue.finish().unwrap();
    assert_eq!(
        (marker.status(), rig.contents::<i32>(&b)),
        (Ok(COMPLETE), vec![1])
    );
}

#[test]
fn what_waits_for_a_failed_user_event_never_runs() {
    let endings: [fn(UserEvent); 3] = [
        |user| user.set_status(-1).unwrap(),
        |user| user.release(),
        drop,
    ];
    for end in endings {
        let rig = Rig::new();
        let (buffer, user) = (rig.zeros(4), rig.context.create_user_event().unwrap());
        let (first, second) = (Event::new(), Event::new());
        rig.queue
            .enqueue_write(&buffer, &[1], Events::new(&[(&user).into()], Some(&first)))
            .unwrap();
        let read = rig
            .queue
            .enqueue_read(&buffer, &[0], Events::after(std::slice::from_ref(&first)))
            .unwrap();
        rig.queue.enqueue_wait_for_events(&[first]).unwrap();
        rig.queue
            .enqueue_write(&buffer, &[2], Events::signal(&second))
            .unwrap();
        let (done, verdict) = callback();
        rig.webcl
            .when_complete(std::slice::from_ref(&second), done)
            .unwrap();

        end(user);
        fails(
            verdict.outcome().unwrap(),
            ExecStatusErrorForEventsInWaitList,
        );
        fails(second.wait(), ExecStatusErrorForEventsInWaitList);
        fails(read.copy_to(&mut [0]), ExecStatusErrorForEventsInWaitList);
        assert_eq!(rig.contents::<i32>(&buffer), [0]);
    }
}

#[test]
fn callbacks_come_after_completion_unless_their_object_is_released() {
    for release in [false, true] {
        let rig = Rig::new();
        let user = rig.context.create_user_event().unwrap();
        let before = rig.marker();
        rig.queue
            .enqueue_wait_for_events(&[(&user).into()])
            .unwrap();
        let event = rig.marker();
        let ((on_event, status), (on_list, list), (on_queue, queue)) =
            (callback(), callback(), callback());
        fails(event.set_callback(RUNNING, |_| ()), InvalidValue);
        event
            .set_callback(COMPLETE, |event| on_event(event.status()))
            .unwrap();
        rig.webcl.when_complete(&[before, event], on_list).unwrap();
        rig.queue.when_finished(on_queue).unwrap();
        assert!(status.is_pending() && list.is_pending() && queue.is_pending());

        if release {
            rig.context.release_all();
        } else {
            user.set_status(COMPLETE).unwrap();
        }
        assert_eq!(status.outcome(), (!release).then_some(Ok(COMPLETE)));
        assert_eq!(list.outcome(), (!release).then_some(Ok(())));
        assert_eq!(queue.outcome(), (!release).then_some(Ok(())));
    }
}

#[test]
fn a_callback_may_enqueue_but_not_block() {
    let rig = Rig::new();
    let (queue, (done, results)) = (rig.queue.clone(), callback());
    queue
        .when_finished(|_| panic!("a callback's panic must not stop later ones"))
        .unwrap();
    let attempt = move |_| {
        let program = rig.context.create_program(COPY).unwrap();
        let refused = [
            rig.webcl.create_context(DeviceType::Default).map(drop),
            rig.context
                .create_queue(None, QueueProperties::NONE)
                .map(drop),
            rig.queue.finish(),
            rig.marker().wait(),
            program.build(None, ""),
        ];
        done((refused, rig.queue.enqueue_write(&rig.zeros(4), &[1], NONE)));
    };
    queue.when_finished(attempt).unwrap();
    let (refused, allowed) = results.outcome().unwrap();
    refused
        .into_iter()
        .for_each(|result| drop(fails(result, InvalidOperation)));
    allowed.unwrap();
}

#[test]
fn complete_commands_of_a_profiling_queue_are_timed() {
    let rig = Rig::new();
    let queue = rig
        .context
        .create_queue(None, QueueProperties::PROFILING)
        .unwrap();
    let (user, event) = (rig.context.create_user_event().unwrap(), Event::new());
    queue
        .enqueue_write(
            &rig.zeros(4),
            &[1],
            Events::new(&[(&user).into()], Some(&event)),
        )
        .unwrap();
    for untimed in [&event, &*user, &rig.marker()] {
        fails(
            untimed.profiling_info(PROFILING_COMMAND_QUEUED),
            ProfilingInfoNotAvailable,
        );
    }
    user.set_status(COMPLETE).unwrap();
    queue.flush().unwrap();
    event.wait().unwrap();
    let times: Vec<_> = (PROFILING_COMMAND_QUEUED..=PROFILING_COMMAND_END)
        .map(|name| event.profiling_info(name).unwrap())
        .collect();
    assert!(times[0] > 0 && times.is_sorted(), "{times:?}");
    fails(
        event.profiling_info(PROFILING_COMMAND_END + 1),
        InvalidValue,
    );
}
