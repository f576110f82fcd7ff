//! Names. The author's become `v12_name`, `m3_name` or `f4_name`, and ours begin `_wcl_`, so they
//! meet neither each other nor a driver's macros. Only kernels keep their names.

use rustc_hash::FxHashSet;

use super::{Printer, put};
use crate::ir::{ExprKind, FunctionId, Module, ObjectId, Part, RegId, Stmt, walk};

/// Names that a kernel cannot have: keywords of later languages, functions that a compiler calls
/// by itself, and built-ins that the printer uses.
const TAKEN: &[&str] = &[
    "main",
    "defined",
    "asm",
    "typeof",
    "generic",
    "pipe",
    "uniform",
    "true",
    "false",
    "NULL",
    "memset",
    "memcpy",
    "memmove",
    "memcmp",
    "abort",
    "printf",
    "min",
    "max",
    "fabs",
    "rint",
    "ceil",
    "floor",
    "trunc",
    "copysign",
    "select",
    "barrier",
    "atomic_cmpxchg",
    "get_global_id",
    "get_local_id",
    "get_local_size",
    "get_image_dim",
    "queue_t",
    "clk_event_t",
    "reserve_id_t",
    "ndrange_t",
    "dev_image_t",
    "dev_sampler_t",
    "kernel_enqueue_flags_t",
    "clk_profiling_info",
    "cl_mem_fence_flags",
    "memory_order",
    "memory_scope",
    "always_inline",
    "aligned",
    "packed",
    "may_alias",
    "unroll",
    "reqd_work_group_size",
];
const TAKEN_PREFIXES: &[&str] = &[
    "_",
    "pocl_",
    "Sleef_",
    "memory_order_",
    "memory_scope_",
    "CLK_",
    "as_",
    "convert_",
    "vload",
    "vstore",
    "image1d",
    "image2d",
    "image3d",
    "atomic_",
];

fn is_plain(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn looks_generated(name: &str) -> bool {
    let digits = name
        .strip_prefix(['v', 'm', 'f'])
        .and_then(|rest| rest.split('_').next());
    digits.is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }) && name.contains('_')
}

/// The name of each kernel in the emitted source: its own, unless a driver might not take that.
pub(crate) fn entry_names(module: &Module) -> Vec<String> {
    // A driver may define a built-in as a macro, which has to go if a kernel has that name.
    let mut called: FxHashSet<&str> = FxHashSet::default();
    called.extend(module.exprs.iter().filter_map(|(_, expr)| match expr.kind {
        ExprKind::Call(name, _) => Some(name),
        _ => None,
    }));
    for (_, function) in module.functions.iter() {
        walk::each(&function.body, &mut |stmt| match stmt {
            Stmt::TwoResults { name, .. } | Stmt::Fence(name, _) => drop(called.insert(name)),
            Stmt::Image(op) => drop(called.insert(op.name)),
            _ => {}
        });
    }
    let entry = |(position, kernel): (usize, &crate::ir::Kernel)| {
        let name = &*module.functions[kernel.function].name;
        let reserved = TAKEN.contains(&name)
            || called.contains(name)
            || looks_generated(name)
            || is_reserved(name);
        if is_plain(name) && !reserved {
            name.to_owned()
        } else {
            format!("_wcl_kernel{position}_{}", ascii(name))
        }
    };
    module.kernels.iter().enumerate().map(entry).collect()
}

/// Whether a name belongs to a family that drivers and their libraries use.
fn is_reserved(name: &str) -> bool {
    const TYPES: [&str; 11] = [
        "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
        "double",
    ];
    let names_type = |rest: &str| {
        TYPES.contains(
            &rest
                .split('_')
                .next()
                .unwrap_or("")
                .trim_end_matches(|c: char| c.is_ascii_digit()),
        )
    };
    TAKEN_PREFIXES.iter().any(|&prefix| {
        name.strip_prefix(prefix).is_some_and(|rest| match prefix {
            "_" => {
                rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase())
                    || [
                        "wcl_",
                        "cl_",
                        "pocl_",
                        "local_",
                        "global_",
                        "group_",
                        "num_groups",
                        "work_dim",
                        "printf_",
                    ]
                    .iter()
                    .any(|family| rest.starts_with(family))
            }
            "as_" | "convert_" => names_type(rest),
            "vload" | "vstore" => rest.starts_with("_half"),
            "image1d" | "image2d" | "image3d" => rest.ends_with("_t"),
            "atomic_" => {
                names_type(rest)
                    || [
                        "add", "sub", "xchg", "inc", "dec", "min", "max", "and", "or", "xor",
                        "flag",
                    ]
                    .contains(&rest)
            }
            _ => true,
        })
    })
}

fn ascii(name: &str) -> String {
    name.chars()
        .filter(|&c| c.is_ascii_alphanumeric() || c == '_')
        .take(64)
        .collect()
}

/// The name of a size parameter, as the Khronos validator has it.
pub(super) fn size_name(name: &str, ordinal: usize) -> String {
    if is_plain(name) {
        format!("_wcl_{name}_size")
    } else {
        format!("_wcl_{ordinal}_size")
    }
}

impl Printer<'_> {
    fn numbered(&mut self, letter: char, number: usize, name: &str) {
        self.out.push(letter);
        self.push(itoa::Buffer::new().format(number));
        self.out.push('_');
        if name.len() <= 64 && is_plain(name) {
            self.push(name)
        } else {
            self.push(&ascii(name))
        }
    }

    pub(super) fn reg(&mut self, id: RegId) {
        let reg = &self.module.regs[id];
        if reg.fixed
            && let Some(name) = self.size_names.get(&id)
        {
            return put!(self.out, "{name}");
        }
        self.numbered('v', id.index(), &reg.name);
        let part = match reg.part {
            None if reg.name.is_empty() => "t",
            None => return,
            Some(Part::Base) => "_base",
            Some(Part::Size) => "_size",
            Some(Part::Tag) => "_tag",
            Some(Part::Bytes) => "_bytes",
            Some(Part::Index) => "_index",
        };
        self.push(if reg.name.is_empty() {
            part.trim_start_matches('_')
        } else {
            part
        });
    }

    pub(super) fn object_name(&mut self, id: ObjectId) {
        self.numbered('m', id.index(), &self.module.objects[id].name);
    }

    pub(super) fn function_name(&mut self, id: FunctionId) {
        self.numbered('f', id.index(), &self.module.functions[id].name);
    }
}
