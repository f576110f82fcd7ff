//! The names of kernels in the output, and those that are free for variables.
//!
//! A kernel is a symbol in the driver's program, where it can take the place of one of the driver's
//! own. No list of those is complete, so a kernel has its author's name only for hosts that rely on it.

use rustc_hash::FxHashSet;

use crate::ir::{Builtin, ExprKind, Module, Stmt, walk};

/// The author's names of at most this length are kept. PoCL makes file names of them.
const MAX_LENGTH: usize = 200;

/// Keywords of later languages, types, and functions that we or a compiler call unasked.
const TAKEN: &[&str] = &[
    "main",
    "defined",
    "asm",
    "typeof",
    "generic",
    "pipe",
    "true",
    "false",
    "NULL",
    "memset",
    "memcpy",
    "memmove",
    "memcmp",
    "abort",
    "printf",
    "size_t",
    "ptrdiff_t",
    "intptr_t",
    "uintptr_t",
    "event_t",
    "sampler_t",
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
    "atomic_flag",
    "min",
    "max",
    "fabs",
    "rint",
    "ceil",
    "floor",
    "copysign",
    "get_image_dim",
];
/// Families of names that drivers and their libraries use.
const TAKEN_PREFIXES: &[&str] = &[
    "__",
    "_wcl_",
    "_cl_",
    "_pocl_",
    "_local_",
    "_global_",
    "_group_",
    "_num_groups",
    "_work_dim",
    "_printf_",
    "pocl_",
    "Sleef_",
    "memory_order_",
    "memory_scope_",
    "CLK_",
];
const SCALARS: &[&str] = &[
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double",
];

/// Gives each kernel its entry name: with `keep`, its own, unless a driver might not take that.
pub(crate) fn name_kernels(module: &mut Module, keep: bool) {
    let called = called_functions(module);
    for (position, kernel) in module.kernels.iter_mut().enumerate() {
        let name = &*module.functions[kernel.function].name;
        // A driver may define a built-in as a macro, which has to go if a kernel has that name.
        let hides_builtin = match Builtin::parse(name) {
            Some(Builtin::Pure(_) | Builtin::TwoResults(_)) => called.contains(name),
            Some(Builtin::Prefetch | Builtin::Copy | Builtin::Wait) | None => false,
            Some(_) => true,
        };
        let is_safe = is_plain(name) && name.len() <= MAX_LENGTH && !is_reserved(name);
        kernel.entry = if keep && is_safe && !hides_builtin {
            name.to_owned()
        } else {
            format!("_wcl_kernel{position}_{}", ascii(name))
        };
    }
}

fn called_functions(module: &Module) -> FxHashSet<&'static str> {
    let mut called = FxHashSet::default();
    for (_, expr) in module.exprs.iter() {
        if let ExprKind::Call(function, _) = expr.kind {
            called.insert(function.name());
        }
    }
    for (_, function) in module.functions.iter() {
        walk::each(&function.body, &mut |stmt| {
            if let Stmt::TwoResults { function, .. } = stmt {
                called.insert(function.name());
            }
        });
    }
    called
}

pub(crate) fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_allowed)
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// As much of a name as any driver takes.
pub(crate) fn ascii(name: &str) -> String {
    name.chars().filter(|&c| is_allowed(c)).take(64).collect()
}

/// Whether a variable may have this name: it is no word of any OpenCL C, and looks like no macro of a
/// driver's. One that is such a macro after all fails the build, or becomes a name that starts with `_`.
pub(crate) fn is_free(name: &str) -> bool {
    const PREFIXES: &[&str] = &[
        "_",
        "cl_",
        "cles_",
        "CL_",
        "error_undefined_",
        "atomic_",
        "vload",
        "vstore",
    ];
    const WORDS: &[&str] = &[
        "kernel_exec",
        "linux",
        "unix",
        "i386",
        "quad",
        "complex",
        "imaginary",
        "uniform",
        "alignas",
        "alignof",
        "noreturn",
        "nullptr",
        "constexpr",
        "static_assert",
        "thread_local",
        "offsetof",
    ];
    let is_shouted = name.len() > 2 && !name.contains(|c: char| c.is_ascii_lowercase());
    !(is_shouted
        || is_reserved(name)
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || WORDS.contains(&name)
        || webcl_validator::keywords().contains(&name)
        || webcl_validator::builtins::is_known(name))
}

fn is_reserved(name: &str) -> bool {
    let is_type =
        |word: &str| SCALARS.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let names_type = |prefix: &&str| {
        let rest = name.strip_prefix(prefix);
        rest.and_then(|rest| rest.split('_').next())
            .is_some_and(is_type)
    };
    TAKEN.contains(&name)
        || TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || matches!(name.as_bytes(), [b'_', b'A'..=b'Z', ..])
        || (name.starts_with("image") && name.contains("d_") && name.ends_with("_t"))
        || is_type(name)
        || ["as_", "convert_", "atomic_"].iter().any(names_type)
}
