//! Group loops: one thread runs a whole work-group, so that the driver sees no barrier.
//!
//! ```c
//! t[l] = a[g];  barrier(..);  o[g] = t[63 - l];
//! // becomes
//! for (l = 0; l < size; l++) t[l] = a[first + l];
//! for (l = 0; l < size; l++) o[first + l] = t[63 - l];
//! ```
//!
//! Each statement ends up either in a *region*, which runs for each work-item in turn, or outside
//! all regions, where it runs once for the group. A register that is assigned outside is *uniform*.
//! Every work-item still computes what it did, on the path that it took, so the proofs hold.

mod atomics;
mod crop;
mod hoist;
mod ids;
mod inline;
mod interchange;
mod narrow;
mod overwrite;
mod recompute;
mod regions;
mod storage;
mod tune;
mod usage;
mod varying;
mod waiting;
mod webs;

use super::Form;
use crate::ir::{Clearing, GroupLoops, KernelParam, Module, Space, Stmt, Ty};
use crate::refusal::Result;
use crate::size::Allowance;
use ids::Ids;
use interchange::Strides;
use waiting::Waiting;

pub(super) fn run(module: &mut Module, form: Form<'_>) -> Result<()> {
    let positions: Vec<usize> = (0..module.kernels.len())
        .filter(|&position| form.options.loops_over_groups(&module.kernels[position]))
        .collect();
    if positions.is_empty() {
        return Ok(());
    }
    let mut allowance = Allowance::new();
    inline::run(module, &positions, &mut allowance)?;
    ids::pass_down(module);
    let waiting = Waiting::new(module);
    for position in positions {
        kernel(module, position, form, &waiting, &mut allowance)?;
    }
    atomics::run(module);
    module.order_functions();
    Ok(())
}

fn kernel(
    m: &mut Module,
    position: usize,
    form: Form<'_>,
    waiting: &Waiting,
    allowance: &mut Allowance,
) -> Result<()> {
    let kernel = m.kernels[position].clone();
    let mut prologue = std::mem::take(&mut m.functions[kernel.function].body);
    let mut body = prologue.split_off(m.prologue(&prologue));
    for stmt in &mut body {
        if let Stmt::ClearLocal(clear) = stmt {
            clear.manner = Clearing::Alone;
        }
    }
    let one_item = form.options.one_item_per_group;
    let size_param = one_item.then(|| m.named(Ty::UINT.with_lanes(4), "group_size"));
    let count = |size: [u32; 3]| size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let can_launch = |size: &[u32; 3]| count(*size) <= form.driver.max_group();
    let size = form.group.or(kernel.required_group_size.filter(can_launch));
    let mut ids = Ids::new(m, size, form.group.is_some(), size_param, &mut prologue);
    ids.substitute(m, &mut body);

    let params = kernel.params.iter().filter_map(|param| match *param {
        KernelParam::Value(reg) => Some(reg),
        KernelParam::Memory { .. } => None,
    });
    let single = webs::split(m, &mut body, params);
    ids.find_ceilings(m, &body, &single);
    if !kernel.cooperates {
        crop::run(m, &mut body, &mut ids, &single, &mut prologue);
    }
    waiting.enclose(m, &mut body);
    let mut varying = varying::separate(m, &mut body, &ids, &single);
    let recipes = recompute::extract(m, &mut body, &ids, &single, &varying);
    let mut builder = regions::Builder {
        m,
        ids: &ids,
        single: &single,
        varying: &mut varying,
        recipes: &recipes,
    };
    body = builder.block(body);

    // Under the caller's range, PoCL would give every work-item its own copy of private rows.
    let (space, room) = match one_item {
        true => (Space::Private, form.options.group_stack_bytes),
        false => (Space::Local, form.driver.spare_local_bytes()),
    };
    let rows = storage::run(m, &mut body, &ids, &varying, space, allowance, kernel.span)?;
    overwrite::run(m, &mut body);
    let strides = Strides::new(&body, &ids, &single);
    tune::run(m, &mut body, &ids, &|m, index| {
        strides.is_scattered(m, index, &varying)
    });
    let bytes: u64 = rows.iter().map(|&row| m.rows[row].element.size()).sum();
    let capacity = room
        .checked_div(bytes)
        .map(|fit| fit.clamp(1, form.driver.max_group()));
    let length = match (size, capacity) {
        (Some(size), _) => count(size),
        (None, Some(capacity)) => {
            prologue.push(ids.refuse_above(m, capacity));
            capacity
        }
        (None, None) => 0,
    };
    prologue.append(&mut body);
    ids.drop_unread(m, &mut prologue);
    m.functions[kernel.function].body = prologue;
    m.kernels[position].group = Some(GroupLoops {
        rows,
        space,
        length,
        capacity,
        size_param,
    });
    Ok(())
}
