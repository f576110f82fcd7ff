//! Queries about kernels and their arguments.

use std::ffi::c_char;

use webcl_rewriter::{AddressSpace, ArgKind, ImageAccess};

use super::{
    Error, Handle, Out, Text, arg_info, count, give, kernel_info, open, output, status, string,
    truth,
};

const CL_KERNEL_ARG_ADDRESS_GLOBAL: u32 = 0x119B;
const CL_KERNEL_ARG_ADDRESS_LOCAL: u32 = 0x119C;
const CL_KERNEL_ARG_ADDRESS_CONSTANT: u32 = 0x119D;
const CL_KERNEL_ARG_ADDRESS_PRIVATE: u32 = 0x119E;
const CL_KERNEL_ARG_ACCESS_READ_ONLY: u32 = 0x11A0;
const CL_KERNEL_ARG_ACCESS_WRITE_ONLY: u32 = 0x11A1;
const CL_KERNEL_ARG_ACCESS_NONE: u32 = 0x11A3;

const CL_ADDRESS_CLAMP_TO_EDGE: u32 = 0x1131;
const CL_ADDRESS_CLAMP: u32 = 0x1132;
const CL_ADDRESS_REPEAT: u32 = 0x1133;
const CL_ADDRESS_MIRRORED_REPEAT: u32 = 0x1134;
const CL_FILTER_NEAREST: u32 = 0x1140;
const CL_FILTER_LINEAR: u32 = 0x1141;

const KERNEL_PRIVATE_BYTES: u32 = 1;
const KERNEL_LOCAL_BYTES: u32 = 2;
const KERNEL_CONSTANT_BYTES: u32 = 3;
const KERNEL_HAS_BARRIER: u32 = 4;
const KERNEL_STATUS_INDEX: u32 = 5;
const KERNEL_MAX_GROUP_SIZE: u32 = 6;

const ARG_INDEX: u32 = 1;
const ARG_SIZE_INDEX: u32 = 2;
const ARG_ELEMENT_BYTES: u32 = 3;
const ARG_WRITTEN: u32 = 4;
const ARG_KIND: u32 = 5;

const NO_INDEX: u64 = u64::MAX;

