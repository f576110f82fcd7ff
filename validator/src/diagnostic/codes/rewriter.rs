//! Codes of the rewriter, and of faults that it reports from a launch.

codes! {
    /// Some work-items of a group may reach a barrier that others skip.
    ///
    /// OpenCL leaves that undefined, and drivers hang or write out of bounds. The rewritten kernel
    /// takes every work-item to the barrier, with those that would have skipped it switched off. That
    /// costs time, and the original remains wrong on other OpenCL hosts. `webcl-run` reports it when
    /// it happens.
    Warning DivergentBarrier "divergent-barrier" {
        wrong: "
kernel void k(global int *data, local int *shared, uint n) {
    size_t i = get_global_id(0);
    if (i >= n) return;
    shared[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = shared[0];
}",
        right: "
kernel void k(global int *data, local int *shared, uint n) {
    size_t i = get_global_id(0);
    if (i < n) shared[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) data[i] = shared[0];
}",
    }

    /// During a launch, an access fell outside the object that its pointer came from.
    ///
    /// The read gave zero, or the write was dropped. This is reported only under `webcl-run`, and for
    /// programs rewritten with `--report-faults`. Compare the index with the size of the buffer or array.
    Warning StrayAccess "stray-access" {}

    /// During a launch, a work-item ran more loop iterations than its budget.
    ///
    /// Its loops were cut short, so the results are incomplete. This happens only to programs rewritten
    /// with `--loop-budget`. Look for a loop that never ends, or raise the budget.
    Error LoopBudget "loop-budget" {}

    /// The program is valid, but the rewriter cannot make it safe.
    ///
    /// Nothing runs unchecked, so the program is refused. The message names the construct.
    Error Unguardable "unguardable" {}

    /// The program is too large to rewrite, or a kernel too large for the driver that was named.
    ///
    /// It may have about half a million assignments, accesses and branches. For a CPU driver, a helper
    /// with a barrier counts once for each call, and a kernel's operations and branches are limited, since
    /// such a driver would take minutes over it or crash. Split the program, or use loops that are not unrolled.
    Error RewriteLimit "rewrite-limit" {}
}
