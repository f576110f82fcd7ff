//! Fault reports and the loop budget.

use crate::support::*;

const SHIFT: &str = "kernel void shift(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    out[i] = in[i + 1];
}";

const COUNT: &str = "kernel void count(global int *a, int n) {
    for (int i = 0; i != n; i += 2)
        a[0]++;
}";

fn launch(rig: &Rig, kernel: &Kernel, items: usize) -> Event {
    let event = Event::new();
    rig.queue
        .enqueue_kernel(
            kernel,
            NdRange::new([items]).local([1]),
            Events::signal(&event),
        )
        .unwrap();
    event
}

#[test]
fn each_launch_reports_its_own_first_fault() {
    let rig = Rig::with(Options::new().report_faults(true), &[]);
    let (input, out) = (rig.buffer(&[1, 2, 3, 4]), rig.zeros(16));
    let kernel = rig.kernel(SHIFT, &[(&input).into(), (&out).into()]);
    assert_eq!(kernel.info(KERNEL_NUM_ARGS), Ok(Info::UInt(2)));
    let (faulty, clean) = (launch(&rig, &kernel, 4), launch(&rig, &kernel, 3));
    rig.webcl
        .wait_for_events(&[faulty.clone(), clean.clone()])
        .unwrap();
    assert_eq!(rig.contents::<i32>(&out), [2, 3, 4, 0]);

    assert!(clean.report().unwrap().unwrap().fault.is_none());
    let fault = faulty.report().unwrap().unwrap().fault.unwrap();
    assert_eq!(fault.object.as_deref(), Some("in"));
    assert_eq!(
        (fault.offset, fault.width, fault.size, fault.work_item),
        (16, 4, 16, [3, 0, 0])
    );
    mentions(
        &fault.diagnostic.to_string(),
        &["program.cl:3:", "in[i + 1]"],
    );

    assert_eq!(rig.queue.take_reports().unwrap().len(), 1);
    for _ in 0..100 {
        rig.launch(&kernel, NdRange::new([4]).local([1])).unwrap();
    }
    rig.queue.finish().unwrap();
    assert_eq!(rig.queue.take_reports().unwrap().len(), 64);
    assert!(rig.queue.take_reports().unwrap().is_empty());
}

#[test]
fn nothing_is_reported_unless_it_is_asked_for() {
    let rig = Rig::new();
    let event = launch(
        &rig,
        &rig.kernel(SHIFT, &[(&rig.zeros(16)).into(), (&rig.zeros(16)).into()]),
        4,
    );
    event.wait().unwrap();
    assert!(event.report().unwrap().is_none() && rig.queue.take_reports().unwrap().is_empty());
}

#[test]
fn a_spent_budget_fails_the_launch() {
    let rig = Rig::with(Options::new().loop_budget(Some(1000)), &[]);
    let out = rig.zeros(4);
    let kernel = rig.kernel(COUNT, &[(&out).into(), (&1000).into()]);
    launch(&rig, &kernel, 1).wait().unwrap();
    assert_eq!(rig.contents::<i32>(&out), [500]);

    // An odd number is never reached.
    kernel.set_arg(1, &7).unwrap();
    let (event, (done, status)) = (launch(&rig, &kernel, 1), callback());
    event
        .set_callback(COMPLETE, |event| done(event.status()))
        .unwrap();
    mentions(
        &fails(event.wait(), ExecStatusErrorForEventsInWaitList),
        &["loop budget", "program.cl:2:"],
    );
    assert_eq!(status.outcome(), Some(Ok(-5)));
    assert_eq!(
        event
            .report()
            .unwrap()
            .unwrap()
            .budget_spent
            .unwrap()
            .location()
            .line(),
        2
    );
    fails(
        rig.queue.read(&out, &mut [0], Events::after(&[event])),
        ExecStatusErrorForEventsInWaitList,
    );
    rig.queue.finish().unwrap();

    // With no event to tell of it, the next blocking call does, once.
    rig.launch(&kernel, NdRange::new([1]).local([1])).unwrap();
    mentions(
        &fails(rig.queue.read(&out, &mut [0], NONE), OutOfResources),
        &["loop budget"],
    );
    rig.queue.finish().unwrap();
    rig.launch(&kernel, NdRange::new([1]).local([1])).unwrap();
    fails(rig.queue.finish(), OutOfResources);
}
