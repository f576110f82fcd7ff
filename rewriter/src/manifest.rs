//! What a host must know to launch the emitted kernels. The field names are the JSON keys.

use serde::Serialize;

/// The kernels of a rewritten program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this format: 1.
    pub version: u32,
    /// In the order of their first declarations.
    pub kernels: Vec<KernelInfo>,
}

impl Manifest {
    /// The manifest as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest holds only strings and integers")
    }
}

/// One kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The author's name for it.
    pub name: String,
    /// Its name in the emitted source.
    pub entry: String,
    /// An estimate of the private memory of one work-item, helpers included.
    pub private_bytes: u64,
    /// The local memory of one work-group, not counting `local` arguments.
    pub local_bytes: u64,
    /// What a driver that aligns each `local` variable to 128 bytes adds to that.
    #[doc(hidden)]
    #[serde(skip)]
    pub local_padding: u64,
    /// The program-scope `constant` data that the program holds.
    pub constant_bytes: u64,
    /// Whether it can reach a barrier, its own or an added one. Whether or not it can, CPU drivers may
    /// keep the private memory of a whole work-group on one thread's stack.
    pub has_barrier: bool,
    /// Its `reqd_work_group_size`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_group_size: Option<[u32; 3]>,
    /// The position of the [status buffer](crate::Status), if an option added one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_index: Option<u32>,
    /// The most work-items that a group may have, if the form for a CPU [driver](crate::Options::driver)
    /// limits them. In a larger group the kernel does nothing, so the host must choose the size itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_group_size: Option<u64>,
    /// The position of an added `uint4`, for the work-group size that the author asked for. The host
    /// launches one work-item for each group, in groups of one, with the author's offset.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_size_index: Option<u32>,
    /// The author's parameters.
    pub args: Vec<ArgInfo>,
}

/// One of the author's parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ArgInfo {
    /// Its name; empty if it has none.
    pub name: String,
    /// Its type as the author named it, without qualifiers: `float4*`, `uint`, `image2d_t`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Where a pointer points. Images are `global`, and values `private`.
    pub address_space: AddressSpace,
    /// An image's access qualifier.
    pub access: ImageAccess,
    /// Its position in the emitted kernel.
    pub index: u32,
    /// The position of a pointer's size, a `ulong`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_index: Option<u32>,
    /// What it takes.
    pub kind: ArgKind,
    /// The type of a value, or of what a pointer points to, if that is a scalar or a vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    /// The size of a value, or of what a pointer points to (1 for `void`); otherwise 0.
    pub element_bytes: u64,
    /// Whether the kernel may write to this memory or image.
    pub written: bool,
    /// What a sampler must be like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampler: Option<SamplerLimits>,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArgKind {
    /// A scalar or a vector.
    Value,
    /// A buffer, or for `local` memory a size.
    Pointer,
    /// An image. In WebCL it is 2D; otherwise [`ArgInfo::type_name`] says.
    Image,
    /// A sampler.
    Sampler,
    /// A struct or union by value, of [`ArgInfo::element_bytes`]. Not in WebCL.
    Struct,
}

/// An OpenCL address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
}

/// An access qualifier; `None` for all but images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ImageAccess {
    None,
    ReadOnly,
    WriteOnly,
}

/// A scalar or vector type, with typedefs resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Element {
    /// The OpenCL C name of a lane's type: `char`, `uint`, `half`...
    pub scalar: &'static str,
    /// 1 for a scalar.
    pub lanes: u8,
}

/// The host must refuse a sampler argument that breaks these, since OpenCL leaves the read undefined.
/// Besides, no sampler may have `ADDRESS_NONE`, or repeat with coordinates that are not normalised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SamplerLimits {
    /// It must have `FILTER_NEAREST`: it reads integer pixels, or with integer coordinates.
    pub nearest: bool,
    /// It must not have normalised coordinates: it reads with integer coordinates.
    pub unnormalized: bool,
}