#[unsafe(no_mangle)]
extern "C" fn clvGetProgramKernelCount(program: Handle<'_>) -> i32 {
    count(|| Ok(open(program)?.kernels().len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetProgramKernelName(
    program: Handle<'_>,
    kernel: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(&kernel_info(program, kernel)?.entry))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvFindKernel(program: Handle<'_>, name: *const c_char) -> i32 {
    count(|| {
        // SAFETY: the header asks for a string.
        let name = unsafe { string(name) }?;
        let mut kernels = output(program)?.kernels().iter();
        kernels
            .position(|kernel| kernel.name == name)
            .ok_or(Error::InvalidKernelName)
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvGetKernelArgCount(program: Handle<'_>, kernel: u32) -> i32 {
    count(|| Ok(kernel_info(program, kernel)?.args.len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetKernelArgName(
    program: Handle<'_>,
    kernel: u32,
    arg: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| text.set(&arg_info(program, kernel, arg)?.name))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clvGetKernelArgType(
    program: Handle<'_>,
    kernel: u32,
    arg: u32,
    buf_size: usize,
    buf: *mut c_char,
    size_ret: Out<'_, usize>,
) -> i32 {
    // SAFETY: the header asks for `buf_size` bytes or null.
    let text = unsafe { Text::new(buf_size, buf, size_ret) };
    status(|| {
        arg_info(program, kernel, arg)?;
        text.set(output(program)?.type_name(kernel as usize, arg as usize))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvKernelArgIsPointer(program: Handle<'_>, kernel: u32, arg: u32) -> u32 {
    truth(|| {
        let kind = arg_info(program, kernel, arg)?.kind;
        Ok(matches!(kind, ArgKind::Pointer | ArgKind::Image))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvKernelArgIsImage(program: Handle<'_>, kernel: u32, arg: u32) -> u32 {
    truth(|| Ok(arg_info(program, kernel, arg)?.kind == ArgKind::Image))
}

#[unsafe(no_mangle)]
extern "C" fn clvGetKernelArgAddressQual(program: Handle<'_>, kernel: u32, arg: u32) -> u32 {
    match arg_info(program, kernel, arg).map(|arg| (arg.kind, arg.address_space)) {
        Ok((ArgKind::Pointer, AddressSpace::Global)) => CL_KERNEL_ARG_ADDRESS_GLOBAL,
        Ok((ArgKind::Pointer, AddressSpace::Local)) => CL_KERNEL_ARG_ADDRESS_LOCAL,
        Ok((ArgKind::Pointer, AddressSpace::Constant)) => CL_KERNEL_ARG_ADDRESS_CONSTANT,
        _ => CL_KERNEL_ARG_ADDRESS_PRIVATE,
    }
}

#[unsafe(no_mangle)]
extern "C" fn clvGetKernelArgAccessQual(program: Handle<'_>, kernel: u32, arg: u32) -> u32 {
    match arg_info(program, kernel, arg).map(|arg| arg.access) {
        Ok(ImageAccess::ReadOnly) => CL_KERNEL_ARG_ACCESS_READ_ONLY,
        Ok(ImageAccess::WriteOnly) => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        _ => CL_KERNEL_ARG_ACCESS_NONE,
    }
}

#[unsafe(no_mangle)]
extern "C" fn clvGetKernelProperty(
    program: Handle<'_>,
    kernel: u32,
    property: u32,
    value_ret: Out<'_, u64>,
) -> i32 {
    status(|| {
        output(program)?;
        let kernel = kernel_info(program, kernel)?;
        let value = match property {
            KERNEL_PRIVATE_BYTES => kernel.private_bytes,
            KERNEL_LOCAL_BYTES => kernel.local_bytes,
            KERNEL_CONSTANT_BYTES => kernel.constant_bytes,
            KERNEL_HAS_BARRIER => kernel.has_barrier.into(),
            KERNEL_MAX_GROUP_SIZE => kernel.max_group_size.unwrap_or(0),
            KERNEL_STATUS_INDEX => kernel.status_index.map_or(NO_INDEX, u64::from),
            _ => return Err(Error::InvalidValue),
        };
        give(value_ret, value)
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvGetKernelArgProperty(
    program: Handle<'_>,
    kernel: u32,
    arg: u32,
    property: u32,
    value_ret: Out<'_, u64>,
) -> i32 {
    status(|| {
        output(program)?;
        let arg = arg_info(program, kernel, arg)?;
        let value = match property {
            ARG_INDEX => arg.index.into(),
            ARG_SIZE_INDEX => arg.size_index.map_or(NO_INDEX, u64::from),
            ARG_ELEMENT_BYTES => arg.element_bytes,
            ARG_WRITTEN => arg.written.into(),
            // The values of `CLV_ARG_KIND_*`.
            ARG_KIND => match (arg.kind, arg.element) {
                (ArgKind::Value, Some(it))
                    if it.lanes == 1 && !matches!(it.scalar, "half" | "float" | "double") =>
                {
                    1
                }
                (ArgKind::Pointer, _) if arg.address_space == AddressSpace::Local => 4,
                (ArgKind::Pointer, _) => 3,
                (ArgKind::Image, _) => 5,
                (ArgKind::Sampler, _) => 6,
                (ArgKind::Value, _) => 2,
                _ => 7,
            },
            _ => return Err(Error::InvalidValue),
        };
        give(value_ret, value)
    })
}

#[unsafe(no_mangle)]
extern "C" fn clvCheckSampler(
    program: Handle<'_>,
    kernel: u32,
    arg: u32,
    normalized_coords: u32,
    addressing_mode: u32,
    filter_mode: u32,
) -> i32 {
    status(|| {
        output(program)?;
        let arg = arg_info(program, kernel, arg)?;
        if arg.kind != ArgKind::Sampler {
            return Err(Error::InvalidArgValue);
        }
        let limits = arg.sampler.unwrap_or_default();
        let is_normalized = normalized_coords != 0;
        let addressing_suits = match addressing_mode {
            CL_ADDRESS_CLAMP_TO_EDGE | CL_ADDRESS_CLAMP => true,
            CL_ADDRESS_REPEAT | CL_ADDRESS_MIRRORED_REPEAT => is_normalized,
            _ => false,
        };
        let filter_suits = match filter_mode {
            CL_FILTER_NEAREST => true,
            CL_FILTER_LINEAR => !limits.nearest,
            _ => false,
        };
        let suits = addressing_suits && filter_suits && !(is_normalized && limits.unnormalized);
        suits.then_some(()).ok_or(Error::InvalidSampler)
    })
}
