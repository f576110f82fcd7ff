//! Functions that an author may know from elsewhere, and why neither profile has them.

/// A function that OpenCL C 1.2 lacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unavailable {
    pub(crate) origin: Origin,
    /// What to write instead.
    pub(crate) help: &'static str,
}

/// Where such a function comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// This later version of OpenCL C: `"2.0"`.
    Version(&'static str),
    /// An extension that is not offered, as a phrase: ``"`cl_amd_media_ops`"``.
    Extension(&'static str),
    /// The C library, which OpenCL C leaves out.
    CLibrary,
}

const ATOMICS: &str = "use the atomics of OpenCL 1.1, such as `atomic_add` on a `global int *`";
const GROUP: &str = "share the values through `local` memory and a `barrier`";
const PLAIN: &str = "write the operation in plain OpenCL C";

pub(super) fn find(name: &str) -> Option<Unavailable> {
    use Origin::{CLibrary, Extension, Version};

    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let (origin, help) = match name {
        "ctz" => (
            Version("2.0"),
            "use `31 - clz(x & -x)` for a non-zero `uint`",
        ),
        "work_group_barrier" => (Version("2.0"), "use `barrier`"),
        "atomic_work_item_fence" => (Version("2.0"), "use `mem_fence`"),
        "get_enqueued_local_size" => (Version("2.0"), "use `get_local_size`"),
        "get_global_linear_id" => (Version("2.0"), "compute it from `get_global_id`"),
        "get_local_linear_id" => (Version("2.0"), "compute it from `get_local_id`"),
        "to_global" | "to_local" | "to_private" | "get_fence" => (
            Version("2.0"),
            "give each pointer the address space that it points into",
        ),
        "read_pipe"
        | "write_pipe"
        | "reserve_read_pipe"
        | "reserve_write_pipe"
        | "commit_read_pipe"
        | "commit_write_pipe"
        | "get_pipe_num_packets"
        | "get_pipe_max_packets" => (Version("2.0"), "pass the data in a buffer"),
        "enqueue_kernel" | "enqueue_marker" | "get_default_queue" | "ndrange_1D" | "ndrange_2D"
        | "ndrange_3D" => (Version("2.0"), "launch the other kernel from the host"),
        "atomic_init"
        | "atomic_load"
        | "atomic_load_explicit"
        | "atomic_store"
        | "atomic_store_explicit"
        | "atomic_exchange"
        | "atomic_exchange_explicit" => (Version("2.0"), ATOMICS),

        "get_num_sub_groups" | "get_max_sub_group_size" | "get_enqueued_num_sub_groups" => {
            (Extension("`cl_khr_subgroups`"), GROUP)
        }
        "get_image_num_samples" => (
            Extension("`cl_khr_gl_msaa_sharing`"),
            "use a plain 2D image",
        ),
        "get_image_num_mip_levels" => (Extension("`cl_khr_mipmap_image`"), "use a plain 2D image"),
        "bitfield_insert"
        | "bitfield_extract_signed"
        | "bitfield_extract_unsigned"
        | "bit_reverse" => (Extension("`cl_khr_extended_bit_ops`"), PLAIN),

        "malloc" | "calloc" | "realloc" | "free" | "alloca" => (
            CLibrary,
            "use an array of fixed size, or a buffer from the host",
        ),
        "memcpy" | "memmove" | "memset" | "memcmp" | "strlen" | "strcpy" | "strncpy" | "strcmp"
        | "strncmp" => (CLibrary, "write a loop"),
        "rand" | "srand" => (CLibrary, "keep a generator's state in a buffer"),
        "assert" | "abort" | "exit" => (CLibrary, "write a flag to a buffer, and `return`"),

        _ if starts(&["atomic_fetch_", "atomic_compare_exchange_", "atomic_flag_"]) => {
            (Version("2.0"), ATOMICS)
        }
        _ if starts(&[
            "work_group_all",
            "work_group_any",
            "work_group_broadcast",
            "work_group_reduce_",
            "work_group_scan_",
        ]) =>
        {
            (Version("2.0"), GROUP)
        }
        _ if starts(&["sub_group_", "get_sub_group_"]) => (Extension("`cl_khr_subgroups`"), GROUP),
        _ if starts(&["intel_sub_group_"]) => (Extension("`cl_intel_subgroups`"), GROUP),
        _ if starts(&["amd_"]) => (Extension("AMD's `cl_amd_media_ops`"), PLAIN),
        _ if starts(&["arm_dot"]) => (Extension("Arm's `cl_arm_integer_dot_product`"), PLAIN),
        _ if starts(&["__builtin_", "__sync_", "__atomic_", "__nvvm_"]) => {
            (Extension("a compiler's own intrinsics"), PLAIN)
        }
        _ => return None,
    };
    Some(Unavailable { origin, help })
}
