//! The arguments of a kernel, checked against the types of its parameters.

use smallvec::SmallVec;
use webcl_rewriter::{AddressSpace, ArgInfo as Parameter, ArgKind, Element, ImageAccess};

use crate::error::{Result, ensure, error};
use crate::memory::MemoryObject;
pub(super) use crate::plan::limits::Named;
use crate::plan::{Bound, fact_of_bytes};
use crate::{Buffer, Context, ElementType, FilterMode, Image, MemFlags, Sampler, View};

/// An argument for [`Kernel::set_arg`](crate::Kernel::set_arg).
///
/// References to buffers, images and samplers convert to it, and so do [`LocalMemory`] and
/// whatever converts to a [`View`]: `&1.5f32` is a `float`, and `&[1, 2, 3, 4]` an `int4`.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a>(Given<'a>);

#[derive(Clone, Copy, Debug)]
enum Given<'a> {
    Buffer(&'a Buffer),
    Image(&'a Image),
    Sampler(&'a Sampler),
    Local(usize),
    Array(View<'a>),
}

/// The bytes to allocate for a `local` pointer, in each work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalMemory(pub usize);

impl<'a> From<&'a Buffer> for Arg<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self(Given::Buffer(buffer))
    }
}

impl<'a> From<&'a Image> for Arg<'a> {
    fn from(image: &'a Image) -> Self {
        Self(Given::Image(image))
    }
}

impl<'a> From<&'a Sampler> for Arg<'a> {
    fn from(sampler: &'a Sampler) -> Self {
        Self(Given::Sampler(sampler))
    }
}

impl From<LocalMemory> for Arg<'_> {
    fn from(LocalMemory(bytes): LocalMemory) -> Self {
        Self(Given::Local(bytes))
    }
}

impl<'a, T: Into<View<'a>>> From<T> for Arg<'a> {
    fn from(array: T) -> Self {
        Self(Given::Array(array.into()))
    }
}

/// `WebCLKernelArgInfo`: a parameter as the author declared it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgInfo {
    /// Its name.
    pub name: String,
    /// Its type, or for a pointer the type that it points to: `float4`, `uint`, `image2d_t`. A typedef
    /// of a built-in type gives that type.
    pub type_name: String,
    /// `global`, `constant`, `local` or `private`.
    pub address_qualifier: &'static str,
    /// `read_only` or `write_only` for an image, and otherwise `none`.
    pub access_qualifier: &'static str,
}

impl ArgInfo {
    pub(super) fn of(parameter: &Parameter) -> Self {
        Self {
            name: parameter.name.clone(),
            type_name: match parameter.element {
                Some(Element {
                    scalar, lanes: 1, ..
                }) => scalar.to_owned(),
                Some(Element { scalar, lanes, .. }) => format!("{scalar}{lanes}"),
                None if parameter.kind == ArgKind::Image => "image2d_t".to_owned(),
                None if parameter.kind == ArgKind::Sampler => "sampler_t".to_owned(),
                None => parameter.type_name.trim_end_matches(['*', ' ']).to_owned(),
            },
            address_qualifier: match parameter.address_space {
                // An image's pixels are global, but its parameter has no qualifier.
                _ if parameter.kind == ArgKind::Image => "private",
                AddressSpace::Global => "global",
                AddressSpace::Constant => "constant",
                AddressSpace::Local => "local",
                _ => "private",
            },
            access_qualifier: match parameter.access {
                ImageAccess::ReadOnly => "read_only",
                ImageAccess::WriteOnly => "write_only",
                _ => "none",
            },
        }
    }
}

/// An argument that suits its parameter.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Buffer(Buffer),
    Image(Image),
    Sampler(Sampler),
    Local(usize),
    /// A scalar or a vector, as the driver takes it.
    Bytes(SmallVec<[u8; 32]>),
}

impl Value {
    pub(super) fn new(arg: Arg<'_>, named: Named<'_>, context: &Context) -> Result<Self> {
        let parameter = named.1;
        let is_local = parameter.address_space == AddressSpace::Local;
        let owner = match arg.0 {
            Given::Buffer(buffer) => Some(buffer.0.owner("the buffer")?),
            Given::Image(image) => Some(image.object.owner("the image")?),
            Given::Sampler(sampler) => Some(sampler.raw("the sampler").map(|_| sampler.context())?),
            Given::Local(_) | Given::Array(_) => None,
        };
        owner.map_or(Ok(()), |owner| context.check_owns("the argument", owner))?;
        match (arg.0, parameter.kind) {
            (Given::Buffer(buffer), ArgKind::Pointer) if !is_local => {
                Ok(Self::Buffer(buffer.clone()))
            }
            (Given::Image(image), ArgKind::Image) => Self::image(image, named),
            (Given::Sampler(sampler), ArgKind::Sampler) => Ok(Self::Sampler(sampler.clone())),
            (Given::Local(bytes), ArgKind::Pointer) if is_local => Self::local(bytes, named),
            (Given::Array(array), ArgKind::Pointer) if is_local => {
                Self::local(local_size(array, named)?, named)
            }
            (Given::Array(array), ArgKind::Value) => Self::number(array, named),
            (_, kind) => {
                let wanted = match kind {
                    ArgKind::Pointer if is_local => "the size of its local memory",
                    ArgKind::Pointer => "a buffer",
                    ArgKind::Image => "an image",
                    ArgKind::Sampler => "a sampler",
                    _ => "an array of numbers",
                };
                Err(error!(InvalidArgValue, "{named} takes {wanted}"))
            }
        }
    }

