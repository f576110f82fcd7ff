//! The conditions that the rewriter leaves to its host, and the limits that drivers crash on
//! instead of reporting.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;
use webcl_rewriter::{
    AddressSpace, Arg as Fact, ArgInfo as Parameter, ArgKind, Element, KernelInfo,
};

use super::Grid;
use crate::driver;
use crate::error::{Result, ensure, error};

/// The local memory of a kernel's votes, which is 12 bytes, as a driver may pad it.
const ADDED_LOCAL_BYTES: u64 = 128;
/// PoCL aligns each `local` variable, and aborts once that takes 128 KiB more than it reports.
const TOLERATED_PADDING: u64 = 32 << 10;
/// The size of a pointer, an image or a sampler as a parameter, and of the size after a pointer.
const WORD_BYTES: u64 = 8;
/// The parameters that a kernel may gain besides sizes: its status buffer, and one of 16 bytes.
const ADDED_PARAMETER_BYTES: u64 = WORD_BYTES + 16;

/// `DEVICE_LOCAL_MEM_SIZE`: what the author of any kernel can use.
pub(crate) fn max_local_bytes(device: &driver::Device) -> u64 {
    device.local_bytes.saturating_sub(ADDED_LOCAL_BYTES)
}

/// `DEVICE_MAX_PARAMETER_SIZE`: what the author of any kernel can use, even if it is all pointers.
pub(crate) fn max_parameter_bytes(device: &driver::Device) -> u64 {
    let pointers = device.parameter_bytes.saturating_sub(ADDED_PARAMETER_BYTES) / (2 * WORD_BYTES);
    pointers * WORD_BYTES
}

/// A parameter, as messages name it.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a>(pub(crate) usize, pub(crate) &'a Parameter);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "argument {} (`{} {}`)",
            self.0, self.1.type_name, self.1.name
        )
    }
}

/// What the checks need to know of an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    /// A buffer or an image: these bytes of the allocation that `root` stands for.
    Memory {
        root: u64,
        start: usize,
        size: usize,
    },
    Sampler {
        normalized: bool,
        linear: bool,
    },
    Local(usize),
    Value,
}

/// A memory argument, its allocation and its bytes there.
type Memory<'a> = (Named<'a>, u64, Range<usize>);

/// What the range analysis can use of a scalar, a vector or a struct.
pub fn fact_of_bytes(parameter: &Parameter, bytes: &[u8]) -> Fact {
    let is_integer = |element: Element| {
        element.lanes == 1 && !matches!(element.scalar, "half" | "float" | "double")
    };
    match parameter.kind == ArgKind::Value && parameter.element.is_some_and(is_integer) {
        true => Fact::Integer(
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        ),
        false => Fact::Other,
    }
}

/// What holds of a launch's objects, once they have been found fit.
#[derive(Clone, Copy, PartialEq)]
pub struct Objects {
    /// No memory that the kernel may write is another argument's too.
    pub distinct: bool,
    /// Something may write a `constant` argument during the launch.
    pub constants_can_change: bool,
    /// The bytes of the `local` arguments together.
    pub(super) local_bytes: u64,
}

