//! Builds OpenCL C on PoCL. Without that driver, the tests that call this fail.

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use webcl_validator::Profile;

pub struct Pocl(Context);

impl Pocl {
    pub fn open() -> Self {
        let missing = "these tests need PoCL (on Debian, `apt install pocl-opencl-icd`)";
        let platforms = opencl3::platform::get_platforms().expect(missing);
        let pocl = platforms
            .iter()
            .find(|platform| {
                platform
                    .name()
                    .unwrap()
                    .contains("Portable Computing Language")
            })
            .expect(missing);
        let device = Device::new(pocl.get_devices(CL_DEVICE_TYPE_ALL).expect(missing)[0]);
        Self(Context::from_device(&device).unwrap())
    }

    /// The names of the kernels, sorted, or the build log.
    pub fn build(&self, source: &str, profile: Profile) -> Result<Vec<String>, String> {
        let options = if profile == Profile::WebCl {
            "-cl-std=CL1.1 -w"
        } else {
            "-w"
        };
        // OpenCL takes a length of 0 to mean that the text ends with a NUL.
        let source = format!("{source}\n");
        let program = Program::create_and_build_from_source(&self.0, &source, options)?;
        // With no kernel, PoCL leaves the list of names unwritten.
        let count = program.get_num_kernels().unwrap();
        let names = program.kernel_names().split(';').take(count);
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        Ok(names)
    }

    /// Runs one work-item of a rewritten kernel whose only parameter is a buffer.
    pub fn run(&self, source: &str, entry: &str, bytes: &[u8]) {
        let program = Program::create_and_build_from_source(&self.0, source, "-w").unwrap();
        let kernel = Kernel::create(&program, entry).unwrap();
        let queue = CommandQueue::create_default(&self.0, 0).unwrap();
        // SAFETY: the driver only copies `bytes`, and the kernel is told the buffer's size.
        unsafe {
            let contents = bytes.as_ptr().cast_mut().cast();
            let buffer =
                Buffer::<u8>::create(&self.0, CL_MEM_COPY_HOST_PTR, bytes.len(), contents).unwrap();
            ExecuteKernel::new(&kernel)
                .set_arg(&buffer)
                .set_arg(&(bytes.len() as u64))
                .set_global_work_size(1)
                .enqueue_nd_range(&queue)
                .unwrap();
            queue.finish().unwrap();
        }
    }
}
