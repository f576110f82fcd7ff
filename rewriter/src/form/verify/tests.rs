//! Each way in which an earlier step could slip is refused.

use webcl_validator::Source;

use super::verify;
use crate::driver::Driver;
use crate::ir::{Access, BinaryOp, CheckKind, ExprKind, Module, Stmt, Ty, walk};
use crate::options::Options;
use crate::{defend, form, lower};

/// The reason for which a form, unproven, is refused once each statement has been through `spoil`.
fn refusal(driver: &str, mut spoil: impl FnMut(&mut Module, &mut Stmt)) -> Option<String> {
    let text = "kernel void k(global int *a, int i, write_only image2d_t image) {
        while (i--) a[i] = *(global int *)((global char *)a + i) / i;
        write_imagef(image, (int2)(i), (float4)(0));
        barrier(CLK_GLOBAL_MEM_FENCE);
    }";
    let validation = webcl_validator::validate(&Source::new("k.cl", text), &Default::default());
    let options = Options::new();
    let mut module = lower::lower(&validation.program().unwrap().tree, options.size_unit).unwrap();
    defend::run(&mut module, &options).unwrap();
    form::expand::run(&mut module, &options);
    module.change_bodies(|m, _, body| walk::each_mut(body, &mut |stmt| spoil(m, stmt)));
    let verdict = verify(module, driver.parse::<Driver>().unwrap());
    verdict.err().map(|refusal| refusal.reason)
}

fn refuses_access(fault: &str, spoil: impl Fn(&mut Module, &mut Access)) {
    let reason = refusal("gpu", |m, stmt| {
        if let Stmt::Access(access) = stmt {
            spoil(m, access)
        }
    });
    assert!(reason.unwrap().contains(fault));
}

#[test]
fn an_access_needs_a_guard_on_its_own_index_and_size() {
    assert_eq!(refusal("gpu", |_, _| {}), None);
    let bound = "without a bound";
    refuses_access(bound, |_, access| access.guards.clear());
    refuses_access(bound, |_, access| access.displacement += 4);
    refuses_access(bound, |_, access| access.stride *= 2);
    refuses_access(bound, |m, access| access.size = m.ulong(64));
    refuses_access(bound, |m, access| {
        access.index = m.with(access.index, BinaryOp::Add, 1)
    });
    refuses_access(bound, |_, access| {
        access.proofs.push(access.guards.remove(0).check)
    });
    refuses_access("misaligned", |_, access| access.guards.truncate(1));
}

#[test]
fn a_signed_index_needs_a_limit_that_negative_ones_exceed() {
    refuses_access("without a bound", |m, access| {
        let condition = &mut access.guards[0].condition;
        if let (ExprKind::Binary(op, index, _), 4) =
            (m.exprs[*condition].kind.clone(), access.stride)
        {
            let count = m.with(access.size, BinaryOp::Div, 4);
            let count = m.cast(Ty::UINT, count);
            *condition = m.binary(op, index, count);
        }
    });
}

#[test]
fn a_stray_index_may_only_go_to_a_first_position_that_exists() {
    let steered = |position: u64, exists: bool| {
        refusal("gpu", |m, stmt| {
            if let Stmt::Access(access) = stmt {
                let (guard, position) = (access.guards.remove(0), m.ulong(position));
                access.index = m.select(guard.condition, access.index, position);
                access.proofs.push(m.check(CheckKind::FirstPosition));
                m.checks[access.proofs[0]].needless = exists;
            }
        })
    };
    assert_eq!(steered(0, true), None);
    assert!(steered(0, false).is_some() && steered(1, true).is_some());
}

#[test]
fn the_other_defences_are_needed_too() {
    let division = refusal("gpu", |m, stmt| {
        if let Stmt::Assign(_, value) = stmt {
            *value = m.binary(BinaryOp::Div, *value, *value);
        }
    });
    assert!(division.is_some());
    let progress = refusal("gpu", |_, stmt| {
        if let Stmt::Loop(it) = stmt {
            it.body.remove(0);
        }
    });
    assert!(progress.unwrap().contains("a loop"));
    let image = refusal("gpu", |_, stmt| {
        if let Stmt::Image(op) = stmt {
            op.guards.pop();
        }
    });
    assert!(image.unwrap().contains("an image"));
    assert!(refusal("pocl", |_, _| {}).unwrap().contains("a barrier"));
}
