//! Works out the manifest from the secured module.

use webcl_validator::hir::{self, Tree, Type};

use crate::footprint::{Memory, padded};
use crate::ir::flow::Flow;
use crate::ir::{ExprKind, ImageOpKind, Kernel, KernelParam, Module, Object, Space, Stmt, walk};
use crate::manifest::{
    AddressSpace, ArgInfo, ArgKind, Element, ImageAccess, KernelInfo, Manifest, SamplerLimits,
};
use crate::print::VOTE_BYTES;

/// `form` is the checked form of `module`.
pub(crate) fn manifest(tree: &Tree, module: &Module, form: &Module) -> Manifest {
    let has_votes = has_votes(form);
    let usage = Usage::of(module);
    let memory = Memory::of(module);
    let sources = tree
        .functions
        .iter()
        .map(|(_, function)| function)
        .filter(|function| function.is_kernel && function.body.is_some());
    let describe = |(source, kernel): (&hir::Function, &Kernel)| {
        let mut next = 0;
        let args = source
            .params
            .iter()
            .zip(&kernel.params)
            .map(|(param, lowered)| argument(tree, param, lowered, &usage, &mut next))
            .collect();
        let hoisted = kernel.framed.iter().map(|&id| &module.objects[id]);
        let hoisted = hoisted
            .filter(|object| object.space == Space::Private)
            .map(Object::footprint);
        let frame = hoisted.sum::<u64>() + 16 * kernel.framed.len() as u64;
        let group = kernel.group.as_ref();
        let syncs = form.functions[kernel.function].syncs;
        let votes = if has_votes && syncs { VOTE_BYTES } else { 0 };
        KernelInfo {
            name: source.name.to_string(),
            entry: kernel.entry.clone(),
            private_bytes: memory.private[kernel.function.index()].saturating_add(frame),
            local_bytes: memory.local[kernel.function.index()]
                + votes
                + local_row_bytes(form, kernel),
            local_padding: memory.padding[kernel.function.index()],
            constant_bytes: memory.constant,
            has_barrier: syncs,
            required_group_size: kernel.required_group_size,
            status_index: module.has_status.then_some(next),
            max_group_size: group.and_then(|group| group.capacity),
            group_size_index: group
                .and_then(|group| group.size_param)
                .map(|_| next + u32::from(module.has_status) + u32::from(module.has_journal)),
            args,
        }
    };
    Manifest {
        version: 1,
        kernels: sources.zip(&form.kernels).map(describe).collect(),
    }
}

fn has_votes(form: &Module) -> bool {
    let is_vote = |stmt: &Stmt| matches!(stmt, Stmt::Vote(..));
    form.order
        .iter()
        .any(|&id| walk::any(&form.functions[id].body, &is_vote))
}

/// The local memory that group loops add to a kernel.
pub(crate) fn local_row_bytes(form: &Module, kernel: &Kernel) -> u64 {
    let Some(group) = kernel
        .group
        .as_ref()
        .filter(|group| group.space == Space::Local)
    else {
        return 0;
    };
    let bytes = |&row| {
        padded(
            form.rows[row]
                .element
                .size()
                .saturating_mul(group.length.min(1 << 24)),
        )
    };
    group.rows.iter().map(bytes).sum()
}