    fn image(image: &Image, named: Named<'_>) -> Result<Self> {
        let (forbidden, qualifier) = match named.1.access {
            ImageAccess::WriteOnly => (MemFlags::ReadOnly, "write_only"),
            _ => (MemFlags::WriteOnly, "read_only"),
        };
        ensure!(
            image.object.flags != forbidden,
            InvalidArgValue,
            "{named} is {qualifier}, and the image is {forbidden}"
        );
        Ok(Self::Image(image.clone()))
    }

    fn local(bytes: usize, named: Named<'_>) -> Result<Self> {
        ensure!(
            bytes > 0,
            InvalidArgSize,
            "{named} cannot have 0 bytes of local memory"
        );
        Ok(Self::Local(bytes))
    }

    fn number(array: View<'_>, named: Named<'_>) -> Result<Self> {
        use ElementType::*;
        let element = named
            .1
            .element
            .ok_or_else(|| error!(InvalidArgValue, "{named} cannot be set"))?;
        // The first is the type itself. JavaScript had no 64-bit arrays, so pairs stand in.
        let accepted: &[ElementType] = match element.scalar {
            "char" => &[I8],
            "uchar" => &[U8],
            "short" => &[I16],
            "ushort" | "half" => &[U16],
            "int" => &[I32],
            "uint" => &[U32],
            "long" => &[I64, U32, I32],
            "ulong" => &[U64, U32],
            "float" => &[F32],
            "double" => &[F64],
            _ => &[],
        };
        ensure!(
            accepted.contains(&array.element),
            InvalidArgValue,
            "{named} takes {}, and was given {}",
            Vec::from_iter(accepted.iter().copied().map(array_name)).join(" or "),
            array_name(array.element)
        );
        // A vector of three has the room of four, and may be given either way.
        let used = usize::from(element.lanes) * accepted[0].size();
        let room = used.next_power_of_two();
        ensure!(
            [used, room].contains(&array.bytes.len()),
            InvalidArgSize,
            "{named} takes {} elements, and was given {}",
            used / array.element.size(),
            array.bytes.len() / array.element.size()
        );
        let mut bytes = SmallVec::from_slice(&array.bytes[..used]);
        bytes.resize(room, 0);
        Ok(Self::Bytes(bytes))
    }

    pub(super) fn memory(&self) -> Option<&MemoryObject> {
        match self {
            Self::Buffer(Buffer(object)) | Self::Image(Image { object, .. }) => Some(object),
            _ => None,
        }
    }

    /// The same argument, out of the reach of the page's `release`.
    pub(super) fn retained(&self, named: Named<'_>) -> Result<Self> {
        let mut value = self.clone();
        match &mut value {
            Self::Buffer(Buffer(object)) | Self::Image(Image { object, .. }) => {
                *object = object.retained(named)?;
            }
            Self::Sampler(sampler) => *sampler = sampler.retained(named)?,
            Self::Local(_) | Self::Bytes(_) => {}
        }
        Ok(value)
    }

    /// What the rewriter's proofs may rely on.
    pub(super) fn fact(&self, parameter: &Parameter) -> webcl_rewriter::Arg {
        use webcl_rewriter::Arg as Fact;
        match self {
            Self::Buffer(buffer) => Fact::Memory(buffer.size() as u64),
            Self::Local(bytes) => Fact::Memory(*bytes as u64),
            Self::Image(Image { descriptor, .. }) => Fact::Image {
                width: descriptor.width as u64,
                height: descriptor.height as u64,
                channel_type: descriptor.channel_type.into(),
            },
            Self::Bytes(bytes) => fact_of_bytes(parameter, bytes),
            Self::Sampler(_) => Fact::Other,
        }
    }

    pub(super) fn bound(&self) -> Bound {
        match self {
            Self::Buffer(Buffer(object)) | Self::Image(Image { object, .. }) => {
                let ((root, start), size) = (object.root(), object.size);
                Bound::Memory { root, start, size }
            }
            Self::Sampler(sampler) => {
                let (normalized, _, filter) = sampler.modes();
                let linear = filter != FilterMode::Nearest;
                Bound::Sampler { normalized, linear }
            }
            Self::Local(bytes) => Bound::Local(*bytes),
            Self::Bytes(_) => Bound::Value,
        }
    }
}

/// The typed array that has such elements.
fn array_name(element: ElementType) -> &'static str {
    match element {
        ElementType::I8 => "Int8Array",
        ElementType::U8 => "Uint8Array",
        ElementType::I16 => "Int16Array",
        ElementType::U16 => "Uint16Array",
        ElementType::I32 => "Int32Array",
        ElementType::U32 => "Uint32Array",
        ElementType::I64 => "BigInt64Array",
        ElementType::U64 => "BigUint64Array",
        ElementType::F32 => "Float32Array",
        ElementType::F64 => "Float64Array",
    }
}

/// The specification's way to size local memory: a `Uint32Array` of one element.
fn local_size(array: View<'_>, named: Named<'_>) -> Result<usize> {
    ensure!(
        !array.bytes.is_empty(),
        InvalidArgSize,
        "{named} takes a size, and the array is empty"
    );
    match array.bytes.try_into() {
        Ok(bytes) if array.element == ElementType::U32 => Ok(u32::from_ne_bytes(bytes) as usize),
        _ => Err(error!(
            InvalidArgValue,
            "{named} takes its size in bytes as a Uint32Array of one element"
        )),
    }
}