/// Checks that every argument is set, and that they suit the device and each other.
pub fn check_objects(
    kernel: &KernelInfo,
    values: impl Iterator<Item = Option<Bound>> + Clone,
    device: &driver::Device,
) -> Result<Objects> {
    check_parameters(kernel, device)?;
    let mut memories: SmallVec<[Memory<'_>; 16]> = SmallVec::new();
    for (index, (parameter, value)) in kernel.args.iter().zip(values.clone()).enumerate() {
        let named = Named(index, parameter);
        match value
            .ok_or_else(|| error!(InvalidKernelArgs, "{named} of `{}` is not set", kernel.name))?
        {
            Bound::Memory { root, start, size } => {
                memories.push((named, root, start..start + size))
            }
            Bound::Sampler { normalized, linear } => check_sampler(named, normalized, linear)?,
            Bound::Local(_) | Bound::Value => {}
        }
    }
    check_constants(kernel, &memories, device)?;
    let objects = Objects {
        distinct: aliases(&memories).next().is_none(),
        constants_can_change: aliases(&memories).any(is_constant),
        local_bytes: local_argument_bytes(values.flatten()),
    };
    let padding = kernel.local_padding.saturating_sub(TOLERATED_PADDING);
    check_local(kernel, kernel.local_bytes + padding, objects, device)?;
    Ok(objects)
}

/// Refuses a kernel whose parameters, with those that are added, are more than the driver takes.
pub(super) fn check_parameters(kernel: &KernelInfo, device: &driver::Device) -> Result<()> {
    let bytes = |parameter: &Parameter| match parameter.kind {
        ArgKind::Value | ArgKind::Struct => parameter.element_bytes,
        _ => WORD_BYTES,
    };
    let own: u64 = kernel.args.iter().map(bytes).sum();
    let sizes = kernel.args.iter().filter_map(|arg| arg.size_index).count() as u64;
    ensure!(
        own + sizes * WORD_BYTES + ADDED_PARAMETER_BYTES <= device.parameter_bytes,
        OutOfResources,
        "the parameters of `{}` take {own} bytes, and DEVICE_MAX_PARAMETER_SIZE is {}",
        kernel.name,
        max_parameter_bytes(device)
    );
    Ok(())
}

pub(crate) fn local_argument_bytes(values: impl Iterator<Item = Bound>) -> u64 {
    let bytes = |value| match value {
        Bound::Local(bytes) => bytes as u64,
        _ => 0,
    };
    values.map(bytes).fold(0, u64::saturating_add)
}

/// `own` is the local memory of the kernel's variables, its votes among them.
///
/// PoCL pads each argument and variable to 128 bytes, and aborts when that passes its limit by
/// more than 128 bytes for each byte of `CL_DEVICE_MAX_PARAMETER_SIZE`. [`check_parameters`] leaves
/// too few arguments for that, so their padding is not counted.
pub(super) fn check_local(
    kernel: &KernelInfo,
    own: u64,
    objects: Objects,
    device: &driver::Device,
) -> Result<()> {
    ensure!(
        own.saturating_add(objects.local_bytes) <= device.local_bytes
            && objects.local_bytes <= max_local_bytes(device),
        OutOfResources,
        "`{}` needs {own} bytes of local memory for its variables and {} for its arguments, and \
         DEVICE_LOCAL_MEM_SIZE is {}",
        kernel.name,
        objects.local_bytes,
        max_local_bytes(device)
    );
    Ok(())
}

fn check_sampler(named: Named<'_>, normalized: bool, linear: bool) -> Result<()> {
    let limits = named.1.sampler.unwrap_or_default();
    ensure!(
        !(limits.nearest && linear),
        InvalidKernelArgs,
        "{named} must have FILTER_NEAREST, since it reads integer pixels or with integer coordinates"
    );
    ensure!(
        !(limits.unnormalized && normalized),
        InvalidKernelArgs,
        "{named} must not have normalised coordinates, since it reads with integer coordinates"
    );
    Ok(())
}

fn is_constant(named: Named<'_>) -> bool {
    named.1.address_space == AddressSpace::Constant
}

fn check_constants(
    kernel: &KernelInfo,
    memories: &[Memory<'_>],
    device: &driver::Device,
) -> Result<()> {
    let limit = device.constant_bytes;
    let constants = || memories.iter().filter(|(named, ..)| is_constant(*named));
    for (named, _, bytes) in constants() {
        ensure!(
            bytes.len() as u64 <= limit,
            OutOfResources,
            "{named} is in constant memory and has {} bytes, and DEVICE_MAX_CONSTANT_BUFFER_SIZE is {limit}",
            bytes.len()
        );
    }
    ensure!(
        kernel.constant_bytes <= limit,
        OutOfResources,
        "the program has {} bytes of constant data, and DEVICE_MAX_CONSTANT_BUFFER_SIZE is {limit}",
        kernel.constant_bytes
    );
    ensure!(
        constants().count() <= device.constant_args,
        OutOfResources,
        "`{}` has {} constant arguments, and DEVICE_MAX_CONSTANT_ARGS is {}",
        kernel.name,
        constants().count(),
        device.constant_args
    );
    Ok(())
}

/// The arguments that share memory with another one which the kernel may write.
fn aliases<'a>(memories: &[Memory<'a>]) -> impl Iterator<Item = Named<'a>> {
    let is_aliased = |(named, root, bytes): &&Memory<'_>| {
        memories.iter().any(|(other, their_root, theirs)| {
            let overlaps =
                their_root == root && theirs.start < bytes.end && bytes.start < theirs.end;
            other.0 != named.0 && other.1.written && overlaps
        })
    };
    memories.iter().filter(is_aliased).map(|(named, ..)| *named)
}

/// The largest work-group whose private memory the device has room for; 0 if not even one
/// work-item's fits.
///
/// A CPU driver runs a group on one thread, and overflows its stack without a word. That holds
/// for a kernel with no barrier too: PoCL adds barriers of its own to loops, and then gives each
/// work-item a copy of the private memory.
pub(super) fn max_group(kernel: &KernelInfo, device: &driver::Device) -> usize {
    // Where the rewriter makes the loops, `max_group_size` bounds what each work-item keeps. The rest
    // is there once, and is left out if the other half of the stack has ample room for it.
    let counts =
        |stack: &u64| kernel.group_size_index.is_none() || kernel.private_bytes > stack / 16;
    let fits = device
        .group_stack_bytes
        .filter(counts)
        .and_then(|stack| stack.checked_div(kernel.private_bytes));
    let limits = fits.into_iter().chain(kernel.max_group_size);
    limits.fold(device.max_group, |most, limit| most.min(limit as usize))
}

/// Checks the groups that the caller chose, if any, against [`max_group`].
pub(super) fn check_private(
    kernel: &KernelInfo,
    grid: &Grid,
    device: &driver::Device,
) -> Result<()> {
    let limit = max_group(kernel, device);
    let (name, bytes) = (&kernel.name, kernel.private_bytes);
    ensure!(
        limit > 0,
        OutOfResources,
        "`{name}` needs {bytes} bytes of private memory, and the device has room for {}",
        device.group_stack_bytes.unwrap_or(0)
    );
    let size = grid.group_size().unwrap_or(1);
    ensure!(
        size <= limit,
        InvalidWorkGroupSize,
        "a work-group of {size} is too large: `{name}` needs {bytes} bytes of private memory for \
         each work-item, and the device has room for {limit} of them"
    );
    Ok(())
}
