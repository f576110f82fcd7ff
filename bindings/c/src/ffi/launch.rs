//! Choosing the variant for a launch, and reading what a launch reported.

use std::ffi::c_char;
use std::sync::Arc;

use smallvec::SmallVec;
use webcl_rewriter::{Arg, ArgInfo, ArgKind, Launch, SizeUnit, Status};

use super::{Error, Handle, Out, Result, Text, array, kernel_info, offer, output, status, truth};
use webcl_clv_engine::CHECKED;

const ARG_OTHER: u32 = 0;
const ARG_INTEGER: u32 = 1;
const ARG_MEMORY: u32 = 2;
const ARG_IMAGE: u32 = 3;

const DISTINCT_BUFFERS: u64 = 1 << 0;
const ON_GPU: u64 = 1 << 1;

const STRAY_ACCESS: u64 = 1 << 0;
const LOOP_BUDGET_SPENT: u64 = 1 << 1;

/// `CLV_STATUS_BYTES` is compiled into hosts.
const _: () = assert!(Status::BYTES == 64);

/// `clv_launch_arg`.
#[repr(C)]
struct LaunchArg {
    kind: u32,
    channel_type: u32,
    value: u64,
    height: u64,
}

impl LaunchArg {
    fn for_parameter(&self, parameter: &ArgInfo, unit: SizeUnit) -> Result<Arg> {
        let is_integer = parameter.element.is_some_and(|element| {
            element.lanes == 1 && !matches!(element.scalar, "half" | "float" | "double")
        });
        Ok(match (self.kind, parameter.kind) {
            (ARG_OTHER, _) => Arg::Other,
            (ARG_INTEGER, ArgKind::Value) if is_integer => Arg::Integer(self.value),
            (ARG_MEMORY, ArgKind::Pointer) if unit == SizeUnit::Elements => {
                // The checked kernel is told of whole elements only, and a variant must agree.
                Arg::Memory(self.value - self.value % parameter.element_bytes.max(1))
            }
            (ARG_MEMORY, ArgKind::Pointer) => Arg::Memory(self.value),
            (ARG_IMAGE, ArgKind::Image) => Arg::Image {
                width: self.value,
                height: self.height,
                channel_type: self.channel_type,
            },
            _ => return Err(Error::InvalidArgValue),
        })
    }
}

/// One of `clEnqueueNDRangeKernel`'s arrays in three dimensions, with `unused` in those it lacks.
///
/// # Safety
///
/// `values` is null, or points to `dimensions` of them.
unsafe fn three(values: *const usize, dimensions: u32, unused: u64) -> Option<[u64; 3]> {
    // SAFETY: as the caller promises.
    let values = unsafe { array(values, dimensions as usize) }?;
    Some([0, 1, 2].map(|axis| values.get(axis).map_or(unused, |&value| value as u64)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvSelectVariant(
    program: Handle<'_>,
    kernel: u32,
    num_args: u32,
    args: *const LaunchArg,
    work_dim: u32,
    global_offset: *const usize,
    global_size: *const usize,
    local_size: *const usize,
    flags: u64,
    variant_ret: Out<'_, u32>,
) -> i32 {
    let chosen = variant_ret.map(|out| out.write(CHECKED));
    status(|| {
        let output = output(program)?;
        let parameters = &kernel_info(program, kernel)?.args;
        let chosen = chosen.ok_or(Error::InvalidValue)?;
        if flags & !(DISTINCT_BUFFERS | ON_GPU) != 0 {
            return Err(Error::InvalidValue);
        }
        if num_args as usize != parameters.len() {
            return Err(Error::InvalidKernelArgs);
        }
        if !(1..=3).contains(&work_dim) {
            return Err(Error::InvalidWorkDimension);
        }
        // SAFETY: the header asks for `num_args` arguments, and `work_dim` numbers in each array.
        let (args, offset, global, local) = unsafe {
            (
                array(args, parameters.len()).ok_or(Error::InvalidValue)?,
                three(global_offset, work_dim, 0).unwrap_or_default(),
                three(global_size, work_dim, 1).ok_or(Error::InvalidGlobalWorkSize)?,
                three(local_size, work_dim, 1),
            )
        };
        // The proofs assume a range that OpenCL 1.1 allows. A newer driver may take others.
        if (0..3).any(|axis| global[axis] == 0 || offset[axis].checked_add(global[axis]).is_none())
        {
            return Err(Error::InvalidGlobalWorkSize);
        }
        let divides = |local: [u64; 3]| (0..3).all(|i| global[i].checked_rem(local[i]) == Some(0));
        if !local.is_none_or(divides) {
            return Err(Error::InvalidWorkGroupSize);
        }
        let args = args.iter().zip(parameters);
        let args: SmallVec<[Arg; 16]> = args
            .map(|(arg, parameter)| arg.for_parameter(parameter, output.size_unit))
            .collect::<Result<_>>()?;
        *chosen = output.select(kernel as usize, args, move |args| {
            Launch::new(args, global)
                .offset(offset)
                .local_size(local)
                .distinct_buffers(flags & DISTINCT_BUFFERS != 0)
                .on_gpu(flags & ON_GPU != 0)
        })?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetVariantSource(
    program: Handle<'_>,
    variant: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| {
        let output = output(program)?;
        if variant == CHECKED {
            return text.set(output.source());
        }
        let entry = output.variants.get(variant).ok_or(Error::InvalidValue)?;
        if let Some(source) = entry.source.get() {
            return text.set(source);
        }
        let (rewritten, variant) = (Arc::clone(&output.rewritten), entry.variant.clone());
        let print = move || rewritten.variant_source(&variant);
        let source = output.stack.run(print)?;
        text.set(entry.source.get_or_init(|| source))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvVariantIsSafeFor(program: Handle<'_>, built: u32, selected: u32) -> u32 {
    truth(|| {
        let variants = &output(program)?.variants;
        Ok(match (variants.get(built), variants.get(selected)) {
            (Some(built), Some(selected)) => built.variant.is_safe_for(&selected.variant),
            (_, known) => built == CHECKED && (selected == CHECKED || known.is_some()),
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvReadStatus(
    program: Handle<'_>,
    kernel: u32,
    bytes: *const u8,
    length: usize,
    flags_ret: Out<'_, u64>,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `length` bytes, and for `buf_size` bytes or null.
    let (bytes, text) = unsafe { (array(bytes, length), Text::new(buf_size, buf, size_ret)) };
    status(|| {
        let output = output(program)?;
        let index = kernel_info(program, kernel)?.status_index;
        index.ok_or(Error::InvalidOperation)?;
        let bytes = bytes.and_then(|bytes| bytes.get(..Status::BYTES));
        let bytes = bytes.ok_or(Error::InvalidValue)?;
        let found = output.rewritten.read_status(kernel as usize, bytes);
        let events = [
            (STRAY_ACCESS, found.fault.map(|fault| fault.diagnostic)),
            (LOOP_BUDGET_SPENT, found.budget_spent),
        ];
        let (mut flags, mut log) = (0, String::new());
        for (flag, diagnostic) in events {
            if let Some(diagnostic) = diagnostic {
                flags |= flag;
                log += &diagnostic.render();
            }
        }
        text.set(log)?;
        offer(flags_ret, flags);
        Ok(())
    })
}
