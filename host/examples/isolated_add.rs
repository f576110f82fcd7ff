//! Adds two vectors in a confined process, on a GPU if there is one.
//!
//! Any arguments are further files or folders that the driver may read.

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    // The child is this same program, started again.
    webcl_host::run_if_child();
    linux::main()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("isolation needs Linux");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::ExitCode;
    use std::time::Duration;

    use webcl_host::protocol::{Events, Info, NdRange, Options, ROOT, Region, Result};
    use webcl_host::{Confinement, Host, Isolation};
    use webcl_shim::consts::{CONTEXT_DEVICES, DEVICE_NAME};
    use webcl_shim::{DeviceType, MemFlags};

    const SOURCE: &str = "
        kernel void add(global const float *a, global const float *b, global float *sum) {
            size_t i = get_global_id(0);
            sum[i] = a[i] + b[i];
        }";
    const COUNT: usize = 1 << 20;

    /// Returns the name of the device that did it.
    fn add(isolation: &Isolation, kind: DeviceType) -> Result<String> {
        let options = Options {
            system_info: true,
            ..Options::default()
        };
        let host = Host::start(options, isolation, |_notice| {})?;
        host.enable_extension(ROOT, "WEBCL_system_info".into())?;
        let context = host.create_context_of_type(ROOT, kind.into())?;
        let queue = host.create_queue(context, None, 0)?;
        let program = host.create_program(context, SOURCE.into())?;
        host.build(program, None, String::new(), None)?;
        let kernel = host.create_kernel(program, "add".into())?;

        let numbers: Vec<f32> = (0..COUNT).map(|i| i as f32).collect();
        let bytes = size_of_val(&numbers[..]);
        let mut buffer = ROOT;
        for index in 0..3 {
            buffer = host.create_buffer(
                context,
                MemFlags::ReadWrite.into(),
                bytes,
                numbers[..].into(),
            )?;
            host.set_arg_object(kernel, index, buffer)?;
        }
        let range = NdRange {
            dimensions: 1,
            offset: None,
            global: vec![COUNT],
            local: None,
        };
        host.launch(queue, kernel, range, Events::default())?;
        let mut sums = vec![0_f32; COUNT];
        let all = Region::Span {
            buffer,
            offset: 0,
            bytes,
        };
        host.read(queue, all, Events::default(), (&mut sums[..]).into())?;
        assert!(
            sums.iter()
                .zip(&numbers)
                .all(|(sum, number)| *sum == 2.0 * number)
        );

        if let Info::Objects(devices) = host.info(context, CONTEXT_DEVICES)?
            && let Info::Text(name) = host.info(devices[0], DEVICE_NAME)?
        {
            return Ok(name);
        }
        unreachable!("each query has its type of answer")
    }

    pub fn main() -> ExitCode {
        let limited = Isolation::new().time_limit(Duration::from_secs(60));
        let confined = std::env::args_os().skip(1).fold(limited, Isolation::allow);
        let plain = confined.clone().confinement(Confinement::Off);
        for kind in [DeviceType::Gpu, DeviceType::Default] {
            let failure = match add(&confined, kind) {
                Ok(device) => {
                    println!("{COUNT} sums are right, from a confined process on {device}");
                    return ExitCode::SUCCESS;
                }
                Err(failure) => failure,
            };
            eprintln!("{kind}: {failure}");
            if let Ok(device) = add(&plain, kind) {
                eprintln!(
                    "A plain process can use {device}, so confinement is what stops it.\n\
                     Run this under `strace -f -Z`: EACCES is a path to give as an argument, and\n\
                     ENOSYS is a system call that is not in src/process/confine/syscalls.rs."
                );
                break;
            }
        }
        ExitCode::FAILURE
    }
}
