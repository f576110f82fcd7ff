//! Decides which objects the frame lists, gives them tags, and aligns objects for their accesses.
//!
//! The frame is a table that a kernel fills in at its start and hands to its helpers. It lists each
//! argument and variable that a packed pointer may lead to. A private one among them is a variable of the kernel,
//! wherever it was declared, so that a pointer which outlives its function dangles harmlessly.

use rustc_hash::FxHashMap;

use crate::ir::flow::{Flow, Source};
use crate::ir::{ExprKind, Module, ObjectId, ObjectKind, Space, Span, Stmt, Ty, walk};
use crate::refusal::{Refusal, Result};
use crate::size::Allowance;

pub(super) fn run(module: &mut Module) -> Result<()> {
    let mut packed = Vec::new();
    let mut tagged = Vec::new();
    // Objects whose base is handed on, and the greatest alignment asked of a base that is not known.
    let mut handed_on = Vec::new();
    let mut indirect_align: FxHashMap<Space, u64> = FxHashMap::default();
    let mut direct_align = Vec::new();
    for (_, function) in module.functions.iter() {
        walk::each(&function.body, &mut |stmt| {
            let mut direct = None;
            if let Stmt::Access(access) = stmt {
                if let ExprKind::Base(object) = module.exprs[access.base].kind {
                    direct = Some(access.base);
                    direct_align.push((object, access.operation.align));
                } else {
                    let align = indirect_align.entry(access.operation.space).or_default();
                    *align = access.operation.align.max(*align);
                }
            }
            stmt.reads(|root| {
                module.each_node(root, &mut |kind| match *kind {
                    ExprKind::Pack(tag, _) => packed.push(tag),
                    ExprKind::Tag(object) => tagged.push(object),
                    ExprKind::Base(object) if direct != Some(root) => handed_on.push(object),
                    _ => {}
                });
            });
        });
    }

    let mut listed = escaping(module, packed);
    listed.sort_unstable();
    listed.dedup();
    let mut by_owner = vec![Vec::new(); module.functions.len()];
    for &id in &listed {
        module.objects[id].in_frame = true;
        if let Some(owner) = module.objects[id].owner() {
            by_owner[owner.index()].push(id);
        }
    }
    let mut allowance = Allowance::new();
    for position in (0..module.kernels.len()).filter(|_| !listed.is_empty()) {
        let functions = module.reachable(module.kernels[position].function);
        module.kernels[position].framed = functions
            .iter()
            .flat_map(|id| &by_owner[id.index()])
            .copied()
            .collect();
        let kernel = &module.kernels[position];
        allowance.spend(kernel.framed.len(), kernel.span)?;
    }
    for &id in handed_on.iter().chain(&listed) {
        direct_align.push((
            id,
            indirect_align
                .get(&module.objects[id].space)
                .copied()
                .unwrap_or(1),
        ));
    }
    for (object, align) in direct_align {
        module.objects[object].align = module.objects[object].align.max(align);
    }
    number(module, tagged.into_iter().chain(listed))
}

/// The objects whose pointers are packed, are in program-scope data, or are returned by their owner.
fn escaping(module: &Module, packed: Vec<crate::ir::ExprId>) -> Vec<ObjectId> {
    let mut listed = Vec::new();
    for (_, object) in module.objects.iter() {
        if let ObjectKind::Data { pointers, .. } = &object.kind {
            listed.extend(pointers.iter().map(|pointer| pointer.1));
        }
    }
    let results = module
        .functions
        .iter()
        .flat_map(|(_, function)| &function.results);
    let returned: Vec<Source> = results
        .filter(|&&reg| module.regs[reg].ty == Ty::Base(Space::Private))
        .map(|&reg| Source::Result(reg))
        .collect();
    if packed.is_empty() && returned.is_empty() {
        return listed;
    }
    let flow = Flow::new(module);
    flow.trace(packed, |kind| {
        if let ExprKind::Tag(object) = *kind {
            listed.push(object);
        }
    });
    // An object can leave its function only through that function's own result.
    flow.trace_sources(returned, |kind| {
        if let ExprKind::Base(object) = *kind
            && let ObjectKind::Variable(owner) = module.objects[object].kind
            && module.functions[owner]
                .results
                .iter()
                .any(|&reg| module.regs[reg].ty == Ty::Base(Space::Private))
        {
            listed.push(object);
        }
    });
    listed
}

/// Whether a lowered module would pass a limit of [`run`] if the pointers of all its objects escaped.
pub(crate) fn might_refuse(module: &Module) -> bool {
    let mut owned = vec![0; module.functions.len()];
    let mut tags = most_arguments(module);
    for (_, object) in module.objects.iter() {
        tags += usize::from(!matches!(object.kind, ObjectKind::Argument { .. }));
        object.owner().inspect(|owner| owned[owner.index()] += 1);
    }
    let mut allowance = Allowance::new();
    i16::try_from(tags).is_err()
        || module.kernels.iter().any(|kernel| {
            let functions = module.reachable(kernel.function);
            let framed = functions.iter().map(|id| owned[id.index()]).sum();
            allowance.spend(framed, kernel.span).is_err()
        })
}

fn most_arguments(module: &Module) -> usize {
    let counts = module.kernels.iter().map(|kernel| kernel.params.len());
    counts.max().unwrap_or(0)
}

/// Arguments are numbered by position, alike in all kernels; other objects follow.
fn number(module: &mut Module, objects: impl Iterator<Item = ObjectId>) -> Result<()> {
    let mut last = most_arguments(module);
    for id in objects {
        let object = &mut module.objects[id];
        let tag = match object.kind {
            _ if object.tag != 0 => continue,
            ObjectKind::Argument { ordinal, .. } => ordinal + 1,
            _ => {
                last += 1;
                last
            }
        };
        object.tag = i16::try_from(tag).map(i16::unsigned_abs).map_err(|_| {
            let span = module
                .kernels
                .first()
                .map_or(Span::default(), |kernel| kernel.span);
            Refusal::unguardable(
                span,
                format!(
                    "more than {} objects have pointers that are stored, compared or converted",
                    i16::MAX
                ),
            )
        })?;
    }
    Ok(())
}
