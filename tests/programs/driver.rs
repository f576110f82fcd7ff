//! Builds OpenCL C on PoCL. Without that driver, the tests that call this fail.

use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::program::Program;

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
    pub fn build(&self, source: &str) -> Result<Vec<String>, String> {
        let program = Program::create_and_build_from_source(&self.0, source, "-cl-std=CL1.1 -w")?;
        let names = program
            .kernel_names()
            .split(';')
            .filter(|name| !name.is_empty());
        let mut names: Vec<_> = names.map(str::to_owned).collect();
        names.sort();
        Ok(names)
    }
}