fn argument(
    tree: &Tree,
    param: &hir::Param,
    lowered: &KernelParam,
    usage: &Usage,
    next: &mut u32,
) -> ArgInfo {
    let var = &tree.vars[param.var];
    let (kind, address_space, access, pointee) = match tree.types.get(var.ty) {
        Type::Pointer { pointee, space, .. } => {
            let space = match space {
                Space::Private => AddressSpace::Private,
                Space::Global => AddressSpace::Global,
                Space::Constant => AddressSpace::Constant,
                Space::Local => AddressSpace::Local,
            };
            (ArgKind::Pointer, space, ImageAccess::None, pointee)
        }
        Type::Image(_, hir::ImageAccess::ReadOnly) => (
            ArgKind::Image,
            AddressSpace::Global,
            ImageAccess::ReadOnly,
            var.ty,
        ),
        Type::Image(_, hir::ImageAccess::WriteOnly) => (
            ArgKind::Image,
            AddressSpace::Global,
            ImageAccess::WriteOnly,
            var.ty,
        ),
        Type::Record(_) => (
            ArgKind::Struct,
            AddressSpace::Private,
            ImageAccess::None,
            var.ty,
        ),
        Type::Sampler => (
            ArgKind::Sampler,
            AddressSpace::Private,
            ImageAccess::None,
            var.ty,
        ),
        _ => (
            ArgKind::Value,
            AddressSpace::Private,
            ImageAccess::None,
            var.ty,
        ),
    };
    let is_pointer = kind == ArgKind::Pointer;
    let index = *next;
    *next += 1 + u32::from(is_pointer);
    ArgInfo {
        name: var.name.as_deref().unwrap_or("").to_owned(),
        type_name: param.type_name.to_string(),
        address_space,
        access,
        index,
        size_index: is_pointer.then_some(index + 1),
        kind,
        element: match tree.types.get(pointee) {
            Type::Scalar(scalar) => Some(Element {
                scalar: scalar.name(),
                lanes: 1,
            }),
            Type::Vector(scalar, lanes) => Some(Element {
                scalar: scalar.name(),
                lanes,
            }),
            _ => None,
        },
        element_bytes: tree
            .types
            .layout(pointee)
            .map_or(is_pointer.into(), |layout| layout.size),
        written: match *lowered {
            KernelParam::Memory { object, .. } => usage.written[object.index()],
            KernelParam::Value(_) => access == ImageAccess::WriteOnly,
        },
        sampler: match *lowered {
            KernelParam::Value(reg) if kind == ArgKind::Sampler => Some(SamplerLimits {
                nearest: usage.nearest[reg.index()],
                unnormalized: usage.unnormalized[reg.index()],
            }),
            _ => None,
        },
    }
}

/// What is done with each object and each sampler, in any helper.
struct Usage {
    written: Vec<bool>,
    nearest: Vec<bool>,
    unnormalized: Vec<bool>,
}

impl Usage {
    fn of(module: &Module) -> Self {
        let (mut targets, mut nearest, mut unnormalized) = (Vec::new(), Vec::new(), Vec::new());
        for (_, function) in module.functions.iter() {
            walk::each(&function.body, &mut |stmt| match stmt {
                Stmt::Access(access)
                    if access.operation.writes() && access.operation.space != Space::Private =>
                {
                    targets.push(access.base)
                }
                Stmt::Image(op) => {
                    if let ImageOpKind::Read {
                        result,
                        sampler: Some(sampler),
                        ..
                    } = op.kind
                    {
                        let integer_coordinates = !module.ty(op.coordinates).is_float();
                        nearest.extend(
                            (integer_coordinates || !module.regs[result].ty.is_float())
                                .then_some(sampler),
                        );
                        unnormalized.extend(integer_coordinates.then_some(sampler));
                    }
                }
                _ => {}
            });
        }
        let flow = Flow::new(module);
        let mut written = vec![false; module.objects.len()];
        let mut looked_up = Vec::new();
        flow.trace(targets, |kind| match *kind {
            ExprKind::Base(object) => {
                written[object.index()] = module.objects[object].space != Space::Constant
            }
            ExprKind::Lookup(space, _) if !looked_up.contains(&space) => looked_up.push(space),
            _ => {}
        });
        for (id, object) in module.objects.iter() {
            written[id.index()] |= object.in_frame
                && object.space != Space::Constant
                && looked_up.contains(&object.space);
        }
        Self {
            written,
            nearest: flow.trace(nearest, |_| {}),
            unnormalized: flow.trace(unnormalized, |_| {}),
        }
    }
}
