//! The conditions that the rewriter leaves to its host, and the limits that drivers crash on
//! instead of reporting.

use smallvec::SmallVec;
use webcl_rewriter::{AddressSpace, ArgInfo as Parameter, ArgKind, KernelInfo};

use super::args::{Named, Value};
use crate::driver::Grid;
use crate::error::{Result, ensure, error};
use crate::memory::MemoryObject;
use crate::{FilterMode, driver};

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

/// What holds of a launch's objects, once they have been found fit.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Objects {
    /// No memory that the kernel may write is another argument's too.
    pub(super) distinct: bool,
    /// Something may write a `constant` argument during the launch.
    pub(super) constants_can_change: bool,
    /// The bytes of the `local` arguments together.
    pub(super) local_bytes: u64,
}

/// Checks that every argument is set, and that they suit the device and each other.
pub(super) fn check_objects(
    kernel: &KernelInfo,
    values: &[Option<Value>],
    device: &driver::Device,
) -> Result<Objects> {
    check_parameters(kernel, device)?;
    let mut memories: SmallVec<[(Named<'_>, &MemoryObject); 16]> = SmallVec::new();
    for (index, (parameter, value)) in kernel.args.iter().zip(values).enumerate() {
        let named = Named(index, parameter);
        match value
            .as_ref()
            .ok_or_else(|| error!(InvalidKernelArgs, "{named} of `{}` is not set", kernel.name))?
        {
            Value::Buffer(buffer) => memories.push((named, &buffer.0)),
            Value::Image(image) => memories.push((named, &image.object)),
            Value::Sampler(sampler) => check_sampler(named, sampler)?,
            Value::Local(_) | Value::Bytes(_) => {}
        }
    }
    check_constants(kernel, &memories, device)?;
    let objects = Objects {
        distinct: aliases(&memories).next().is_none(),
        constants_can_change: aliases(&memories).any(is_constant),
        local_bytes: local_argument_bytes(values),
    };
    let padding = kernel.local_padding.saturating_sub(TOLERATED_PADDING);
    check_local(kernel, kernel.local_bytes + padding, objects, device)?;
    Ok(objects)
}

/// Refuses a kernel whose parameters, with those that are added, are more than the driver takes.
pub(super) fn check_parameters(kernel: &KernelInfo, device: &driver::Device) -> Result<()> {
    let bytes = |parameter: &Parameter| match parameter.kind {
        ArgKind::Value => parameter.element_bytes,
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

pub(super) fn local_argument_bytes(values: &[Option<Value>]) -> u64 {
    let bytes = |value: &Value| {
        if let Value::Local(bytes) = value {
            *bytes as u64
        } else {
            0
        }
    };
    values
        .iter()
        .flatten()
        .map(bytes)
        .fold(0, u64::saturating_add)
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

fn check_sampler(named: Named<'_>, sampler: &crate::Sampler) -> Result<()> {
    let limits = named.1.sampler.unwrap_or_default();
    let (normalized, _, filter) = sampler.modes();
    ensure!(
        !limits.nearest || filter == FilterMode::Nearest,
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
    memories: &[(Named<'_>, &MemoryObject)],
    device: &driver::Device,
) -> Result<()> {
    let limit = device.constant_bytes;
    let constants = || memories.iter().filter(|(named, _)| is_constant(*named));
    for (named, memory) in constants() {
        ensure!(
            memory.size as u64 <= limit,
            OutOfResources,
            "{named} is in constant memory and has {} bytes, and DEVICE_MAX_CONSTANT_BUFFER_SIZE is {limit}",
            memory.size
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
fn aliases<'a>(memories: &[(Named<'a>, &MemoryObject)]) -> impl Iterator<Item = Named<'a>> {
    let is_aliased = |(named, memory): &&(Named<'_>, &MemoryObject)| {
        memories
            .iter()
            .any(|(other, theirs)| other.0 != named.0 && other.1.written && theirs.overlaps(memory))
    };
    memories.iter().filter(is_aliased).map(|(named, _)| *named)
}

/// The largest work-group whose private memory the device has room for; 0 if not even one
/// work-item's fits.
///
/// A CPU driver runs a group on one thread, and overflows its stack without a word. That holds
/// for a kernel with no barrier too: PoCL adds barriers of its own to loops, and then gives each
/// work-item a copy of the private memory.
pub(super) fn max_group(kernel: &KernelInfo, device: &driver::Device) -> usize {
    let fits = device
        .group_stack_bytes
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
